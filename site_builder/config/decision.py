"""A publisher's judgement of some results, kept in site.toml so that no record is edited."""

from datetime import date
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from site_builder import git
from site_builder.config.values import Strict, Text
from site_builder.units import counted

# The `unit` of figures that are multiples of the baseline's.
RELATIVE = "× baseline"
_SHORT_HASH = 7
_Figure = Annotated[float, Field(gt=0, le=1e30)]


class Decision(Strict):
    """Selects by any of kernel, implementation, workload, host (globs) and revision."""

    kernel: Text | None = None
    implementation: Text | None = None
    workload: Text | None = None
    """Its label, or some of the label's parts, such as "n=4096"."""
    host: Text | None = None
    revision: Text | None = None
    accept: Text | None = None
    """Why a change is intended. It stays listed, and alarms nobody."""
    until: Annotated[date, Field(strict=False)] | None = None
    """With `accept`: it covers slowdowns first measured in the 30 days up to this date."""
    up_to: Annotated[float, Field(gt=0, le=1e12)] | None = None
    """With `accept`: the largest slowdown that it covers, in percent."""
    slowdowns: dict[str, Annotated[list[_Figure], Field(min_length=2, max_length=2)]] = {}
    """With `accept`: by workload, the figures before and after. It covers no other slowdown."""
    unit: Text | None = None
    """Of the figures in `slowdowns`."""
    threshold: Annotated[float, Field(ge=1, le=1e6)] | None = None
    """The least change that counts, in percent, for changes and the gate."""
    withdraw: Text | None = None
    """Why these results are out of ranks, boards and the gate."""
    reason: Text | None = None
    """Why the threshold is what it is."""

    # What git says of `revision`: its commit, and the short hash of each commit that holds it.
    _commit: str = ""
    _held_by: frozenset[str] = frozenset()

    @model_validator(mode="after")
    def _decides_one_thing(self) -> Self:
        if sum(map(bool, (self.accept, self.threshold, self.withdraw))) != 1:
            raise ValueError("should have one of `accept`, `threshold` and `withdraw`")
        if self.threshold and self.revision:
            raise ValueError("should have no `revision`, since a threshold is a whole history's")
        if self.withdraw and not self.selection:
            raise ValueError("should say what it withdraws, such as an `implementation`")
        return self

    @model_validator(mode="after")
    def _accepts_within_bounds(self) -> Self:
        if self.accept and not (self.revision or self.until):
            raise ValueError("should have `revision` or `until`, or it would accept every change")
        if (self.until or self.up_to or self.slowdowns) and not self.accept:
            raise ValueError("should have `until`, `up_to` and `slowdowns` only beside `accept`")
        if bool(self.slowdowns) != bool(self.unit):
            raise ValueError("should have both `slowdowns` and their `unit`, or neither")
        return self

    def __hash__(self) -> int:
        return hash((self.kernel, self.implementation, self.workload, self.revision, self.until))

    def look_up_revision(self, checkout: Path) -> None:
        """Records may know nothing of a tag, or of a commit between two that were timed."""
        if self.revision and (commit := git.commit_of(self.revision, checkout)):
            self._commit = commit
            holders = git.commits_holding(commit, checkout) if self.accept else ()
            self._held_by = frozenset(holder[:_SHORT_HASH] for holder in holders)

    def slowdown_at(self, label: str) -> list[float]:
        """Empty if it names none there. A workload's parameters may come in any order."""
        parts = sorted(label.split(", "))
        same = (own for key, own in self.slowdowns.items() if sorted(key.split(", ")) == parts)
        return self.slowdowns.get(label) or next(same, [])

    @property
    def revision_names(self) -> list[str]:
        return [name for name in (self.revision, self._commit) if name]

    def is_held_by(self, revision: str | None) -> bool:
        """Whether git says that this commit has the accepted one in its history."""
        return (revision or "")[:_SHORT_HASH] in self._held_by

    @property
    def selection(self) -> dict[str, str]:
        keys = ("kernel", "implementation", "workload", "host", "revision")
        return {key: value for key in keys if (value := getattr(self, key))}

    @property
    def text(self) -> str:
        """`Withdrawn (implementation entry-41): Cached its output`."""
        scope = [f"{key} {value}" for key, value in self.selection.items()]
        scope += [counted(len(self.slowdowns), "slowdown")] if self.slowdowns else []
        scope += [f"until {self.until}"] if self.until else []
        scope += [f"up to {self.up_to:,.10g}%"] if self.up_to else []
        what = "Accepted" if self.accept else "Withdrawn"
        what = f"Threshold of {self.threshold:g}%" if self.threshold else what
        why = self.accept or self.withdraw or self.reason
        return f"{what} ({', '.join(scope) or 'everything'})" + (f": {why}" if why else "")
