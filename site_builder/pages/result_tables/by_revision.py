"""A worklog as a table: a row for each revision."""

from collections.abc import Iterable, Iterator, Sequence

from site_builder import words
from site_builder.analysis.cohorts.verdicts import STATUS_WORDS, why_it_failed
from site_builder.analysis.results import Result, metric_title
from site_builder.analysis.worklog import Entry, Gain, Worklog
from site_builder.export.change_text import short_revision
from site_builder.model import Workload
from site_builder.model.versions import version_number
from site_builder.pages.kernel.labels import workload_labels, workload_title
from site_builder.pages.result_tables.measures import Measure
from site_builder.pages.result_tables.table import (
    Cell,
    Column,
    Table,
    Tone,
    serious,
    title_of,
    words_column,
)
from site_builder.units import counted, listed, shortened

_LONGEST_SUBJECT = 72
_MOST_WORKLOADS_NAMED = 2
_UNTESTED = "As reported: there are too few samples to test the difference."
_UNCHECKED = Cell("not checked")


def timed_results(worklog: Worklog) -> list[Result]:
    return [entry.result for entry in worklog.entries if entry.result and entry.value]


def revision_label(entry: Entry) -> str:
    """`3f2a91c (v1.2)`. Code that no commit names is known by when it was timed."""
    run, (_, sitting) = entry.run, entry.version
    when = f"{run.observed_at:%Y-%m-%d %H:%M}" if sitting and run.observed_at else ""
    name = " ".join(filter(None, (short_revision(run.revision), when))) or "not recorded"
    tags = [tag for tag in entry.tags if tag != run.revision_name]
    return f"{name} ({', '.join(tags)})" if tags else name


def subject_of(entry: Entry) -> str:
    return shortened(entry.run.subject or "", _LONGEST_SUBJECT)


class RevisionTable:
    def __init__(self, worklog: Worklog, measure: Measure, *, as_speedups: bool = False) -> None:
        self.as_speedups = as_speedups
        self.worklog, self.measure = worklog, measure
        self._metric = worklog.cohort.metric
        self._labels = workload_labels(worklog.cohorts).own
        self.names = list(dict.fromkeys(entry.implementation for entry in worklog.entries))

    def table(self, kernel_name: str, setting: str = "", notes: Iterable[str] = ()) -> Table:
        """`setting` tells it from the kernel's other tables on that hardware."""
        worklog, entries = self.worklog, self.worklog.entries
        checks = Column("Correct", [self.correctness(entry) for entry in entries])
        is_unchecked = set(checks.cells) == {_UNCHECKED}
        names = [entry.implementation if len(self.names) > 1 else "" for entry in entries]
        columns = [
            words_column("Implementation", names),
            words_column("Revision", map(revision_label, entries)),
            words_column("Subject", map(subject_of, entries)),
            Column(self.measure.heading, [self.figure(e) for e in entries], has_figures=True),
            Column("Against the last", list(self._gains())),
            *self._reference_columns(),
            *([] if is_unchecked else [checks]),
        ]
        title = title_of(
            kernel_name,
            worklog.cohort,
            setting,
            self.names[0] if len(self.names) == 1 and self.names[0] != kernel_name else "",
            workload_title(worklog.cohort.workload),
            metric_title([worklog.cohort]),
        )
        notes = [*serious(worklog.cohort.warnings), *self._notes(is_unchecked), *notes]
        return Table(title, columns, notes=notes)

    def _notes(self, is_unchecked: bool) -> Iterator[str]:
        entries = self.worklog.entries
        if is_unchecked:
            yield "Nothing says that the output was checked."
        if not self.worklog.is_dated:
            are_versions = all(version_number(entry.version[0]) for entry in entries)
            order = "version" if are_versions else "name"
            yield f"The revisions have no dates, and are in order of {order}."
        if any(entry.sittings > 1 for entry in entries):
            yield "A revision that was timed several times has the middle of its own reruns."

    def figure(self, entry: Entry) -> Cell:
        if not (result := entry.result):
            return Cell("not timed")
        if result.value:
            tone: Tone = "fault" if entry.wrong else ""
            return Cell(self.measure.text(result), tone=tone, footnotes=entry.doubts)
        status = "wrong output" if result.gross_error else STATUS_WORDS[result.run.status]
        has_reason = result.gross_error or result.run.reason
        why = f"{revision_label(entry)}: {why_it_failed(result)}"
        tone = "fault" if result.has_failed else ""
        return Cell(status, tone=tone, footnotes=(why,) if has_reason else ())

    def correctness(self, entry: Entry) -> Cell:
        faults = [
            f"{what}{self._at(workloads)}"
            for what, workloads in (("wrong", entry.wrong), ("failed", entry.failed))
            if workloads
        ]
        if faults:
            return Cell("; ".join(faults), tone="fault")
        if not entry.correct:
            return _UNCHECKED
        error = f"error up to {entry.error:.2g}" if entry.error else ""
        if len(self.worklog.cohorts) == 1:
            return Cell(error or "yes")
        text = f"{entry.correct:,} of {counted(len(self.worklog.cohorts), 'size')}"
        text = f"{error} on {text}" if error else text
        others = "not checked" if entry.correct < entry.tried else "not run"
        is_all = entry.correct == len(self.worklog.cohorts)
        return Cell(text if is_all else f"{text}; the rest {others}")

    def _at(self, workloads: Sequence[Workload]) -> str:
        labels = [shortened(self._labels[workload.key], 60) for workload in workloads]
        if len(labels) > _MOST_WORKLOADS_NAMED:
            return f" at {len(labels):,} of {counted(len(self.worklog.cohorts), 'size')}"
        return f" at {listed(labels)}" if any(labels) else ""

    def compared(self, gain: Gain | None) -> str:
        if not gain:
            return ""
        text = words.compared(gain.ratio, self._metric, tie=gain.kind == "tie")
        return f"within {100 * gain.within:g}%" if gain.within and text != words.LEVEL else text

    def _gain_cell(self, gain: Gain | None, *footnotes: str) -> Cell:
        untested = _UNTESTED if gain and gain.kind == "reported" else ""
        return Cell(self.compared(gain), footnotes=tuple(filter(None, (*footnotes, untested))))

    def _gains(self) -> Iterator[Cell]:
        above: Entry | None = None
        for entry in self.worklog.entries:
            skips_one = entry.against_last and above and not above.value
            yield self._gain_cell(
                entry.against_last,
                "Against the last revision that has a figure here." if skips_one else "",
                entry.upgrade and f"The software changed too: {entry.upgrade}.",
            )
            above = entry

    def _reference_columns(self) -> Iterator[Column]:
        entries, baseline = self.worklog.entries, self.worklog.baseline
        ratios = [self._gain_cell(entry.against_reference) for entry in entries]
        if baseline:
            figures = [self._baselines_figure(entry) for entry in entries]
            yield Column(baseline, figures, has_figures=True)
            yield Column(f"Against {baseline}", ratios)
        elif sum(bool(entry.against_reference) for entry in entries) > len(self.names):
            yield Column("Against the first", ratios)

    def _baselines_figure(self, entry: Entry) -> Cell:
        if not (baseline := entry.reference):
            return Cell()
        cell = self.figure(baseline)
        footnotes = list(cell.footnotes)
        if baseline.version != entry.version:
            where = f"at {revision_label(baseline)}" if baseline.version[0] else "apart"
            footnotes.append(f"{baseline.implementation} was timed {where}, not at this revision.")
        if baseline.wrong:
            footnotes.append(f"{baseline.implementation} was wrong{self._at(baseline.wrong)}.")
        return cell._replace(footnotes=tuple(footnotes))
