"""Settles which runs share a host: aliases, folders of one name, and spellings of hardware."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from site_builder.analysis.inventory.run_table import RunTable
from site_builder.analysis.peaks.devices import peaks_by_device
from site_builder.columns import Coded, combined
from site_builder.config import Config
from site_builder.identity import fingerprint, natural_key
from site_builder.model import Details, Facts, Hardware, Host, Machine, hardware_named
from site_builder.model.peaks import Peaks

Spelling = TypeVar("Spelling")


class KnownHost(Struct, frozen=True, cache_hash=True, gc=False):
    """A host after aliases, with one spelling for its hardware."""

    id: str
    label: str
    hardware: Hardware
    software: Facts
    details: Facts
    digest: str
    from_folder: bool
    # Every device model under this label, when there is more than one.
    mixed_hardware: tuple[str, ...] = ()
    # The same for every host with this hardware.
    peaks: Peaks | None = None

    @property
    def machine(self) -> Machine:
        return Machine(self.label, self.hardware)

    @property
    def own_label(self) -> str:
        """Empty for a host that is known only by its hardware."""
        return "" if self.label == self.hardware.name else self.label

    @property
    def order(self) -> tuple[object, ...]:
        return natural_key(self.hardware.name), natural_key(self.label), self.software, self.id


def most_detailed(spellings: Iterable[Spelling]) -> Spelling:
    """Of several descriptions of one thing, the one that says most, whatever their order."""
    first, *rest = spellings
    return max((first, *rest), key=_detail) if rest else first


def _detail(spelling: object) -> tuple[int, str]:
    text = repr(spelling)
    return len(text), text


class Aliases:
    """Remembers which were asked for."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self.used: set[str | None] = set()

    def get(self, label: str) -> str | None:
        self.used.add(key := self._config.alias_key(label))
        return None if key is None else self._config.hosts[key]


def settle_hosts(runs: RunTable, aliases: Aliases, config: Config) -> Coded[KnownHost]:
    raw_hosts = set(runs.host.values)
    hardware = _settle_hardware({host.hardware for host in raw_hosts}, config.hardware)
    stating = runs.details.where(lambda details: details.utilisation)
    stated = combined(_stated_bandwidth, runs.host[stating], runs.details[stating])
    peaks = peaks_by_device(stated.values, hardware, config)
    labels = _settle_labels(raw_hosts, hardware, aliases)
    models: dict[str, set[str]] = defaultdict(set)
    same: dict[str, list[Host]] = defaultdict(list)
    for host, label in labels.items():
        model = hardware[host.hardware]
        if model.known:
            models[label].add(model.name)
        same[fingerprint(label, model.id, host.software, host.digest)].append(host)
    settled: dict[Host, KnownHost] = {}
    for host_id, hosts in same.items():
        host, label = hosts[0], labels[hosts[0]]
        known = KnownHost(
            id=host_id,
            label=label,
            hardware=hardware[host.hardware],
            software=host.software,
            details=most_detailed(host.details for host in hosts),
            digest=host.digest,
            from_folder=all(
                host.folder is not None and not aliases.get(host.label) for host in hosts
            ),
            mixed_hardware=tuple(sorted(models[label])) if len(models[label]) > 1 else (),
            peaks=peaks[hardware[host.hardware]],
        )
        settled |= dict.fromkeys(hosts, known)
    return runs.host.map(settled.__getitem__)


def _stated_bandwidth(host: Host, details: Details) -> tuple[Hardware, float | None]:
    return host.hardware, details.utilisation.peak_bandwidth if details.utilisation else None


def _settle_labels(
    hosts: set[Host], hardware: Mapping[Hardware, Hardware], aliases: Aliases
) -> dict[Host, str]:
    """Two folders, or two sites' hosts, of one name are two hosts, unless aliased."""
    plain = {host: host.label or hardware[host.hardware].name for host in hosts}
    folders: dict[str, set[str]] = defaultdict(set)
    for host, label in plain.items():
        if host.folder is not None:
            folders[label].add(host.folder)
    sites: dict[str, set[str]] = defaultdict(set)
    for host in (host for host in hosts if host.site):
        sites[host.label].add(host.site)
    labels = {}
    for host, label in plain.items():
        if (
            host.site
            and not (host.folder or host.digest or aliases.get(label))
            and len(sites[host.label]) > 1
        ):
            label = f"{host.site}/{label}"
        if host.folder and len(folders[label]) > 1 and not aliases.get(label):
            label = host.folder if host.label else f"{label} ({host.folder})"
        labels[host] = aliases.get(label) or label
    return labels


def _settle_hardware(found: set[Hardware], aliases: Mapping[str, str]) -> dict[Hardware, Hardware]:
    targets = {hardware_named(old).id: hardware_named(new) for old, new in aliases.items()}
    chosen_names = {target.id: target for target in targets.values()}
    spellings: dict[str, list[Hardware]] = defaultdict(list)
    for model in found:
        spellings[targets.get(model.id, model).id].append(model)
    settled: dict[Hardware, Hardware] = {}
    for hardware_id, models in spellings.items():
        model = chosen_names.get(hardware_id) or max(models, key=lambda m: (len(m.name), m.name))
        stated = (m.architecture for m in (model, *models) if m.architecture)
        model = replace(model, architecture=max(stated, default=None))
        settled |= dict.fromkeys(models, model)
    return settled
