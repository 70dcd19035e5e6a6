"""A file's tables, and the files that one rule must serve together."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, repeat
from typing import Any, NamedTuple

from site_builder.config import Rule
from site_builder.read.decode import Table
from site_builder.read.input_file import InputFile
from site_builder.read.tables.layout import Layout, Tool
from site_builder.read.tables.printed import ruled_tables
from site_builder.read.tables.repeats import with_occurrences
from site_builder.read.tables.roles import lay_out
from site_builder.read.tables.shaping import chosen_table, measure_above, measure_in

Keys = Mapping[str, Any]
# The `path` that takes each of these from a file's name.
BY_FILE = {name: rf"(?P<{name}>[^/.]+)[^/]*$" for name in ("implementation", "kernel")}


class Sheet(NamedTuple):
    file: InputFile
    rule: Rule
    # Those that may hold its results, by their place in the file.
    tables: Mapping[int, Table]
    tool: Tool
    # False while a question stops it from being read.
    read: bool = False
    # Its tables of bare whole numbers, which are read only if a rule chooses them.
    others: Mapping[int, Table] = {}
    # The start of a file from whose text a rule could make a table.
    text: str = ""
    lines_in_tables: frozenset[int] = frozenset()
    # What that text looks like, if there is no header to go by.
    shape: object = None

    @property
    def kind(self) -> object:
        """Equal for files that raise the same questions."""
        rule = self.rule
        headers = {frozenset(table.columns.values()) for table in self.tables.values()}
        stated = (
            rule.table,
            rule.lines,
            rule.unit,
            rule.decimal,
            rule.parameters,
            rule.columns,
            rule.statuses,
            rule.pattern,
        )
        named = bool(rule.kernel), bool(rule.implementation), bool(rule.hardware)
        measures = frozenset(map(measure_above, self.tables.values()))
        header = frozenset(headers), self.shape, measures, measure_in(self.file.stem)
        return header, repr(stated), named, self.tool.format, self.read


def merged(keys: Keys, more: Keys) -> dict[str, Any]:
    """`columns` and `statuses` add up, and anything else is replaced."""
    tables = {k: {**keys.get(k, {}), **v} for k, v in more.items() if isinstance(v, dict)}
    return {**keys, **more, **tables}


@dataclass(frozen=True)
class Case:
    """Files of one kind, as they would be read with the answers given so far."""

    sheets: Sequence[Sheet]
    keys: Keys = field(default_factory=dict)

    def answered(self, keys: Keys) -> "Case":
        return Case(self.sheets, merged(self.keys, keys)) if keys else self

    def whole(self, keys: Keys) -> dict[str, Any]:
        """A later rule's `columns` replace an earlier one's, so those given are repeated."""
        return merged({key: getattr(self.sheets[0].rule, key) for key in keys}, keys)

    def rule_of(self, sheet: Sheet) -> Rule:
        named = {n: sheet.file.stem for n, path in BY_FILE.items() if path == self.keys.get("path")}
        return sheet.rule.model_copy(update=self.whole(self.keys) | named)

    @cached_property
    def rule(self) -> Rule:
        return self.rule_of(self.sheets[0])

    @cached_property
    def parts(self) -> list[tuple[Sheet, Table]]:
        """Each file's table. Empty while it is not known which table holds the results."""
        found = ((sheet, self._table_of(sheet)) for sheet in self.sheets)
        return [(sheet, table) for sheet, table in found if table]

    @property
    def is_read(self) -> bool:
        return self.sheets[0].read and bool(self.parts)

    def _table_of(self, sheet: Sheet) -> Table | None:
        rule = self.rule
        tables = {**sheet.tables, **sheet.others} if rule.table else sheet.tables
        if sheet.text and (printed := ruled_tables(sheet.text, rule, tables)):
            tables = printed
        table = chosen_table(tables, None if rule.lines or rule.header else rule.table)
        return table and with_occurrences(table, rule, sheet.file.stem, sheet.tool)

    @cached_property
    def layout(self) -> Layout:
        """Of all the files' rows together."""
        sheet, table = self.parts[0]
        if tables := [part for _, part in self.parts if len(self.parts) > 1]:
            table = Table.joined(tables)
        return lay_out(table, self.rule, sheet.file.stem, sheet.tool)

    def by_row(self, values: Sequence[Any]) -> Iterator[Any]:
        """Repeats a value for each of the `parts` down that part's rows."""
        sizes = (len(table.lines) for _, table in self.parts)
        return chain.from_iterable(map(repeat, values, sizes))

    def rivals(self) -> list[tuple[object, ...]]:
        """For each row, what names its implementation."""
        if columns := self.layout.having("implementation"):
            return list(self.layout.table.keys(columns))
        return list(self.by_row([(self.rule_of(s).implementation,) for s, _ in self.parts]))

    def sittings(self) -> list[tuple[object, ...]]:
        """For each row, what tells its sitting from others. Rows of one hour are of one sitting."""
        layout = self.layout
        own = [
            [
                cell[:13] if layout.roles[c] == "observed_at" else cell
                for cell in layout.table.cells[c]
            ]
            for c in layout.occasion_columns()
        ]
        noted = [
            (file.sitting and file.sitting.folder, rule.sitting, rule.revision, rule.observed_at)
            for (file, rule, *_), _ in self.parts
        ]
        return list(zip(self.by_row(noted), *own, strict=True))
