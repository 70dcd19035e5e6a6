"""Every setting and rule. Their docstrings go into the published schema."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from site_builder.config.decision import Decision
from site_builder.config.globs import name_matches
from site_builder.config.values import (
    Address,
    LinePattern,
    Moment,
    NamePattern,
    NumberType,
    PathPattern,
    Positive,
    Repository,
    Strict,
    Text,
    Work,
)

# What a printed rule holds where only the publisher can say. It does not build until they do.
ASK = "?"


class CreditTable(Strict):
    text: Text
    url: Text | None = None
    license: Text | None = None


class PeaksTable(Strict):
    bandwidth_gbs: Positive | None = None
    """Memory bandwidth, in GB/s."""
    tflops: dict[NumberType, Positive] = {}
    """Dense compute by number type, such as { bf16 = 989 }."""


class BadgeTable(Strict):
    """Without `kernel`, the standings across all the kernels that the rest selects."""

    name: Text | None = None
    """For the files' address. By default, the other values joined."""
    kernel: Text | None = None
    suite: Text | None = None
    hardware: Text | None = None
    host: Text | None = None
    workload: Text | None = None
    """Its label, or some of the label's parts, such as "n=4096"."""


class Rule(Strict):
    """What the matching files leave unsaid. A value in a file wins over a rule's."""

    model_config = ConfigDict(
        json_schema_extra={"anyOf": [{"required": ["match"]}, {"required": ["path"]}]}
    )

    match: Text | list[Text] = "*"
    """A glob or several, matched against the end of a file's path. Required without `path`."""
    path: PathPattern | None = None
    """A regular expression whose named groups take settings from folder and file names."""
    format: Text | None = None
    """Read the files as this format."""
    kernel: Text | None = None
    suite: Text | None = None
    """Kernels of different suites stay apart, even when they share a name."""
    implementation: Text | None = None
    baseline: Text | None = None
    """The implementation that speed-ups are measured against."""
    host: Text | None = None
    hardware: Text | None = None
    software: dict[str, Text] = {}
    revision: Text | None = None
    """The commit or version that was measured."""
    committed_at: Moment | None = None
    observed_at: Moment | None = None
    branch: Text | None = None
    tag: Text | None = None
    """Another name of the revision, such as v1.2."""
    sitting: Text | None = None
    """A label shared by the files of one execution of the harness."""
    command: Text | None = None
    """What was run. {kernel}, {implementation}, {revision} and parameters' names are filled in."""
    source_file: Text | None = None
    """The implementation's file, such as "kernels/{implementation}.cu". Its text is published."""
    timer: Text | None = None
    workload: Text | dict[str, bool | int | float | Text] | None = None
    """A label, or the parameters of every run whose file does not give them."""
    table: Text | int | list[int] | None = None
    """Which table to read: a Markdown heading, a path in JSON, or its place in the file."""
    lines: list[LinePattern] = []
    """Regular expressions whose named groups are columns. Each match of the last is a row."""
    header: list[Text] = []
    """The titles of the columns, for a file that has none."""
    unit: Text | None = None
    """The unit of bare numbers, such as us, ms, GB/s or TFLOPS."""
    parameters: list[Text] | None = None
    """The columns of a table that describe the workload."""
    columns: dict[str, Text] = {}
    """A table's columns and their roles: a plain-row field, "parameter", "ignore" and others."""
    statuses: dict[str, Text] = {}
    """A table's own words for how a run ended, and the status that each means."""
    pattern: NamePattern | None = None
    """Splits benchmark names into the groups kernel, implementation and parameters."""
    level: Annotated[int, Field(ge=0)] | None = None
    """The KernelBench level of an eval_results.json."""
    precision: Text | None = None
    """The number type that KernelBench ran in, such as fp32 or bf16."""
    flops: Work | None = None
    """Floating-point operations in one call: a number, or arithmetic over the parameters."""
    bytes: Work | None = None
    """Bytes moved in one call: a number, or arithmetic over the parameters."""
    tolerance: Annotated[float, Field(ge=0, le=1e18)] | None = None
    """A run whose max_error is above this fails."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark, where a table does not show it."""
    dates: Literal["day-first", "month-first"] | None = None
    """The order of dates such as 01/02/2026."""
    credit: Text | CreditTable | None = None
    example: bool = False
    """The figures are made up, and pages say so."""

    @model_validator(mode="after")
    def _says_which_files(self) -> Self:
        if not self.model_fields_set & {"match", "path"}:
            raise ValueError("should have `match` or `path`, to say which files it is for")
        if self.lines and self.header:
            raise ValueError("should have `lines` or `header`, since each names the columns")
        defaults = self.workload if isinstance(self.workload, dict) else {}
        tables = (*self.columns.values(), *self.statuses.values(), *defaults.values())
        if ASK in (self.unit, *self.header, *tables):
            raise ValueError(f"should have an answer in place of each {ASK}")
        return self

    @property
    def globs(self) -> list[str]:
        return [self.match] if isinstance(self.match, str) else self.match


class Config(Strict):
    """The settings of a site-build site."""

    title: Text = "Kernel benchmarks"
    base_url: Address | None = None
    """The site's public address, for canonical links, the sitemap and the 404 page."""
    baseline: list[Text] = []
    """Implementations (globs) to measure speed-ups against; the first match in a cohort wins."""
    ignore: list[Text] = []
    """Globs of files and folders to pass over."""
    hosts: dict[str, Text] = {}
    """Host aliases: label found = label to use."""
    hardware: dict[str, Text] = {}
    """Hardware aliases: name found = name to use."""
    kernels: dict[str, Text] = {}
    """Kernel aliases: name found = name to use."""
    implementations: dict[str, Text] = {}
    """Implementation aliases: name found = name to use."""
    branch: Text | None = None
    """The branch that timelines follow. By default main or master, or else the commonest."""
    repository: Repository | None = None
    """The address of the code that is measured, for links to its commits and source files."""
    change_threshold: Annotated[float, Field(ge=1, le=1e6)] = 5.0
    """The least change in a timeline that is reported, in percent."""
    history_detail: Annotated[int, Field(ge=1)] | None = None
    """Keep whole runs for each timeline's newest N sittings, and compact points for the rest."""
    workload_detail: Annotated[int, Field(ge=1)] | None = None
    """Keep whole runs for at most N workloads of a kernel on a host, and one row for each other."""
    peaks: dict[str, PeaksTable] = {}
    """A device's peaks by its name, in place of those that site-build knows."""
    badges: list[Text | BadgeTable] = []
    """Kernels, suites, hosts or hardware, by name, that get a badge and a chart for a README."""
    source: list[Rule] = []
    decision: list[Decision] = []

    def alias_key(self, label: str) -> str | None:
        return alias_key(self.hosts, label)


def alias_key(aliases: Mapping[str, str], name: str) -> str | None:
    """The key that is exactly this name, or else the first glob to match it."""
    if name in aliases:
        return name
    globs = (key for key in aliases if {*key} & {*"*?["})
    return next((glob for glob in globs if name_matches(glob, name)), None)


NO_RULE = Rule(match="*")
