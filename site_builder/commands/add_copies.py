"""Makes the copies that `site-build add` files: only what is new, and nothing that is private."""

import shutil
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from msgspec.structs import replace
from xopen import xopen

from site_builder.commands.add_news import Earlier, Source
from site_builder.commands.add_scrubbing import scrubbed_versions
from site_builder.diagnostics import Diagnostic, refusal
from site_builder.limits import GITHUB_FILE_BYTES
from site_builder.model import Run
from site_builder.privacy import HIDDEN, public_text
from site_builder.read.loader import Loaded
from site_builder.read.reading import FileResult
from site_builder.read.sittings import SITTING_FILE
from site_builder.read.tables.sheets import Sheet
from site_builder.units import counted, listed

# Reads the stage as a build would.
Load = Callable[[], Loaded]


class Copies:
    """They start as the originals, byte for byte, and stay so unless something must go."""

    def __init__(self, stage: Path, originals: Mapping[str, Path]) -> None:
        self._stage = stage
        self.sources = {name: Source(path) for name, path in originals.items()}
        self._texts = {name: source.text for name, source in self.sources.items()}
        for name, original in originals.items():
            (stage / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(original, stage / name)

    def keep_what_is_new(
        self, earlier: Mapping[str, Earlier], loaded: Loaded
    ) -> Iterator[Diagnostic]:
        results = {self._name_of(result): result for result in loaded.results if result.runs}
        same = [n for n in results if n in earlier and earlier[n].mark == self.sources[n].mark()]
        if len(same) == len(results) and all(self._was_written_since(n, earlier[n]) for n in same):
            message = f"holds the very same results as {earlier[same[0]].folder.name}"
            yield Diagnostic(
                "info", message, "If the benchmark did not run, delete the new sitting."
            )
            return
        needed = {
            path
            for name, result in results.items()
            if name not in same
            for path in result.side_files
        }
        if left := [name for name in same if str((self._stage / name).resolve()) not in needed]:
            for name in left:
                self._remove(name)
            message = f"left out {counted(len(left), 'file')} filed before: {listed(left)}"
            yield Diagnostic(
                "info", message, "If the benchmark should have written them, check that it ran."
            )
        for name in results.keys() & earlier.keys() - set(same):
            sheet = results[name].sheet
            tables = list(sheet.tables.values()) if isinstance(sheet, Sheet) else []
            header = (tables[0].header.line or 0) if tables and tables[0].delimiter else 0
            if text := self.sources[name].appended_to(earlier[name], header):
                self._write(name, text)
                yield Diagnostic(
                    "info",
                    "only what was appended since its last sitting is filed",
                    "",
                    str(self.sources[name].path),
                )

    def scrub(self, loaded: Loaded, load: Load) -> Iterator[Diagnostic]:
        names = {text for run in loaded.runs for text in _names_in(run)}
        for result in loaded.results:
            self._refuse_private_cells(result)
        texts = {name: text for name, text in self._texts.items() if text}
        versions = {name: scrubbed_versions(text, names) for name, text in texts.items()}
        wanted = list(map(_comparable, loaded.runs))
        for attempt in zip(*versions.values(), strict=True):
            for name, text in zip(texts, attempt, strict=True):
                if text != self._texts[name]:
                    self._write(name, text)
            if attempt == tuple(texts.values()) or list(map(_comparable, load().runs)) == wanted:
                break
        else:
            if versions:
                private = [str(self.sources[n].path) for n in texts if self._texts[n] != texts[n]]
                message = "holds a secret, an address or an account that its runs depend on"
                raise refusal(message, "Have the harness leave it out.", file=", ".join(private))
        for name, text in texts.items():
            if (public := self._texts[name] or "") != text:
                counts = {
                    "secret, address or account": public.count(HIDDEN) - text.count(HIDDEN),
                    "absolute path": public.count("…") - text.count("…"),
                }
                plurals = ("secrets, addresses or accounts", "")
                what = [
                    counted(n, noun, many)
                    for (noun, n), many in zip(counts.items(), plurals, strict=True)
                    if n > 0
                ]
                message = f"in its copy, replaced {listed(what) or 'what is private'}"
                yield Diagnostic(
                    "info", message, "The original is as it was.", str(self.sources[name].path)
                )

    def too_large(self) -> Iterator[Diagnostic]:
        for name in self._texts:
            if (self._stage / name).stat().st_size > GITHUB_FILE_BYTES:
                message = "is over 100 MiB, and GitHub refuses a push that holds such a file"
                yield Diagnostic(
                    "notice",
                    message,
                    "Compress it with gzip or zstd, and add that.",
                    str(self.sources[name].path),
                )

    def _name_of(self, result: FileResult) -> str:
        return Path(result.file.path).relative_to(self._stage.resolve()).as_posix()

    def _was_written_since(self, name: str, earlier: Earlier) -> bool:
        filed = (earlier.folder / SITTING_FILE).stat().st_mtime_ns
        return self.sources[name].path.stat().st_mtime_ns > filed

    def _remove(self, name: str) -> None:
        (self._stage / name).unlink()
        del self._texts[name]

    def _write(self, name: str, text: str) -> None:
        """Compressed, if its name says so."""
        self._texts[name] = text
        with xopen(self._stage / name, "wb", threads=0) as file:
            file.write(text.encode(errors="replace"))

    def _refuse_private_cells(self, result: FileResult) -> None:
        """Parquet cannot be edited as text."""
        name = self._name_of(result)
        if isinstance(result.sheet, Sheet) and self._texts.get(name, "") is None:
            for table in result.sheet.tables.values():
                for column, cells in table.cells.items():
                    if any(public_text(cell) != cell for cell in set(cells)):
                        message = "holds a secret, an address or an absolute path"
                        raise refusal(
                            message,
                            "Drop that column, or save the table as CSV.",
                            file=str(self.sources[name].path),
                            field=table.title(column),
                        )


def _names_in(run: Run) -> Iterator[str]:
    yield from (run.kernel.name, run.kernel.suite, run.implementation, run.host.label, run.sitting)
    yield from (
        value
        for _, value in (*run.workload.parameters, *run.host.software)
        if isinstance(value, str)
    )


def _comparable(run: Run) -> Run:
    """Less its prose, which may quote what was replaced."""
    details = replace(run.details, notes=())
    return replace(run, reason=None, details=details, host=replace(run.host, details=()))
