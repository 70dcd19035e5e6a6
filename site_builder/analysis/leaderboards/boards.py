"""A board for each set of implementations that were given the same problems."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from site_builder.analysis.hosts import KnownHost
from site_builder.analysis.inventory import Inventory
from site_builder.analysis.leaderboards.comparable import comparable
from site_builder.analysis.leaderboards.scores import (
    Score,
    entries_by_name,
    is_clear_win,
    rival_in,
    score,
)
from site_builder.analysis.overview import Overview
from site_builder.analysis.summaries import CohortSummary
from site_builder.identity import fingerprint, natural_key
from site_builder.model import Metric
from site_builder.units import listed

Cohorts = Sequence[CohortSummary]


class Board(Struct, frozen=True):
    suite: str
    # None for the whole suite.
    group: str | None
    host: KnownHost
    # A cohort with the protocol and metric of them all, which a failure may not record.
    setting: CohortSummary
    # A cohort for each problem that some row attempted.
    cohorts: Cohorts
    # None unless it was timed on some of them.
    baseline: str | None
    # Best first.
    rows: Sequence[Score] = ()
    # The boards of its groups. A lone group's is the same as this one.
    parts: tuple["Board", ...] = ()

    @property
    def id(self) -> str:
        return fingerprint(self.cohorts[0].id, self.group, self.setting.id, length=8)

    @property
    def metric(self) -> Metric:
        return self.setting.metric

    @property
    def problems(self) -> int:
        return len(self.cohorts)

    @property
    def has_models(self) -> bool:
        return any(row.is_model for row in self.rows)

    def knows_speed_of(self, row: Score) -> bool:
        """With nothing correct it beats nothing. With nothing timed, that is not known."""
        return bool(self.baseline and (row.timed or not row.correct))


def may_have_boards(inventory: Inventory) -> bool:
    """Known before the analysis, for the navigation."""
    names = defaultdict(set)
    for kernel in inventory.kernels:
        if suite := kernel.kernel.suite:
            names[suite].update(kernel.implementations)
            if len(names[suite]) > 1 or any(run.details.attempt for run in kernel.runs):
                return True
    return False


def leaderboards(overview: Overview) -> list[Board]:
    """Those of models first, and then the largest."""
    if not may_have_boards(overview.inventory):
        return []
    hosts = overview.hosts
    cohorts = (c for host_id in hosts for c in overview.cohorts_by_host[host_id] if c.kernel.suite)
    boards = [
        board
        for alike in comparable(cohorts)
        for board in boards_of(hosts[alike[0].host_id], alike)
        if _has_something_to_say(board)
    ]
    return sorted(boards, key=lambda b: (not b.has_models, -sum(r.attempted for r in b.rows)))


def boards_of(host: KnownHost, cohorts: Cohorts) -> Iterator[Board]:
    """`cohorts` are comparable. Only if all its rivals meet does a suite have one board."""
    baselines = Counter(cohort.baseline for cohort in cohorts if cohort.baseline)
    usual = max(baselines, key=baselines.__getitem__, default=None)
    by_baseline = defaultdict(list)
    for cohort in cohorts:
        by_baseline[cohort.baseline or usual].append(cohort)
    contests = [
        (baseline, contest)
        for baseline, own in by_baseline.items()
        for contest in _contests(own, baseline)
    ]
    for baseline, contest in contests:
        group = _name_of(contest) if len(contests) > 1 else None
        yield _with_parts(
            Board(cohorts[0].kernel.suite, group, host, cohorts[0], contest, baseline)
        )


def _contests(cohorts: Cohorts, baseline: str | None) -> list[list[CohortSummary]]:
    """Splits the problems wherever no rival links them, as when each solves only one kernel."""
    linked: dict[str, str] = {}

    def root(name: str) -> str:
        while (parent := linked.setdefault(name, name)) != name:
            linked[name] = linked[parent]
            name = parent
        return name

    # One rival stands for each problem, since all of a problem's rivals are linked.
    contested = []
    lineups = set()
    for cohort in cohorts:
        if rivals := [name for o in cohort.outcomes if (name := rival_in(o, baseline))]:
            contested.append((cohort, rivals[0]))
            lineups.add(frozenset(rivals))
    for first, *rest in lineups:
        for name in rest:
            linked[root(name)] = root(first)
    contests = defaultdict(list)
    for cohort, name in contested:
        contests[root(name)].append(cohort)
    return list(contests.values())


def _name_of(cohorts: Cohorts) -> str:
    groups = {cohort.kernel.group for cohort in cohorts}
    names = groups if "" not in groups else {cohort.kernel.name for cohort in cohorts}
    return listed(sorted(names, key=natural_key), 5)


def _with_parts(unscored: Board) -> Board:
    cohorts = unscored.cohorts
    attempts = [(cohort, o.attempt) for cohort in cohorts for o in cohort.outcomes if o.attempt]
    first_samples: dict[str, int] = {}
    for _, attempt in attempts:
        least = first_samples.get(attempt.model, attempt.sample)
        first_samples[attempt.model] = min(least, attempt.sample)
    # A model is not blamed for the problems that only a fixed implementation was given.
    given = list({cohort.id: cohort for cohort, _ in attempts}.values()) or cohorts
    whole = _scored(replace(unscored, cohorts=given), first_samples)
    groups = defaultdict(list)
    for cohort in given:
        groups[cohort.kernel.group].append(cohort)
    parts = [
        replace(whole, group=name)
        if len(groups) == 1
        else _scored(replace(unscored, group=name, cohorts=own), first_samples)
        for name, own in sorted(groups.items(), key=lambda item: natural_key(item[0]))
        if name and name != whole.group
    ]
    return replace(whole, parts=tuple(parts))


def _scored(board: Board, first_samples: Mapping[str, int]) -> Board:
    cohorts, baseline = board.cohorts, board.baseline
    entries = entries_by_name(cohorts, baseline)
    rows = [score(name, own, first_samples.get(name, 0)) for name, own in entries.items()]
    was_timed = any(o.value and o.implementation == c.baseline for c in cohorts for o in c.outcomes)
    return replace(board, baseline=baseline if was_timed else None, rows=sorted(rows, key=_order))


def _order(row: Score) -> tuple[object, ...]:
    """By clear wins and then the geometric mean. A flagged speed-up earns no place in either."""
    wins = row.clear_wins - sum(map(is_clear_win, row.flagged))
    speed = 0 if row.flagged else row.geomean or 0
    return -wins, -speed, -row.correct, -row.best, -row.compiled, natural_key(row.name)


def _has_something_to_say(board: Board) -> bool:
    """A kernel's page says it all of one problem, or of one implementation that never failed."""
    failures = any(row.correct < row.attempted for row in board.rows)
    rivalry = len(board.rows) > 1 and board.problems > 1
    return bool(board.baseline) or board.has_models or failures or rivalry
