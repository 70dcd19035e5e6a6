"""Who leads on the most machines. Each machine has one vote, and no figures are pooled."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from site_builder.analysis.scoreboard.leads import most_first, sole_first
from site_builder.analysis.scoreboard.result_sets import ResultSet


class Majority(NamedTuple):
    # One for each machine, the widest first.
    machines: list[ResultSet]
    # On how many of them each implementation is the front runner, the most first.
    votes: list[tuple[str, int]]
    # All that the machines were chosen from.
    candidates: list[ResultSet]

    @property
    def leader(self) -> str | None:
        return sole_first(self.votes)

    def disagree_on(self, first: str, second: str) -> bool:
        """Whether each leads on a machine that timed the other too."""
        return all(
            any(rival in results.rivals for results in self.led_by(name))
            for name, rival in ((first, second), (second, first))
        )

    def led_by(self, name: str | None) -> list[ResultSet]:
        return [results for results in self.machines if results.leads.front_runner == name]


def majority(sets: Iterable[ResultSet]) -> Majority:
    """Of the widest comparison, and the machines that set two of its rivals against each other."""
    widest, *others = sorted(sets, key=_breadth, reverse=True)
    machines = {widest.host.machine: widest}
    for results in others:
        is_alike = results.counts and results.metric.is_speed == widest.metric.is_speed
        if is_alike and len(results.rivals & widest.rivals) > 1:
            machines.setdefault(results.host.machine, results)
    front_runners = (results.leads.front_runner for results in machines.values())
    votes = most_first(Counter(filter(None, front_runners)))
    return Majority(list(machines.values()), votes, [widest, *others])


def _breadth(results: ResultSet) -> tuple[int, ...]:
    is_primary, kernels = results.metric.role == "primary", results.contested_kernels
    return results.counts, kernels > 0, is_primary, results.metric.is_speed, kernels
