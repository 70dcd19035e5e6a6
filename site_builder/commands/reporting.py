"""What `build` and `check` say about what they read."""

from argparse import Namespace
from typing import Any, NamedTuple

from site_builder.commands.printer import Printer
from site_builder.diagnostics import Diagnostic, errors, escalate
from site_builder.read.loader import Loaded
from site_builder.units import counted, listed


class RunCounts(NamedTuple):
    """Each measurement counts once, however many files it came in. A skip is no failure."""

    runs: int
    failures: int
    skipped: int


def usable(loaded: Loaded, printer: Printer, *, keep_going: bool) -> bool:
    """Prints the diagnostics, and says whether to go on."""
    printer.diagnostics(loaded.diagnostics)
    problems = errors(loaded.diagnostics)
    if not problems or (keep_going and loaded.runs):
        return True
    files = len({problem.file for problem in problems})
    tally = f"{counted(len(problems), 'error')} in {counted(files, 'file')}"
    printer.say(f"Stopped: {tally}. Nothing was written.")
    return False


def content_usable(found: list[Diagnostic], printer: Printer, options: Namespace) -> bool:
    """Prints what is wrong with the settings or the notes, and says whether to go on."""
    found = escalate(found) if options.strict else found
    printer.diagnostics(found)
    return options.keep_going or not errors(found)


def report_counts(loaded: Loaded, printer: Printer, counts: RunCounts, **more: Any) -> None:
    duplicates = len(loaded.runs) - counts.runs
    left_out = len(errors(loaded.diagnostics))
    printer.summary(
        {
            "files": len(loaded.files),
            **counts._asdict(),
            "duplicates": duplicates,
            "left_out": left_out,
            "files_passed_over": loaded.files_passed_over,
            "passed_over": dict(loaded.passed_over),
            **more,
        }
    )
    untimed = counted(counts.failures, "failure")
    if counts.skipped:
        untimed += f" and {counts.skipped:,} skipped"
    printer.say(
        f"Read {counted(len(loaded.files), 'file')}: {counted(counts.runs, 'run')}, "
        f"{untimed} among them; {counted(duplicates, 'duplicate')} merged."
    )
    if skipped := loaded.files_passed_over:
        count = counted(len(skipped), "file or folder", "files or folders")
        printer.say(f"Passed over {count}: {listed(skipped, 6)}.")
    for what, number in sorted(loaded.passed_over.items()):
        printer.say(f"Passed over {what}: {number:,}.")
    if left_out:
        printer.say(f"Left out what {counted(left_out, 'error')} made unreadable.")
