"""How to reproduce one comparison: its code, commit, command, versions and machine."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple, TypeVar
from urllib.parse import quote

from site_builder.analysis.results import Cohort, Result
from site_builder.export.change_text import short_revision
from site_builder.model import MODIFIED, Run
from site_builder.pages.kernel.run_facts import code_page, software
from site_builder.units import listed, shortened

_Value = TypeVar("_Value", bound=Hashable)
_MOST_RUNS = 6
_LONGEST_NAME = 40


class Code(NamedTuple):
    file: str | None
    # Its page on this site, from a kernel's page.
    page: str | None
    url: str | None
    may_have_changed: bool


class Commit(NamedTuple):
    name: str
    url: str | None
    subject: str
    tags: tuple[str, ...]


class Reproduction(NamedTuple):
    """Each value comes with the names of those that have it, which are empty if all do."""

    # The best that has code to open, and that code.
    first: tuple[str, Code] | None
    code: list[tuple[str, Code]]
    commits: list[tuple[str, Commit]]
    commands: list[tuple[str, str]]
    versions: list[tuple[str, str]]
    machine: str
    # How many runs of the comparison this leaves out.
    others: int


def reproduction_of(cohort: Cohort, repository: str | None) -> Reproduction | None:
    """None where the records have no more than the page says already."""
    results = [*cohort.contenders, *cohort.failed] or cohort.current
    shown = results[:_MOST_RUNS]
    if not any(_says_how(result.run, repository) for result in shown):
        return None
    with_code = ((r.name, code) for r in shown if (code := _code(r.run)))
    host = cohort.host
    return Reproduction(
        first=next(((_short(n), code) for n, code in with_code if code.page or code.url), None),
        code=_by_value(shown, _code),
        commits=_by_value(shown, lambda run: _commit(run, repository)),
        commands=_by_value(shown, lambda run: run.details.command),
        versions=_by_value(shown, lambda run: software(host.software + run.details.software)),
        machine=" · ".join(dict.fromkeys(filter(None, (host.hardware.name, host.label)))),
        others=len(cohort.current) - len(shown),
    )


def _code(run: Run) -> Code | None:
    details, source = run.details, run.details.source_code
    if not (details.source_file or details.code_url):
        return None
    may_have_changed = bool(source and not source.filed)
    return Code(details.source_file, code_page(details), details.code_url, may_have_changed)


def _says_how(run: Run, repository: str | None) -> bool:
    commit = _commit(run, repository)
    return bool(run.details.command or _code(run) or (commit and (commit.url or commit.subject)))


def _commit(run: Run, repository: str | None) -> Commit | None:
    if not (run.revision and run.revision.name):
        return None
    name = quote(run.revision.name.removesuffix(MODIFIED), safe="")
    url = run.revision.url or (f"{repository}commit/{name}" if repository else None)
    return Commit(short_revision(run.revision), url, run.revision.subject, run.tags)


def _by_value(
    results: Sequence[Result], value_of: Callable[[Run], _Value | None]
) -> list[tuple[str, _Value]]:
    names: dict[_Value, list[str]] = defaultdict(list)
    for result in results:
        if value := value_of(result.run):
            names[value].append(_short(result.name))
    return [
        ("" if len(own) == len(results) else listed(list(dict.fromkeys(own)), _MOST_RUNS), value)
        for value, own in names.items()
    ]


def _short(name: str) -> str:
    return shortened(name, _LONGEST_NAME)
