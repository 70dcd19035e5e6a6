"""The checks and cleaning that every run passes, whichever reader made it."""

import math
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from msgspec.structs import replace

from site_builder import limits
from site_builder.diagnostics import refusal
from site_builder.identity import one_spelling
from site_builder.model import (
    NO_DETAILS,
    Credit,
    Details,
    Facts,
    Host,
    Kernel,
    Parameter,
    Protocol,
    Revision,
    Run,
    Runs,
    Workload,
    hardware_named,
    workload_of,
)
from site_builder.privacy import (
    HIDDEN,
    is_secret,
    looks_secret,
    public_command,
    public_label,
    public_log,
    public_name,
    public_text,
    public_url,
)
from site_builder.privacy.secrets import names_a_secret
from site_builder.read.plausible import check_figures
from site_builder.read.unseen import marked
from site_builder.units import shortened
from site_builder.validation import quoted

Shared = TypeVar("Shared", bound=Kernel | Workload | Host | Protocol | Credit | Revision)

_ERROR = re.compile(r"(?i)error(?: [#C]\d[\w-]*)?: |undefined reference")
_LEAD_IN = 200
_PROSE_LENGTH = 600
_SUBJECT_LENGTH = 200
_MOST_FACTS = 40
_LONGEST_SIZE = 17
_CHANGED = re.compile(rf" #[0-9a-f]{{6}}$|{re.escape(HIDDEN)}")


def cleaned_run(run: Run) -> Run:
    """The run as it may be published. Raises if its figures contradict each other."""
    if run.measurement:
        check_figures(run.measurement, run.metric.unit)
    return Run(
        kernel=_cleaned(run.kernel),
        workload=_cleaned(run.workload),
        host=_cleaned(run.host),
        protocol=_cleaned(run.protocol),
        metric=run.metric,
        implementation=name(run.implementation),
        origin=run.origin,
        measurement=run.measurement,
        status=run.status,
        reason=run.reason and log_excerpt(run.reason),
        observed_at=run.observed_at,
        baseline=run.baseline and name(run.baseline),
        details=run.details if run.details is NO_DETAILS else _details(run.details),
        revision=run.revision and publishable(run.revision),
        sitting=run.sitting and name(run.sitting),
        branch=run.branch and name(run.branch),
        tags=run.tags and tuple(map(name, run.tags)),
    )


def changed_names(runs: Runs) -> list[str]:
    """The names among cleaned runs that could not be published as they were written."""
    parts: set[str | Kernel | Workload | Host] = {*runs.kernels}
    for run in runs.likes:
        parts.update((run.implementation, run.workload, run.host))
    return sorted(set().union(*map(_changed_in, parts)))


@lru_cache(maxsize=16384)
def _changed_in(part: str | Kernel | Workload | Host) -> tuple[str, ...]:
    names: list[Parameter] = []
    match part:
        case Kernel():
            names += part.name, part.suite
        case Host():
            names += part.label, part.hardware.name
        case Workload():
            for key, value in part.parameters:
                names += key, f"{key}={value}" if value == HIDDEN else value
        case _:
            names.append(part)
    return tuple(text for text in names if isinstance(text, str) and _CHANGED.search(text))


def publishable(value: Shared) -> Shared:
    cleaned: Shared = _cleaned(value)
    return cleaned


@lru_cache(maxsize=4096)
def name(text: str) -> str:
    if len(text) > limits.NAME_LENGTH:
        raise refusal(
            f"the name {quoted(text)} is over the limit of {limits.NAME_LENGTH:,} characters",
            "Shorten it.",
        )
    return public_name(one_spelling(text))


def prose(text: str, length: int = _PROSE_LENGTH) -> str:
    # Cut generously first, so that a huge log costs nothing and no secret is cut in half.
    return shortened(" ".join(public_text(text[: 20 * length]).split()), length)


def subject(message: str) -> str:
    return prose(message.strip().partition("\n")[0], _SUBJECT_LENGTH)


@lru_cache(maxsize=4096)
def command(text: str) -> str:
    return shortened(public_command(text[: 20 * _PROSE_LENGTH]), limits.NAME_LENGTH)


def log_excerpt(text: str) -> str:
    """From the line with its first error, which a compiler's flags would push out of sight."""
    if (error := _ERROR.search(text)) and error.start() > _LEAD_IN:
        text = text[text.rfind("\n", 0, error.start()) + 1 :]
    return shortened(public_log(text[: 20 * _PROSE_LENGTH]), _PROSE_LENGTH)


@lru_cache(maxsize=16384)
def _cleaned(value: Any) -> Any:
    """The cache also makes equal values one object, which keeps runs slim."""
    return _CLEANERS[type(value)](value)


def _kernel(kernel: Kernel) -> Kernel:
    return Kernel(
        suite=name(kernel.suite),
        key=name(kernel.key),
        name=name(kernel.name),
        detail=prose(kernel.detail),
        description=prose(kernel.description, limits.NAME_LENGTH),
        url=public_url(kernel.url),
        group=name(kernel.group),
        given_id=kernel.given_id,
    )


def _workload(workload: Workload) -> Workload:
    if len(workload.parameters) > limits.PARAMETERS:
        message = f"the workload is over the limit of {limits.PARAMETERS} parameters"
        raise refusal(message, "Keep those that describe the inputs.")
    parameters = tuple((name(k), public_parameter(k, v)) for k, v in workload.parameters)
    label = workload.label
    if parameters == workload.parameters and not workload.details and _label(label) == label:
        return workload
    for raw, shown in zip(workload.parameters, parameters, strict=True):
        if raw != shown:
            label = label.replace("{}={}".format(*raw), "{}={}".format(*shown))
    details = public_facts(workload.details, _label, is_secret)
    if (
        parameters != workload.parameters
        and workload.key == workload_of(dict(workload.parameters)).key
    ):
        # The copy that `add` files holds the public names, and must be the same workload.
        workload = replace(workload, key=workload_of(dict(parameters)).key)
    return replace(workload, label=_label(label), parameters=parameters, details=details)


def may_be_resized(workload: Workload, sizes: Sequence[str]) -> bool:
    """Whether, with any whole numbers for these parameters, it could be published as it is."""
    if not sizes:
        return True
    return (
        _cleaned(workload) == workload == workload_of(dict(workload.parameters))
        and len(workload.label) + _LONGEST_SIZE * len(sizes) <= _PROSE_LENGTH
        and not any(looks_secret(name.upper()) for name in sizes)
    )


def _label(text: str) -> str:
    return shortened(" ".join(public_label(text[: 20 * _PROSE_LENGTH]).split()), _PROSE_LENGTH)


def public_parameter(key: str, value: Parameter) -> Parameter:
    if not isinstance(value, float) and is_secret(key, str(value)):
        # Under a name such as SORT_KEY it may yet be all that tells two workloads apart.
        return HIDDEN if names_a_secret(key) else marked(str(value))
    return name(value) if isinstance(value, str) else value


def _host(host: Host) -> Host:
    model = host.hardware
    if (model_name := name(model.name)) != model.name:
        model = hardware_named(model_name, model.vendor, model.architecture)
    software = public_facts(host.software, lambda text: name(text[: limits.NAME_LENGTH]))
    label, details = name(host.label), public_facts(host.details)
    return replace(host, label=label, hardware=model, software=software, details=details)


def _protocol(protocol: Protocol) -> Protocol:
    return Protocol(
        name(protocol.name),
        name(protocol.timer),
        public_facts(protocol.settings),
        prose(protocol.notes, limits.NAME_LENGTH),
        protocol.digest,
        public_url(protocol.url),
    )


def _credit(credit: Credit) -> Credit:
    licence, terms = (text and prose(text) for text in (credit.license, credit.terms))
    return Credit(prose(credit.text), public_url(credit.url), licence, terms)


_CLEANERS: dict[type, Callable[[Any], Any]] = {
    Kernel: _kernel,
    Workload: _workload,
    Host: _host,
    Protocol: _protocol,
    Credit: _credit,
    Revision: lambda revision: replace(
        revision,
        name=prose(revision.name),
        url=public_url(revision.url),
        subject=subject(revision.subject),
    ),
}


def _details(details: Details) -> Details:
    pairing, error = details.pairing, details.max_error
    if pairing:
        files = tuple(prose(file, 200) for file in pairing.differing_artifacts)
        pairing = replace(pairing, differing_artifacts=files)
    return replace(
        details,
        pairing=pairing,
        code_url=public_url(details.code_url),
        command=details.command and command(details.command),
        source_file=details.source_file and name(details.source_file),
        check=details.check and prose(details.check),
        max_error=error if error is not None and 0 <= error < math.inf else None,
        software=details.software and public_facts(details.software),
        notes=details.notes and public_facts(details.notes, log_excerpt),
        flagged=details.flagged and prose(details.flagged),
        attempt=details.attempt and replace(details.attempt, model=name(details.attempt.model)),
        unranked=details.unranked and prose(details.unranked),
        withdrawn=details.withdrawn and prose(details.withdrawn),
    )


def public_facts(
    facts: Facts,
    clean: Callable[[str], str] = prose,
    secret: Callable[[str, str], bool] = lambda key, _: looks_secret(key),
) -> Facts:
    kept = tuple(
        (prose(key, 100), HIDDEN if secret(key, value) else clean(value))
        for key, value in facts[:_MOST_FACTS]
    )
    rest = facts[_MOST_FACTS:]
    # The mark that `public_name` adds keeps two long lists apart.
    return (*kept, (f"{len(rest)} more", public_name(f"\0{rest}")[-7:])) if rest else kept
