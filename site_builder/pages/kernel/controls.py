"""The fewest controls that can choose any one of a kernel's panels."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from site_builder import urls
from site_builder.identity import natural_key
from site_builder.model import Metric
from site_builder.pages.kernel.labels import WorkloadLabels
from site_builder.units import shortened

_LONGEST_OPTION = 100


class Control(NamedTuple):
    # Its name in the page's address.
    key: str
    label: str
    options: list[str]
    # For each panel, the place of its option. -1 for a panel that has no such parameter.
    chosen: list[int]


def controls_for(panels: Sequence[tuple[Metric, WorkloadLabels]]) -> list[Control]:
    """A control is kept only if it tells apart panels that those before it do not."""
    if len(panels) < 2:
        return []
    units = Counter(name for name, _ in {(metric.name, metric.unit) for metric, _ in panels})
    metrics = [m.name if units[m.name] == 1 else f"{m.name} ({m.unit})" for m, _ in panels]
    uses = Counter(name for _, labels in panels for name in labels.fixed)
    everywhere = [name for name in uses if uses[name] == len(panels)]
    candidates: list[tuple[str, str, Sequence[str | None]]] = [
        ("metric", "Metric", metrics),
        *(_parameter(name, panels) for name in everywhere),
        ("rows", "Rows", [", ".join(labels.varying) or "other" for _, labels in panels]),
        *(_parameter(name, panels) for name, _ in uses.most_common() if name not in everywhere),
        ("table", "Table", [str(number) for number in range(1, len(panels) + 1)]),
    ]
    controls = []
    told: list[tuple[int, ...]] = [()] * len(panels)
    for key, label, values in candidates:
        short = [None if value is None else shortened(value, _LONGEST_OPTION) for value in values]
        options = list({value: None for value in short if value is not None})
        if key != "metric":
            options.sort(key=natural_key)
        chosen = [-1 if value is None else options.index(value) for value in short]
        finer = [(*before, own) for before, own in zip(told, chosen, strict=True)]
        if len(options) > 1 and len(set(finer)) > len(set(told)):
            controls.append(Control(key, shortened(label, _LONGEST_OPTION), options, chosen))
            told = finer
    return controls


def _parameter(
    name: str, panels: Sequence[tuple[Metric, WorkloadLabels]]
) -> tuple[str, str, list[str | None]]:
    return urls.parameter(name), name, [labels.fixed.get(name) for _, labels in panels]
