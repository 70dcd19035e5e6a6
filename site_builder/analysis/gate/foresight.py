"""What `compare --from --to` would say of any two revisions, so that the changes page can.

The page's script judges the figures of a long, plain timeline by the rules of `hindsight`. All
else is asked of the gate itself, while the runs are at hand: failures, short histories, a change
of timer. Revisions that it could not tell apart are of one *kind*, and it is asked about each two
kinds rather than each two revisions.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from site_builder.analysis.gate.differences import hardware_details
from site_builder.analysis.gate.findings import Finding, GateOptions
from site_builder.analysis.gate.revisions import findings_in
from site_builder.analysis.gate.sides import Benchmark, lone
from site_builder.analysis.inventory.wrong_output import is_gross
from site_builder.analysis.results import Cohort, KernelAnalysis, Point, Result, Timeline, measured
from site_builder.analysis.summaries import Foreseen, Foresight, Verdicts
from site_builder.analysis.summarising_history import revisions_of, summary_of
from site_builder.model import Facts, Status
from site_builder.units import shortened

# The questions grow as its square. Past it, the page leaves a benchmark to the command.
_MOST_KINDS = 12
_NOTE_LENGTH = 200
# The kind of a revision at which nothing of a benchmark was run.
_ABSENT = 0


class _State(NamedTuple):
    """Of one run. The defaults are of one that passed."""

    status: Status = "passed"
    has_figure: bool = True
    is_wrong: bool = False
    errs_far_more: bool = False
    is_stale: bool = False
    is_unsure: bool = False
    # The time that it was under, if it was too small to read.
    under: float | None = None


_PASSED = frozenset([_State()])


class _History(NamedTuple):
    """One implementation on one workload and machine, however it was timed."""

    timelines: list[Timeline]
    # Each run that is on no timeline, as a timeline of its own.
    lone: list[Timeline]
    withdrawn: list[tuple[Cohort, Result]]

    @property
    def tracks(self) -> list[Timeline]:
        return self.timelines + self.lone


def foresight_of(analysis: KernelAnalysis) -> Foresight:
    histories = _histories(analysis)
    extra = [track for history in histories for track in history.tracks if not track.ordered]
    return Foresight(
        tracks=[summary_of(replace(track, ordered=True)) for track in extra],
        revisions=revisions_of(extra),
        verdicts=[
            _verdicts(history, analysis)
            for history in histories
            if history.tracks and not _is_plain(history)
        ],
    )


def _histories(analysis: KernelAnalysis) -> list[_History]:
    """Only those that have a dated revision, since the page offers no other."""
    histories: dict[Hashable, _History] = defaultdict(lambda: _History([], [], []))
    for timeline in analysis.timelines:
        if any(point.revision and point.timed_at for point in timeline.points):
            key = timeline.machine, timeline.workload.key, timeline.implementation
            histories[key].timelines.append(timeline)
    followed = {(p.cohort_id, t.implementation) for t in analysis.timelines for p in t.points}
    for cohort in analysis.cohorts:
        place = cohort.host.machine, cohort.workload.key
        timed_once = defaultdict(list)
        for result in cohort.current:
            run = result.run
            if run.revision and run.timed_at and (cohort.id, result.name) not in followed:
                timed_once[result.name, run.revision_name].append(result)
        for (name, _), results in timed_once.items():
            histories[(*place, name)].lone.append(_as_a_timeline(cohort, results))
        for result in cohort.history:
            if result.run.details.withdrawn:
                histories[(*place, result.name)].withdrawn.append((cohort, result))
    return list(histories.values())


def _as_a_timeline(cohort: Cohort, results: Sequence[Result]) -> Timeline:
    first = results[0]
    return Timeline(
        id=first.id,
        implementation=first.name,
        workload=cohort.workload,
        machine=cohort.host.machine,
        protocol=cohort.protocol,
        metric=cohort.metric,
        points=lone(cohort, results).points,
        ordered=False,
        is_baseline=bool(cohort.baseline and cohort.baseline.name == first.name),
    )


def _is_plain(history: _History) -> bool:
    """Whether each result is either judged by its figures, or missing, or new."""
    tracks = history.tracks
    if any(timeline.is_short for timeline in history.timelines):
        return False
    # Several metrics of one benchmark go side by side. Any other two may succeed one another.
    are_side_by_side = len({track.metric.name for track in tracks}) == len(tracks)
    has_setup = any(track.metric.role == "setup" for track in tracks)
    return are_side_by_side and not has_setup and _always_passed(history)


def _always_passed(history: _History) -> bool:
    """And on the same hardware."""
    is_barred = any(point.result.bar for track in history.lone for point in track.points)
    states = {state for track in history.tracks for state in _states(track)}
    return not (is_barred or history.withdrawn) and [runs for runs, _ in states] == [_PASSED]


def _states(track: Timeline) -> list[tuple[frozenset[_State], Facts]]:
    """Of each point, all but its figure that a rule of `outcomes` can look at."""
    errors = [error for point in track.points if (error := point.details.max_error) is not None]
    least_error = min(errors, default=0)

    def state_of(result: Result) -> _State:
        run = result.run
        return _State(
            status=run.status,
            has_figure=bool(result.value),
            is_wrong=result.is_wrong,
            errs_far_more=is_gross(run, least_error),
            is_stale=result.stale,
            is_unsure=bool(run.details.unranked),
            under=run.details.under,
        )

    def states_of(point: Point) -> frozenset[_State]:
        details = point.details
        is_doubted = details.unranked or (details.max_error or 0) > least_error
        # Most end here, and their runs need never be made.
        if point.value and not (point.repeats or is_doubted):
            return _PASSED
        return frozenset(map(state_of, point.results))

    return [(states_of(point), hardware_details(point.host)) for point in track.points]


def _kinds(history: _History) -> dict[str, int]:
    """By revision, numbered from 1."""
    is_exact = _needs_its_figures(history)
    traits: dict[str, set[Hashable]] = defaultdict(set)
    for track in history.tracks:
        for index, (point, state) in enumerate(zip(track.points, _states(track), strict=True)):
            if name := point.revision_name:
                traits[name].add((track.id, state, index if is_exact else None))
    for cohort, result in history.withdrawn:
        if name := result.run.revision_name:
            traits[name].add(cohort.id)
    numbers: dict[frozenset[Hashable], int] = {}
    return {
        name: numbers.setdefault(frozenset(own), len(numbers) + 1) for name, own in traits.items()
    }


def _needs_its_figures(history: _History) -> bool:
    """Only the runs themselves can judge a short history, unless nothing ever moved in it."""
    return any(timeline.is_short and not _is_still(timeline) for timeline in history.timelines)


def _is_still(timeline: Timeline) -> bool:
    """Whether any two of its revisions are surely within the threshold, on like evidence."""
    points, most = timeline.points, 1 + timeline.threshold
    values = [point.value for point in points if point.value]
    revisions = {point.revision_name for point in points}
    if not len(values) == len(revisions) == len(points) or max(values) > most * min(values):
        return False
    estimates = [measured(point.result) for point in points]
    ranges = [own.interval or own.extent or own.bounds for own in estimates]
    evidence = {(len(e.figures.samples), bool(e.interval), bool(e.extent)) for e in estimates}
    return len(evidence) == 1 and all(high <= most * low for low, high in ranges)


def _verdicts(history: _History, analysis: KernelAnalysis) -> Verdicts:
    tracks, kinds = history.tracks, _kinds(history)
    track_ids = [track.id for track in tracks]
    if len(set(kinds.values())) > _MOST_KINDS:
        return Verdicts(track_ids, kinds, None)
    alone = _narrowed(analysis, history)
    track_of = {point.id: track for track in tracks for point in track.points}
    options = GateOptions(max(track.threshold for track in tracks))
    is_exact = _needs_its_figures(history)

    def track(side: Benchmark | None) -> Timeline | None:
        return track_of[side.sittings.points[0].id] if side else None

    def foreseen(finding: Finding) -> Foreseen:
        old, new = track(finding.pair.old), track(finding.pair.new)
        sides = old.id if old else None, new.id if new else None
        if finding.evidence and old and old is new and not old.is_short:
            return Foreseen(*sides, None, "", is_judged=False)
        blocked = [own.text for own in finding.pair.differences if not own.tolerated]
        # A note may be of the very runs that were asked about.
        note = "; ".join(filter(None, (finding.note if is_exact else "", *blocked)))
        return Foreseen(*sides, finding.outcome, shortened(note, _NOTE_LENGTH), finding.judged)

    findings = {
        (kinds.get(old, _ABSENT), kinds.get(new, _ABSENT)): findings_in(
            [alone], frozenset([old]), frozenset([new]), options, accepting=is_exact
        )
        for old, new in _questions(history, kinds)
    }
    return Verdicts(track_ids, kinds, {at: [*map(foreseen, own)] for at, own in findings.items()})


def _questions(history: _History, kinds: dict[str, int]) -> Iterator[tuple[str, str]]:
    """For each two kinds, an old and a new revision that have them. No revision is named ""."""
    names = list(kinds)
    first = {kinds[name]: name for name in reversed(names)}
    last = {kinds[name]: name for name in names}
    # What passed on one side only is missing or new, which the page needs no one to tell it.
    if not _always_passed(history):
        yield from ((name, "") for name in first.values())
        yield from (("", name) for name in last.values())
    is_oldest_first = len(history.tracks) == 1 and history.tracks[0].ordered
    for old, new in product(first.values(), last.values()):
        may_follow = history.withdrawn or not is_oldest_first or names.index(old) < names.index(new)
        if old != new and may_follow:
            yield old, new


def _narrowed(analysis: KernelAnalysis, history: _History) -> KernelAnalysis:
    """With no run of any other benchmark. `history_detail` may have left a cohort unmade."""
    narrowed = {}
    for track in history.tracks:
        for point in track.points:
            if point.cohort_id not in narrowed:
                setting = track.workload, point.host, track.protocol, track.metric
                narrowed[point.cohort_id] = Cohort(point.cohort_id, *setting, (), (), ())
    for track in history.lone:
        cohort = narrowed[track.cohort_id]
        results = [point.result for point in track.points]
        narrowed[cohort.id] = replace(cohort, passed=(*cohort.passed, *results))
    for whole, result in history.withdrawn:
        cohort = narrowed.get(whole.id) or replace(
            whole, passed=(), failed=(), unranked=(), history=()
        )
        narrowed[cohort.id] = replace(cohort, history=(*cohort.history, result))
    return replace(analysis, cohorts=tuple(narrowed.values()), timelines=tuple(history.timelines))
