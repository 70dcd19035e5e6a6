"""Which of a kernel's settings `--hardware` and `--host` mean."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from site_builder.analysis.across_kernels.operations import words_of
from site_builder.model.hardware import hardware_named
from site_builder.model.peaks import listed_name
from site_builder.published.workloads import SettingData


class Where(NamedTuple):
    hardware: str | None = None
    host: str | None = None
    # Whether `host` is some machine's whole name, so that "lab" does not also mean "lab-2".
    is_exact: bool = False

    def among(self, settings: Iterable[SettingData]) -> "Where":
        return self._replace(is_exact=any(self.host in _names_of(one) for one in settings))

    def fits(self, setting: SettingData) -> bool:
        return self._fits_hardware(setting) and self._fits_host(setting)

    def _fits_hardware(self, setting: SettingData) -> bool:
        if not self.hardware:
            return True
        return self.hardware == setting.hardware or _describes(self.hardware, _model_of(setting))

    def _fits_host(self, setting: SettingData) -> bool:
        if not self.host:
            return True
        if self.is_exact:
            return self.host in _names_of(setting)
        return _describes(self.host, f"{setting.host} {_model_of(setting)}")


def host_option(setting: SettingData, settings: Sequence[SettingData]) -> str:
    """The shortest value of `--host` that tells it from the other `settings`."""
    namesakes = [other for other in settings if other.host == setting.host]
    return setting.host if len(namesakes) == 1 else setting.label


def _names_of(setting: SettingData) -> tuple[str, ...]:
    return setting.host, setting.environment_id, setting.label


def _model_of(setting: SettingData) -> str:
    """With its maker's name for it, since the driver calls an H100 SXM "H100 80GB HBM3"."""
    return f"{setting.hardware_name} {listed_name(hardware_named(setting.hardware_name))}"


def _describes(typed: str, name: str) -> bool:
    words = set(words_of(typed))
    return bool(words) and words <= set(words_of(name))
