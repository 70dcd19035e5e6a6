"""The sentence that a page, a card or a fold opens with, and the doubts that travel with it."""

from collections.abc import Sequence
from typing import NamedTuple

from site_builder import words
from site_builder.analysis.scoreboard import plurality
from site_builder.analysis.scoreboard.boards import Board
from site_builder.analysis.scoreboard.entries import tally
from site_builder.analysis.scoreboard.leads import Leads, leads, sole_first
from site_builder.analysis.scoreboard.majority import Majority
from site_builder.analysis.scoreboard.result_sets import ResultSet
from site_builder.analysis.scoreboard.scores import Score
from site_builder.analysis.summaries import count_of
from site_builder.model import Metric
from site_builder.pages.kernel.notices import title_of
from site_builder.units import counted, listed, shortened

NO_ERROR_BARS = "The figures have no error bars, so a small lead may be noise."
EXAMPLE_DATA = "This is example data: nothing was measured."
LONGEST_NAME = 60
_NO_LEADER = "No one implementation leads"
_MOST_BEHIND_A_COUNT = 2


class Finding(NamedTuple):
    # In bold.
    claim: str
    # The rest of its sentence.
    rest: str = "."
    caveats: Sequence[str] = ()
    # A further sentence, for where there is room.
    more: str = ""

    @property
    def explanation(self) -> str:
        """The rest of the sentence only where the claim needs it, as it does not beside a bar."""
        return self.rest if self.rest.startswith((":", " ")) else "."

    def without(self, caveats: Sequence[str]) -> "Finding":
        return self._replace(caveats=[text for text in self.caveats if text not in caveats])


def of_results(results: ResultSet) -> Finding:
    count = count_of(results.cohorts)
    whole = counted(count, results.noun)
    if results.outdated:
        return Finding("", f"{whole}, since measured with newer software.")
    if not results.counts:
        return Finding("", f"A {words.SETUP_COST} of {whole}: {words.PAID_ONCE}, so not ranked.")
    if results.leads.contested:
        finding = _of_leads(results.leads, count, results.noun, results.metric)
    else:
        finding = _without_rivals([results])
    return finding._replace(caveats=[*finding.caveats, *_examples([results])])


def of_majority(majority: Majority) -> Finding:
    machines, leader = majority.machines, majority.leader
    if len(machines) == 1:
        if machines[0].counts and not machines[0].leads.contested:
            return _without_rivals(majority.candidates)._replace(caveats=_examples(machines))
        return of_results(machines[0])
    if not majority.votes:
        return Finding(_NO_LEADER, f" on any of {len(machines):,} machines.")
    named = [leader] if leader else [name for name, _ in majority.votes[:2]]
    caveats = _caveats_on_machines(named, majority)
    if not leader:
        first, second = (_where(majority.led_by(name)) for name in named)
        rest = f": {named[0]} leads on {first}, and {named[1]} on {second}."
        is_disputed = majority.disagree_on(*named)
        return Finding("The machines disagree" if is_disputed else _NO_LEADER, rest, caveats)
    (_, count), *others = majority.votes
    whole = f"{count:,} of {len(machines):,}"
    if count == len(machines):
        whole = "both" if count == 2 else f"all {count:,}"
    rest = f", and {others[0][0]} on {others[0][1]:,}." if others else "."
    return Finding(f"{leader} leads on {whole} machines", rest, caveats)


def _caveats_on_machines(named: Sequence[str], majority: Majority) -> list[str]:
    behind, doubts = [], []
    for name in named:
        led = majority.led_by(name)
        for results in led:
            told = behind_the_count(name, results.leads)
            behind += [f"On {_where([results])}: {text}" for text in told]
        doubts += _caveats(name, [results.leads for results in led])
    for name in named:
        if any(name in results.leads.wrong for results in majority.machines):
            doubts.append(f"{name} gave wrong output on some workloads.")
    return [*behind[:_MOST_BEHIND_A_COUNT], *dict.fromkeys(doubts), *_examples(majority.machines)]


def of_board(board: Board) -> Finding:
    """Of a suite's board, which is always of speed. Of models, correctness comes first."""
    first = board.rows[0]
    has_speedups = board.baseline and first.compared
    if board.has_models:
        finding = _of_correctness(board)
        if not has_speedups:
            return finding
        caveats = [*finding.caveats, *_unsure_of(first)]
        return finding._replace(more=f"{_record(first, board)}.", caveats=caveats)
    if has_speedups:
        return _against_the_baseline(board)
    if (contests := leads(board.cohorts)).contested:
        finding = _of_leads(contests, board.problems, "problem", board.metric)
        return finding if contests.front_runner else _with_the_closest(finding, board)
    return _of_correctness(board)


def _against_the_baseline(board: Board) -> Finding:
    first = board.rows[0]
    wins, losses, caveats = first.results["win"], first.results["loss"], score_caveats(first)
    if not board.baseline_holds:
        return Finding(_record(first, board), _slower_on(losses), caveats)
    if len(board.rows) == 1:
        share = f"{losses:,} of {counted(board.problems, 'problem')}"
        claim = f"{board.baseline} {_is_faster(first)} than {first.name} on {share}"
        return Finding(claim, _slower_on(wins), caveats)
    claim = f"{board.baseline} has more wins than losses against every rival"
    return Finding(claim, ".", caveats, f"At best, {_record(first, board)}{_slower_on(losses)}")


def _record(row: Score, board: Board) -> str:
    share = f"{row.results['win']:,} of {counted(board.problems, 'problem')}"
    return f"{row.name} {_is_faster(row)} than {board.baseline} on {share}"


def _is_faster(score: Score) -> str:
    return "is reported faster" if score.is_reported else "is faster"


def _slower_on(count: int) -> str:
    return f", and slower on {count:,}." if count else "."


def shared_caveats(findings: Sequence[Finding]) -> list[str]:
    """Those of every one, which a page says once."""
    if len(findings) < 2:
        return []
    return [text for text in findings[0].caveats if all(text in f.caveats for f in findings)]


def _unsure_of(score: Score) -> list[str]:
    if score.is_reported:
        return [NO_ERROR_BARS]
    lacking = f"{score.without_intervals:,} of the {score.compared:,} comparisons"
    return [f"There are no error bars on {lacking}."] if score.without_intervals else []


def score_caveats(score: Score) -> list[str]:
    caveats = _unsure_of(score)
    if score.doubted:
        caveats.append(f"{score.doubted:,} of {score.name}'s results {words.IN_DOUBT}.")
    if score.is_wrong:
        caveats.append(f"{score.name} gave wrong output on some.")
    return caveats


def _of_leads(contests: Leads, total: int, noun: str, metric: Metric) -> Finding:
    """`total` counts those with no comparison too."""
    whole = counted(contests.contested, noun if contests.contested == total else f"compared {noun}")
    leader = contests.front_runner
    if not contests.ahead:
        return Finding("No clear winner", f" on {whole}.")
    if not leader:
        caveats = [NO_ERROR_BARS] if contests.is_reported else []
        return Finding(_NO_LEADER, f": it depends on the {noun}.", caveats)
    (_, count), *others = contests.ahead
    verb = words.is_best(metric)
    if metric.is_speed and contests.reported[leader] == count:
        verb = f"has the best reported {'time' if metric.unit == 'ns' else metric.name}"
    rest = f", and {others[0][0]} on {others[0][1]:,}." if others else "."
    ties = contests.ties
    more = f"Another {ties:,} {'is' if ties == 1 else 'are'} too close to call." if ties else ""
    claim = f"{leader} {verb} on {count:,} of {whole}"
    if leader in contests.wrong:
        claim, rest = f"{claim}, but gave wrong output on others", "."
    caveats = [*behind_the_count(leader, contests), *_caveats(leader, [contests])]
    return Finding(claim, rest, caveats, more)


def behind_the_count(leader: str, contests: Leads) -> list[str]:
    """What makes the most wins mean less than they seem to."""
    if leader != sole_first(contests.ahead):
        return []
    told, name = [], shortened(leader, LONGEST_NAME)
    if upset := plurality.upset_by_family(leader, contests):
        told.append(f"Best variant against best variant, {_has_more_wins(upset, '')}.")
        if upset.leader_wins < contests.ahead[0][1]:
            told.append(f"The other wins of {name} are only over its own variants.")
    elif split := plurality.split_vote(leader, contests):
        share, ties = f"{split.beaten:,} of {contests.contested:,}", f"{split.by_ties:,}"
        told.append(f"{name} loses on {share}, including {ties} where its rivals tie for first.")
    if upset := plurality.upset_where_both_ran(leader, contests):
        told.append(f"Where both ran, {_has_more_wins(upset, f' than {name}')}.")
    return told


def _has_more_wins(upset: plurality.Upset, than: str) -> str:
    rival = shortened(upset.rival, LONGEST_NAME)
    return f"{rival} has more wins{than}: {upset.wins:,} to {upset.leader_wins:,}"


def _with_the_closest(finding: Finding, board: Board) -> Finding:
    first = board.rows[0]
    if not first.behind or first.compared < board.problems or first.flagged:
        return finding
    distance = words.off_the_best(first.behind)
    return finding._replace(more=f"The closest overall is {first.name}, {distance} on average.")


def _caveats(name: str, machines: Sequence[Leads]) -> list[str]:
    """Of one implementation's leads."""
    total = sum(dict(contests.ahead)[name] for contests in machines)
    reported = sum(contests.reported[name] for contests in machines)
    codes = {code for contests in machines for code in contests.doubts.get(name, ())}
    why = "; ".join(map(title_of, sorted(codes)))
    doubts = {
        "had no error bars": reported if reported < total else 0,
        f"{words.IN_DOUBT} ({why})": sum(contests.doubted[name] for contests in machines),
        "did not hold in every rerun": sum(contests.unrepeatable[name] for contests in machines),
    }
    caveats = [NO_ERROR_BARS] if reported == total else []
    if counts := [f"{count:,} {what}" for what, count in doubts.items() if count]:
        caveats.append(f"Of {name}'s {counted(total, 'win')}, {listed(counts)}.")
    return caveats


def _without_rivals(sets: Sequence[ResultSet]) -> Finding:
    cohorts = [cohort for results in sets for cohort in results.cohorts]
    timed = {name for cohort in cohorts for name in cohort.leaders}
    if not timed:
        return Finding("No run gave a result")
    if len(timed) == 1:
        return Finding(words.only_timed(timed.pop(), sets[0].metric))
    return Finding("No rivals were timed side by side", ", so nothing is ranked.")


def _of_correctness(board: Board) -> Finding:
    most = max(row.correct for row in board.rows)
    names = [row.name for row in board.rows if row.correct == most]
    share = f"{most:,} of {counted(board.problems, 'problem')}"
    if not most:
        return Finding("Nothing is correct", f" on any of {counted(board.problems, 'problem')}.")
    rest = "."
    if len(names) < len(board.rows):
        runner_up = max((row for row in board.rows if row.correct < most), key=lambda r: r.correct)
        rest = f", and {runner_up.name} on {runner_up.correct:,}."
    flagged = sum(tally(board.by_name[name].flagged) for name in names)
    caveats = (
        [f"That counts {counted(flagged, 'result')} that {words.IN_DOUBT}."] if flagged else []
    )
    verb = "are each" if len(names) > 1 else "is"
    return Finding(f"{listed(names, 3)} {verb} correct on {share}", rest, caveats)


def _where(machines: Sequence[ResultSet]) -> str:
    if len(machines) > 1:
        return counted(len(machines), "machine")
    return machines[0].host.own_label or words.device_name(machines[0].host.hardware)


def _examples(machines: Sequence[ResultSet]) -> list[str]:
    return [EXAMPLE_DATA] if any(results.has_examples for results in machines) else []
