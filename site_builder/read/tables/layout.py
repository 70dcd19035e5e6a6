"""What each column of a table is for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from site_builder.model.setting import UNNAMED_HARNESS
from site_builder.read.decode import Table
from site_builder.read.tables.headings import Heading
from site_builder.read.tables.values import Values
from site_builder.units import NANOSECONDS_PER, Quantity, listed
from site_builder.validation import quoted

# The roles that are no field of a plain row.
PARAMETER = "parameter"
IGNORE = "ignore"
# Is shown with each run, and keeps no workloads or rivals apart.
NOTE = "note"
# A note that says which code ran. Where only it tells rows apart, it joins the implementation.
VARIANT = "variant"
# What `variants.py` makes of it: the cells that join the implementation's name.
NAMED_VARIANT = "named variant"
# Say whether the output was right, or whether it was wrong.
CORRECT, INCORRECT = "correct", "incorrect"
# Holds the unit of the figure beside it.
UNIT = "unit"
# Holds the time of one step or operation, which is no rival of the columns beside it.
STEP = "step"
# Holds the figure of the implementation in its title, whichever the rest of the row is about.
RIVAL = "rival"
# Holds a time or a rate. A rule says which, as "median_us" or "GB/s".
FIGURE = "figure"

OUTCOMES = ("status", CORRECT, INCORRECT, "max_error")
# The statistics that a run can be ranked by, in order of preference.
CENTRES = ("samples", "time", "median", "mean", "min")


class Tool(NamedTuple):
    """A known layout. It says what a rule would, and gives way to one."""

    format: str = "rows"
    protocol: str = UNNAMED_HARNESS
    # By column. Any that neither of these gives is left to the names.
    roles: Mapping[str, str] = {}
    # The columns that each hold one implementation's figure.
    rivals: Mapping[str, Heading] = {}
    # What a lone figure is taken for. "reported" keeps rows apart that would be samples.
    statistic: str = "median"
    # It never writes a word, such as the name of an error, in place of a figure.
    numbers_only: bool = False
    # False where the layout may be a look-alike, whose `rivals` are then asked about.
    sure: bool = True


class Source(NamedTuple):
    """The column that one of a series' statistics comes from."""

    column: str
    # None until the publisher says.
    quantity: Quantity | None


@dataclass
class Series:
    """The columns that give one run in each row. A long table has one, and a wide table several."""

    # What its titles call it. Empty for the row's own figure.
    name: str = ""
    # By statistic.
    sources: dict[str, Source] = field(default_factory=dict)
    # What its title says of its runs: a plain row's fields, and parameters.
    fields: dict[str, str] = field(default_factory=dict)
    parameters: dict[str, str] = field(default_factory=dict)
    # False where it may be a rival, a step or an overhead.
    sure: bool = True

    @property
    def main(self) -> Source:
        for name in CENTRES:
            if name in self.sources:
                return self.sources[name]
        return next(iter(self.sources.values()))


@dataclass
class Layout:
    table: Table
    values: Values
    tool: Tool = field(default_factory=Tool)
    roles: dict[str, str] = field(default_factory=dict)
    series: list[Series] = field(default_factory=list)
    # The columns whose roles a rule or a tool gave.
    stated: set[str] = field(default_factory=set)
    # The series that a column such as `triton_correct` is about.
    owners: dict[str, str] = field(default_factory=dict)

    @property
    def wide(self) -> bool:
        """Whether titles name all the implementations, and rows none."""
        return bool(self.series) and all("implementation" in one.fields for one in self.series)

    def is_beside(self, series: Series) -> bool:
        """Whether it is a rival's figure in rows that are about other implementations."""
        return "implementation" in series.fields and not self.wide

    def having(self, *roles: str) -> list[str]:
        return [column for column in self.table.columns if self.roles.get(column) in roles]

    def open_parameters(self) -> list[str]:
        """Those that are parameters only for want of anything better."""
        return [column for column in self.having(PARAMETER) if column not in self.stated]

    def work_columns(self) -> list[str]:
        """Those that keep runs out of each other's cohorts."""
        settings = ("kernel", "suite", "hardware", "host", "software", "timer", "parameters")
        return self.having(PARAMETER, *settings)

    def occasion_columns(self) -> list[str]:
        """Those that tell one measurement of the same work from the next."""
        return self.having("sitting", "revision", "observed_at", "committed_at")

    def titles(self, *columns: str) -> str:
        """For a message."""
        return listed([quoted(self.table.title(column)) for column in columns])

    def described(self) -> list[str]:
        """Each column's title, and its role in words."""
        roles = dict(self.roles)
        for series in self.series:
            facts = [f"{name} {value}" for name, value in series.parameters.items()]
            owner = ", ".join([*series.fields.values(), *facts])
            for statistic, (column, measured) in series.sources.items():
                roles[column] = _figure_name(statistic, measured) + (owner and f" of {owner}")
                roles[column] += "" if series.sure else ", unranked"
        return [f"{self.table.title(column)}: {roles[column]}" for column in self.table.columns]


def _figure_name(statistic: str, measured: Quantity | None) -> str:
    if not measured:
        return f"{'figure' if statistic == 'time' else statistic} with no unit"
    if measured.unit == "ns":
        spellings = {factor: unit for unit, factor in NANOSECONDS_PER.items()}
        return f"{statistic}_{spellings[measured.factor]}"
    return measured.unit if statistic == "time" else f"{statistic} {measured.unit}"
