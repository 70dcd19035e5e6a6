"""What each version gained or lost, in words and as a table, for pages and commands alike."""

from collections.abc import Iterator, Sequence

from site_builder import words
from site_builder.analysis.history.versions import Step, Version, VersionLog
from site_builder.export.change_text import on_average
from site_builder.model import Metric
from site_builder.pages.result_tables.table import Cell, Column, words_column
from site_builder.units import counted, shortened

Row = tuple[VersionLog, Version]

_LONGEST_NAME = 60
_MOST_TOLD = 4


def average(step: Step, metric: Metric) -> str:
    """`1.18× slower` or `level`. Empty if no workload has a figure in both."""
    # A gain and a ratio of new over old are each other's `gain_of`.
    return on_average(words.gain_of(step.gain, metric), metric) if step.gain else ""


def finding(logs: Sequence[VersionLog]) -> str:
    """Of each implementation's newest version. They share a setting."""
    newest = [(log, log.versions[-1]) for log in logs]
    told = [_against_the_last(log, own, own.step) for log, own in newest if own.step]
    if len(told) > _MOST_TOLD:
        told[_MOST_TOLD - 1 :] = [f"{len(told) - _MOST_TOLD + 1:,} more are below"]
    return f"On average and as reported, {'; '.join(told)}." if told else ""


def _against_the_last(log: VersionLog, version: Version, step: Step) -> str:
    name, new, old = (
        shortened(text, _LONGEST_NAME) for text in (log.implementation, version.name, step.old)
    )
    if step.gain:
        is_level = average(step, log.setting.metric) == words.LEVEL
        text = words.claim(f"{name} {new}", step.gain, old, log.setting.metric, tie=is_level)
        if 2 * step.compared < version.workloads:
            text += f" on {step.compared:,} of its {version.workloads:,} workloads"
    else:
        text = f"{name} {new} has no figure to set against {old}"
    if step.newly_failing:
        text += f", and newly fails on {counted(step.newly_failing, 'workload')}"
    return text


def method(rows: Sequence[Row]) -> str:
    """How far the counts can be trusted."""
    steps = [version.step for _, version in rows if version.step and version.step.compared]
    if not steps:
        return ""
    text = (
        f"A workload has changed if its reported figure moved by over {_percent(rows[0][0])}. "
        "The average is a geometric mean, over the workloads where both versions have a figure."
    )
    if all(step.has_intervals for step in steps):
        return text
    return f"{text} Figures with no error bars may differ by noise alone."


def count_words(logs: Sequence[VersionLog]) -> dict[str, str]:
    """What each of a step's counts is called, by its field."""
    metric = logs[0].setting.metric
    is_speed = all(log.setting.metric.is_speed for log in logs)
    is_one_kind = is_speed or all(log.setting.metric == metric for log in logs)
    return {
        "better": words.comparative(metric) if is_one_kind else "better",
        "same": f"within {_percent(logs[0])}",
        "noisy": "too noisy",
        "worse": words.comparative(metric, better=False) if is_one_kind else "worse",
        "newly_failing": "newly failing",
        "still_failing": "still failing",
        "mended": "mended",
        "only_new": "added",
        "only_old": "dropped",
    }


def _percent(log: VersionLog) -> str:
    return f"{100 * log.threshold:g}%"


def step_columns(rows: Sequence[Row]) -> Iterator[Column]:
    """A count that is 0 in every row has no column."""
    steps = [version.step for _, version in rows]
    yield Column("On average", [_average_cell(*row) for row in rows])
    for field, name in count_words([log for log, _ in rows]).items():
        counts = [getattr(step, field) if step else None for step in steps]
        if any(counts):
            cells = [_count_cell(count, is_fault=field.endswith("failing")) for count in counts]
            yield Column(name[0].upper() + name[1:], cells, has_figures=True)
    yield Column("Worst", [_worst_cell(*row) for row in rows])


def version_columns(rows: Sequence[Row]) -> Iterator[Column]:
    versions = [version for _, version in rows]
    yield words_column("Implementation", (log.implementation for log, _ in rows))
    yield words_column("Version", (version.name for version in versions))
    yield Column("Workloads", [_count_cell(own.workloads) for own in versions], has_figures=True)
    if any(version.failed for version in versions):
        cells = [_count_cell(version.failed, is_fault=True) for version in versions]
        yield Column("Failed", cells, has_figures=True)
    yield words_column("Against", (own.step.old if own.step else "" for own in versions))
    yield from step_columns(rows)


def _count_cell(count: int | None, *, is_fault: bool = False) -> Cell:
    return (
        Cell() if count is None else Cell(f"{count:,}", tone="fault" if count and is_fault else "")
    )


def _average_cell(log: VersionLog, version: Version) -> Cell:
    if not version.step:
        return Cell()
    return Cell(average(version.step, log.setting.metric) or "no figures")


def _worst_cell(log: VersionLog, version: Version) -> Cell:
    if not (worst := version.step and version.step.worst):
        return Cell()
    footnotes = (f"At {shortened(worst.workload, 300)}.",) if worst.workload else ()
    return Cell(words.compared(worst.gain, log.setting.metric), footnotes=footnotes)
