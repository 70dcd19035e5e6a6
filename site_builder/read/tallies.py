"""What is counted in each file, and told once for them all."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from site_builder.diagnostics import Diagnostic
from site_builder.units import counted


class Topic(NamedTuple):
    # With a `{}` for each count. It is told only if the last is not zero.
    message: str
    remedy: str


class Tally(NamedTuple):
    topic: Topic
    counts: tuple[int, ...]
    # Of the first row that was counted.
    line: int
    example: str = ""


def told_once(files: Iterable[tuple[str, list[Tally]]]) -> Iterator[Diagnostic]:
    """From each file's name and tallies."""
    by_topic: dict[Topic, list[tuple[str, Tally]]] = defaultdict(list)
    for file, tallies in files:
        for tally in tallies:
            by_topic[tally.topic].append((file, tally))
    for topic, entries in by_topic.items():
        if telling := [(file, tally) for file, tally in entries if tally.counts[-1]]:
            file, first = telling[0]
            totals = map(sum, zip(*(tally.counts for _, tally in entries), strict=True))
            others = len({name for name, _ in entries}) - 1
            message = topic.message.format(*(f"{total:,}" for total in totals))
            message += f", in this and {counted(others, 'more file')}" if others else ""
            message += f". Here, {first.example}" if first.example else ""
            yield Diagnostic("info", message, topic.remedy, file, first.line)
