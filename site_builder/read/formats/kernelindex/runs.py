"""A KernelIndex run, as far as it is known before other manifests are joined to it."""

import marshal
import re
from typing import Any, NamedTuple

from msgspec.structs import replace

from site_builder.diagnostics import InputError
from site_builder.model import (
    UNKNOWN_HARDWARE,
    Credit,
    Details,
    GivenIds,
    Host,
    Metric,
    Protocol,
    Run,
    Workload,
    facts,
)
from site_builder.read import suites
from site_builder.read.cleaning import name, publishable
from site_builder.read.decode import Place
from site_builder.read.decode.dates import moment
from site_builder.read.formats.kernelindex.digests import digest_mismatch, digest_of
from site_builder.read.formats.kernelindex.figures import measured
from site_builder.read.formats.kernelindex.manifests import host_of, protocol_of
from site_builder.read.formats.kernelindex.naming import names_of
from site_builder.read.formats.kernelindex.schema_bundle import BenchmarkRun, Bundle
from site_builder.read.reading import Reading

_SOFTWARE_LABEL = re.compile(
    r"(?:py)?torch|triton|cuda|cudnn|rocm|driver|python|jax|platform|compiler|\w+_version"
)
_BUNDLE_FIELDS = frozenset(Bundle.model_fields)
_MOST_REMEMBERED = 256

# The protocols and environments that have passed every check. They repeat from run to run.
_settings: dict[bytes, tuple[Protocol, Host]] = {}


class Title(NamedTuple):
    """The parts of a run's title, kept while its kernel's name is only a guess among them."""

    run: str
    parts: tuple[str, ...]


def bundled_run(value: Any, place: Place, reading: Reading, title: str = "") -> Run:
    run, protocol, host = _validated(value, place, reading)
    spec = run.spec
    faults = []
    for what, stated, actual in (
        ("protocol", spec.protocol_digest, protocol.digest),
        ("environment", spec.environment_digest, host.digest),
    ):
        if stated != actual:
            at = place.at("run", "spec", f"{what}Digest")
            faults.append(digest_mismatch(actual, what, at))
    if faults:
        raise InputError(*faults)
    return _run(run, protocol, host, title, place.at("run"), reading)


def _validated(value: Any, place: Place, reading: Reading) -> tuple[BenchmarkRun, Protocol, Host]:
    whole = isinstance(value, dict) and value.keys() == _BUNDLE_FIELDS
    # Equal bytes mean equal values and types: 1, 1.0 and true all differ.
    key = marshal.dumps(whole and (value["protocol"], value["environment"]), 2)
    if known := _settings.get(key):
        return reading.validate(BenchmarkRun, value["run"], place.at("run")), *known
    bundle = reading.validate(Bundle, value, place)
    protocol = protocol_of(bundle.protocol, digest_of(bundle.protocol))
    host = host_of(bundle.environment, digest_of(bundle.environment))
    # With an unknown field, every file that repeats it is due its own notice.
    if bundle.model_extra is None:
        if len(_settings) >= _MOST_REMEMBERED:
            _settings.clear()
        _settings[key] = protocol, host
    return bundle.run, protocol, host


def lone_run(value: Any, place: Place, reading: Reading) -> Run:
    """Its protocol and host are blanks, to be filled from manifests elsewhere."""
    manifest = reading.validate(BenchmarkRun, value, place)
    protocol = Protocol("", digest=manifest.spec.protocol_digest)
    host = Host("", UNKNOWN_HARDWARE, digest=manifest.spec.environment_digest)
    return _run(manifest, protocol, host, "", place, reading)


def _run(
    manifest: BenchmarkRun,
    protocol: Protocol,
    host: Host,
    title: str,
    place: Place,
    reading: Reading,
) -> Run:
    spec, about = manifest.spec, manifest.metadata
    passed = spec.status == "passed"
    metric, measurement = measured(spec, place.at("spec")) if passed else (Metric(), None)
    names = names_of(manifest, title, reading.rule.suite)
    if names.host_label and host.label:
        host = replace(host, label=names.host_label, digest=f"{host.digest}/{host.label}")
    origin = reading.origin
    if about.authors and not origin.credit:
        origin = replace(origin, credit=publishable(Credit(about.author_names, about.url)))
    native = spec.source_native.metrics if spec.source_native else {}
    reference = native.get("reference_latency_ms", 0) * 1e6
    software: dict[str, str] = {}
    notes: dict[str, str] = {}
    for key, text in about.labels.items():
        (software if _SOFTWARE_LABEL.fullmatch(key) else notes)[key] = text
    for figure in spec.measurements:
        if figure.metric not in ("latency", metric.name):
            notes[f"{figure.metric} ({figure.statistic})"] = f"{figure.value:g} {figure.unit}"
    check, digest = spec.correctness, digest_of(manifest)
    if names.title_parts:
        reading.result.definitions.append(Title(digest, tuple(map(name, names.title_parts))))
    return Run(
        kernel=names.kernel,
        workload=Workload(spec.workload_digest, ""),
        host=host,
        protocol=protocol,
        metric=metric,
        implementation=names.implementation,
        origin=origin,
        measurement=measurement,
        status=spec.status,
        reason=None if passed else about.description,
        observed_at=moment(spec.observed_at),
        baseline=suites.EAGER if names.host_label else None,
        details=Details(
            GivenIds(digest, spec.implementation_digest),
            check=check.comparator if check else None,
            max_error=check.maximum_absolute_error if check else None,
            reference_value=reference if 0 < reference < 1e18 and metric.unit == "ns" else None,
            software=facts(software) if software else (),
            notes=facts(notes) if notes else (),
        ),
    )
