"""A device's peaks: a result file's own figure, else site.toml's, else the vendor's."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from msgspec.structs import replace

from site_builder.config import Config, PeaksTable, Project, toml_value
from site_builder.diagnostics import Diagnostic, Level
from site_builder.model import Hardware, hardware_named
from site_builder.model.number_types import NUMBER_TYPES, number_type
from site_builder.model.peaks import GIGA, TERA, Peaks, PeakSource, listed_peaks, listed_variants
from site_builder.units import listed

_FROM_CONFIG = PeakSource("This site's own settings")
_FROM_FILES = PeakSource("Memory bandwidth as the result files state it")


def peaks_by_device(
    bandwidths: Iterable[tuple[Hardware, float | None]],
    settled: Mapping[Hardware, Hardware],
    config: Config,
) -> dict[Hardware, Peaks | None]:
    """`bandwidths` are those that files state. `settled` gives the site's device for each."""
    stated = defaultdict(set)
    for model, bandwidth in bandwidths:
        if bandwidth:
            stated[settled[model]].add(bandwidth)
    return {model: _peaks(model, config, stated[model]) for model in settled.values()}


def unmatched_peaks(
    hardware: Collection[Hardware], project: Project, level: Level
) -> Iterator[Diagnostic]:
    for name in project.config.peaks:
        if not any(_is_named(name, model, project.config) for model in hardware):
            found = listed([model.name for model in hardware if model.known], 8) or "none"
            yield Diagnostic(
                level,
                f'no run is on a device named "{name}"',
                f"Use the name that the site shows. Its devices: {found}.",
                str(project.config_file),
                field="peaks",
            )


def missing_peaks(hardware: Hardware) -> str:
    """Why a device has no peaks, and how the publisher can give it some."""
    if variants := listed_variants(hardware):
        # No one variant is spelt out as a setting, since whoever pasted it would have guessed.
        return (
            f"The name {hardware.name} does not settle the variant, and so the peaks. To name it, "
            f'add {toml_value(hardware.name)} = "VARIANT" under [hardware] in site.toml, where '
            f"VARIANT is the one that ran. Peaks are known for {listed(variants, 6)}."
        )
    return (
        f"The peaks of {hardware.name} are not known. To give them, set bandwidth_gbs and tflops "
        f"under {peaks_table(hardware)}."
    )


def peaks_table(hardware: Hardware) -> str:
    return f"[peaks.{toml_value(hardware.name)}] in site.toml"


def _peaks(hardware: Hardware, config: Config, stated: Collection[float]) -> Peaks | None:
    """`stated` has the bandwidths that files give. If they differ, each holds for its own runs."""
    if not hardware.known:
        return None
    peaks = listed_peaks(hardware)
    for name, table in config.peaks.items():
        if _is_named(name, hardware, config):
            peaks = _overridden(peaks or Peaks(), table)
    if len(stated) == 1:
        peaks = peaks or Peaks()
        peaks = replace(peaks, bandwidth=max(stated), sources=(_FROM_FILES, *peaks.sources))
    return peaks


def _is_named(name: str, hardware: Hardware, config: Config) -> bool:
    """By its name on the site, or by one that an alias replaced."""
    named = hardware_named(name).id
    aliases = (new for old, new in config.hardware.items() if hardware_named(old).id == named)
    return hardware.id in (named, *(hardware_named(new).id for new in aliases))


def _overridden(peaks: Peaks, table: PeaksTable) -> Peaks:
    given = {number_type(name) or name: rate * TERA for name, rate in table.tflops.items()}
    rates = dict(peaks.compute)
    if "fp32" in given:
        # Or the vendor's TF32 figure would overrule it.
        rates.pop("tf32", None)
    rates |= given
    return Peaks(
        table.bandwidth_gbs * GIGA if table.bandwidth_gbs else peaks.bandwidth,
        tuple((name, rates[name]) for name in NUMBER_TYPES if name in rates),
        peaks.cache,
        (_FROM_CONFIG, *peaks.sources),
        tuple((name, note) for name, note in peaks.notes if name not in given),
    )
