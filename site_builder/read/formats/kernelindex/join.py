"""Joins runs to the manifests that they refer to by digest, in whichever file those lie."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from site_builder.diagnostics import Diagnostic
from site_builder.identity import slug
from site_builder.model import GivenIds, Host, Kernel, Protocol, Revision, Run, Runs, Workload
from site_builder.read.formats.kernelindex.manifests import Definition, Implementation
from site_builder.read.formats.kernelindex.runs import Title
from site_builder.read.reading import FileResult
from site_builder.read.suites import KERNELBENCH

NAME = "kernelindex"
_Titled = tuple[Run, tuple[str, ...]]


def join(results: list[FileResult]) -> list[FileResult]:
    own = [result for result in results if result.format == NAME]
    lone = any(not run.protocol.name for result in own for run in result.runs)
    if not (lone or any(result.definitions for result in own)):
        return results
    manifests = _Manifests(own)
    return [manifests.complete(result) if result.format == NAME else result for result in results]


def _with_titles(result: FileResult) -> list[_Titled]:
    titles = {found.run: found.parts for found in result.definitions if isinstance(found, Title)}
    return [(run, titles.get(_ids(run).run, ())) for run in result.runs]


def _ids(run: Run) -> GivenIds:
    return run.details.given_ids or GivenIds("")


def _upwards(path: str) -> Iterator[str]:
    """`a/b`, then `a`, and last the empty path."""
    yield path
    while path:
        yield (path := path.rpartition("/")[0])


class _Manifests:
    def __init__(self, results: list[FileResult]) -> None:
        self._definitions: dict[str, list[Definition]] = defaultdict(list)
        # For a digest that is defined many times: the first definition in each file and folder.
        self._placed: dict[str, dict[str, Definition]] = {}
        for result in results:
            for definition in result.definitions:
                if isinstance(definition, Definition):
                    self._definitions[definition.digest].append(definition)
        runs = [titled for result in results for titled in _with_titles(result)]
        if any(not run.protocol.name for run, _ in runs):
            self._define_from_bundles([run for run, _ in runs])
        self._operations = self._name_operations(runs) if self._definitions else {}
        self._titled = _name_from_titles(runs)

    def complete(self, result: FileResult) -> FileResult:
        joined = replace(result, diagnostics=list(result.diagnostics))
        joined.runs = Runs(
            self._complete(run, title, joined) for run, title in _with_titles(result)
        )
        return joined

    def _complete(self, run: Run, title: tuple[str, ...], result: FileResult) -> Run:
        # A title such as "matmul · submission 7" repeats its kernel.
        own_prefix = f"{run.kernel.key} · "
        if not run.protocol.name:
            run = self._with_setting(run, result)
        workload = self._find(run.workload.key, run)
        if workload and isinstance(workload.value, Workload):
            run = replace(run, workload=workload.value)
        # KernelBench's own names put a record on the same page as KernelBench's own files.
        named = run.kernel.suite == KERNELBENCH
        if title:
            kernel = self._titled[run.workload.key]
            others = [part for part in title if part != kernel.name]
            guessed = run.implementation in title and others
            run = replace(
                run, kernel=kernel, implementation=others[0] if guessed else run.implementation
            )
        if not named and (operation := self._operations.get(self._operation_of(run) or "")):
            run = replace(run, kernel=operation)
        found = self._find(_ids(run).implementation, run)
        if found and isinstance(revision := found.value, Implementation):
            details = replace(
                run.details,
                code_url=revision.code_url,
                notes=run.details.notes + revision.notes,
            )
            name = run.implementation if named else revision.name.removeprefix(own_prefix)
            commit = Revision(revision.revision) if revision.revision else run.revision
            run = replace(run, implementation=name, details=details, revision=commit)
        return run

    def _find(self, digest: str, run: Run) -> Definition | None:
        """Manifests with one digest may differ in name; the nearest to the run is meant."""
        found = self._definitions.get(digest)
        if not found or len(found) == 1:
            return found[0] if found else None
        if digest not in self._placed:
            self._placed[digest] = {path: d for d in reversed(found) for path in _upwards(d.file)}
        placed = self._placed[digest]
        return next(placed[path] for path in _upwards(run.origin.file) if path in placed)

    def _define_from_bundles(self, runs: list[Run]) -> None:
        settings = {
            part: run for run in runs if run.protocol.name for part in (run.protocol, run.host)
        }
        for part, run in settings.items():
            if isinstance(part, Protocol | Host):
                self._definitions[part.digest].append(
                    Definition(part.digest, part, run.origin.file)
                )

    def _with_setting(self, run: Run, result: FileResult) -> Run:
        protocol = self._find(run.protocol.digest, run)
        host = self._find(run.host.digest, run)
        for found, what in ((protocol, "protocol"), (host, "environment")):
            if not found:
                message = f"no {what} manifest among the inputs has this digest"
                remedy = f"Add it, or correct the digest. Until then the {what} shows as unknown."
                field = f"spec.{what}Digest"
                notice = Diagnostic("notice", message, remedy, result.file.shown, None, field)
                result.diagnostics.append(notice)
        return replace(
            run,
            protocol=protocol.value if protocol else replace(run.protocol, name="Unknown protocol"),
            host=host.value if host else run.host,
        )

    def _operation_of(self, run: Run) -> str | None:
        found = self._find(run.workload.key, run) or self._find(_ids(run).implementation, run)
        return found.operation if found else None

    def _name_operations(self, runs: list[_Titled]) -> dict[str, Kernel]:
        """An operation keeps its source's key where it can, so that its page does not move."""
        guesses: dict[str | None, set[tuple[bool, str, str]]] = defaultdict(set)
        for run, title in runs:
            guesses[self._operation_of(run)].add((bool(title), run.kernel.suite, run.kernel.key))
        kernels = {}
        for digest, options in guesses.items():
            found = self._definitions.get(digest or "")
            if digest and found and isinstance(kernel := found[0].value, Kernel):
                native = sorted(o for o in options if not o[0] and kernel.key.endswith(slug(o[2])))
                _, suite, key = native[0] if native else (True, min(options)[1], kernel.key)
                kernels[digest] = replace(kernel, suite=suite, key=key)
        return kernels


def _name_from_titles(runs: list[_Titled]) -> dict[str, Kernel]:
    """Titles have no fixed order, but all the runs of one workload share their kernel's name."""
    titles: dict[str, set[tuple[str, tuple[str, ...]]]] = defaultdict(set)
    for run, parts in runs:
        if parts:
            titles[run.workload.key].add((run.kernel.suite, parts))
    kernels = {}
    for workload, options in titles.items():
        suite, first = min(options)
        shared = (part for part in first[:2] if all(part in parts for _, parts in options))
        name = next(shared, first[0])
        kernels[workload] = Kernel(suite, name, name)
    return kernels
