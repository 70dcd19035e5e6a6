"""Keeps a test's name through its history, when other modules gain or lose one of that name."""

from typing import NamedTuple

from msgspec.structs import replace

from site_builder.model import Kernel, Run, Runs
from site_builder.read.reading import FileResult

NAME = "pytest-benchmark"


class Test(NamedTuple):
    """A file defines one for each of its runs, in their order."""

    kernel: Kernel
    # As it is called when it has no namesake.
    name: str
    module: str


def join(results: list[FileResult]) -> list[FileResult]:
    """A file adds the module only to the namesakes that it holds itself."""
    found = [pair for result in results if result.format == NAME for pair in _tests(result)]
    names = {test: run.implementation for run, test in found if run.implementation != test.name}
    if not names:
        return results
    first: dict[tuple[Kernel, str], tuple[Run, Test]] = {}
    for run, test in sorted(found, key=lambda pair: _seconds(pair[0])):
        first.setdefault((test.kernel, test.name), (run, test))
    # A test that began alone keeps the plain name, and so its ids and its addresses.
    names |= {test: test.name for run, test in first.values() if run.implementation == test.name}
    return [_renamed(result, names) if result.format == NAME else result for result in results]


def _renamed(result: FileResult, names: dict[Test, str]) -> FileResult:
    runs = [replace(run, implementation=names.get(test, test.name)) for run, test in _tests(result)]
    return replace(result, runs=Runs(runs))


def _tests(result: FileResult) -> list[tuple[Run, Test]]:
    pairs = zip(result.runs, result.definitions, strict=False)
    return [(run, test) for run, test in pairs if isinstance(test, Test)]


def _seconds(run: Run) -> float:
    return run.observed_at.timestamp() if run.observed_at else 0
