"""The fewest controls that can choose any one of a kernel's openings."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from site_builder import urls
from site_builder.identity import natural_key
from site_builder.units import shortened

_LONGEST_OPTION = 100


class Choices(NamedTuple):
    """What sets one opening apart from the others."""

    host_id: str
    metric: str
    # The parameters that all its workloads share.
    fixed: Mapping[str, str]
    varying: Sequence[str]
    protocol: str


class Control(NamedTuple):
    # Its name in the page's address.
    key: str
    label: str
    # Each value, and the text that stands for it.
    options: dict[str, str]


def addresses_of(openings: Sequence[Choices]) -> list[dict[str, str]]:
    """Each one's value for every key that could have a control."""
    return [
        {
            "host": own.host_id,
            "metric": own.metric,
            **{urls.parameter(name): _short(value) for name, value in own.fixed.items()},
            "rows": _short(", ".join(own.varying)) or "other",
            "setting": _short(own.protocol),
            "table": str(number),
        }
        for number, own in enumerate(openings, start=1)
    ]


def controls_for(openings: Sequence[Choices], hosts: Mapping[str, str]) -> list[Control]:
    """A control is kept only if it tells apart openings that those before it do not."""
    if len(openings) < 2:
        return []
    addresses = addresses_of(openings)
    controls = []
    told: list[tuple[str | None, ...]] = [()] * len(openings)
    for key, label in _candidates(openings):
        values = [address.get(key) for address in addresses]
        options = _options(key, values, hosts)
        finer = [(*before, own) for before, own in zip(told, values, strict=True)]
        if len(options) > 1 and len(set(finer)) > len(set(told)):
            controls.append(Control(key, _short(label), options))
            told = finer
    return controls


def _candidates(openings: Sequence[Choices]) -> list[tuple[str, str]]:
    uses = Counter(name for own in openings for name in own.fixed)
    everywhere = [name for name in uses if uses[name] == len(openings)]
    somewhere = [name for name, _ in uses.most_common() if name not in everywhere]
    return [
        ("host", "Machine"),
        ("metric", "Metric"),
        *((urls.parameter(name), name) for name in everywhere),
        ("rows", "Rows"),
        *((urls.parameter(name), name) for name in somewhere),
        ("setting", "Timed by"),
        ("table", "Table"),
    ]


def _options(key: str, values: Sequence[str | None], hosts: Mapping[str, str]) -> dict[str, str]:
    options = {
        value: _short(hosts[value]) if key == "host" else value
        for value in values
        if value is not None
    }
    if key == "metric":
        return options
    return dict(sorted(options.items(), key=lambda option: natural_key(option[1])))


def _short(text: str) -> str:
    return shortened(text, _LONGEST_OPTION)
