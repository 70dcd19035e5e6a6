"""What is true of a world, worked out the slow and obvious way. This is the specification."""

from datetime import timedelta
from itertools import pairwise
from statistics import geometric_mean, median

from tests.laws.worlds import BASELINE

# A smaller lead is none.
CLOSE = 1.02
# The faults that leave a run its figure, unless its code is found wrong.
_TIMED = (None, "gross")


def where(facts, **wanted):
    return [f for f in facts if all(getattr(f, key) == value for key, value in wanted.items())]


def middle(facts):
    """Never the better of two."""
    return sorted(facts, key=lambda fact: fact.value)[len(facts) // 2]


def is_clearly_faster(one, other):
    has_intervals = one.spread and other.spread
    return bool(has_intervals) and is_faster(one, other)


def is_faster(one, other):
    apart = one.value * (1 + one.spread) < other.value * (1 - other.spread)
    return apart and other.value / one.value >= CLOSE


class Reference:
    def __init__(self, world):
        self.world = world
        self.standing = [fact for fact in world.facts if not self._is_withdrawn(fact)]
        self.followed = where(self.standing, branch="main")

    def _is_withdrawn(self, fact):
        return any(where([fact], **selection) for selection in self.world.withdrawals)

    # Histories.

    def is_wrong(self, fact):
        """If any run of that code was, on that workload and machine."""
        same_code = where(self.standing, place=fact.place, name=fact.name, revision=fact.revision)
        is_timed = fact.fault not in ("crash", "skip")
        # An error is gross only beside a smaller one.
        faults = (
            ("wrong", "gross") if where(self.standing, place=fact.place, fault=None) else ("wrong",)
        )
        return is_timed and any(f.fault in faults for f in same_code)

    def history(self, place, name, **wanted):
        """The middle run of each night that has a figure."""
        runs = where(self.followed, place=place, name=name, **wanted)
        timed = [fact for fact in runs if fact.fault in _TIMED and not self.is_wrong(fact)]
        return [middle(where(timed, night=night)) for night in sorted({f.night for f in timed})]

    def own_figure(self, place, name, revision):
        """Its one value, or the middle of its own sittings."""
        nights = self.history(place, name, revision=revision)
        return middle(nights).value if nights else None

    # Today.

    def names(self, kernel, host):
        return {fact.name for fact in where(self.world.facts, kernel=kernel, host=host)}

    def newest(self, place, name, software):
        """Its runs in the last night that timed it."""
        runs = where(self.followed, place=place, name=name, software=software)
        return where(runs, night=max((fact.night for fact in runs), default=None))

    def is_stale(self, place, name, software):
        """The last three nights timed the same others, for a week and three of its usual gaps."""
        cohort = {f.name for f in where(self.followed, place=place, software=software)}
        runs = [f for f in where(self.followed, place=place) if f.name in cohort]
        nights = sorted({fact.night for fact in runs})[-3:]
        lineups = [{fact.name for fact in where(runs, night=night)} for night in nights]
        if len(nights) < 3 or any(own != lineups[0] for own in lineups) or name in lineups[0]:
            return False
        dates = sorted({fact.when for fact in where(runs, name=name)})
        usual = median([later - earlier for earlier, later in pairwise(dates)] or [timedelta(0)])
        return max(fact.when for fact in runs) - dates[-1] >= max(timedelta(days=7), 3 * usual)

    def state(self, place, name, software):
        """Its run if that is ranked; or why not; or None if it has none."""
        if not (runs := self.newest(place, name, software)):
            return None
        if self.is_stale(place, name, software):
            return "stale"
        if any(map(self.is_wrong, runs)):
            return "wrong"
        if where(runs, fault="crash"):
            return "failed"
        timed = [fact for fact in runs if fact.fault in _TIMED]
        return middle(timed) if timed else "skipped"

    def ranked(self, place, software):
        """The runs of that cohort that may win, fastest first."""
        states = (self.state(place, name, software) for name in self.names(*place[:2]))
        runs = [state for state in states if state and not isinstance(state, str)]
        return sorted(runs, key=lambda fact: (fact.value, fact.name))

    def clear_winner(self, place, software):
        best, *rest = self.ranked(place, software) or [None]
        apart = all(best.value * (1 + best.spread) < f.value * (1 - f.spread) for f in rest[:1])
        return best.name if rest and apart and is_clearly_faster(best, rest[0]) else None

    def places(self, kernel, host, software):
        runs = where(self.world.facts, kernel=kernel, host=host, software=software)
        return sorted({fact.place for fact in runs})

    def wrong_code(self, kernel, host, software):
        """Wrong when last timed at any size, even one that has since been dropped."""
        return {
            name
            for name in self.names(kernel, host)
            for place in self.places(kernel, host, software)
            if any(map(self.is_wrong, self.newest(place, name, software)))
        }

    def score(self, name, host, software):
        """Against the baseline: wins, ties, losses, failures, and the mean speed-up."""
        counts, speedups = {"win": 0, "tie": 0, "loss": 0, "failed": 0}, []
        for place in {f.place for f in where(self.world.facts, host=host, software=software)}:
            own, base = (self.state(place, one, software) for one in (name, BASELINE))
            if own in ("wrong", "failed"):
                counts["failed"] += 1
            elif not any(one is None or isinstance(one, str) for one in (own, base)):
                counts[
                    "win" if is_faster(own, base) else "loss" if is_faster(base, own) else "tie"
                ] += 1
                speedups.append(base.value / own.value)
        return counts, geometric_mean(speedups) if speedups else None
