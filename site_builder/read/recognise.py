"""Decodes one file, recognises its format, and runs that format's reader."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from site_builder.config import Rule
from site_builder.diagnostics import InputError, errors, refusal
from site_builder.model import Runs
from site_builder.read.cleaning import changed_names
from site_builder.read.decode import (
    JSON_SUFFIXES,
    MARKDOWN_SUFFIX,
    PARQUET_SUFFIX,
    TABLE_SUFFIXES,
    YAML_SUFFIXES,
    Document,
    Records,
    Table,
    decode,
)
from site_builder.read.decode.measurements import without_colours
from site_builder.read.decode.table import HeaderTest
from site_builder.read.decode.text import FALLBACK_ENCODING, Lines, data_suffix, open_lines
from site_builder.read.format import OR_IGNORE, TableFormat
from site_builder.read.input_file import InputFile
from site_builder.read.reading import WHOLE_FILE, FileResult, Reading
from site_builder.read.registry import RECORD_FORMATS, TABLE_FORMATS
from site_builder.read.tables.home_made import read_table, read_text
from site_builder.read.tables.printed import ruled_tables
from site_builder.read.tables.shaping import is_misread
from site_builder.read.tables.sheets import Sheet
from site_builder.units import listed, shortened
from site_builder.validation import quoted

_DATA_SUFFIXES = (*JSON_SUFFIXES, *TABLE_SUFFIXES, *YAML_SUFFIXES, PARQUET_SUFFIX)
_BINARY_SUFFIXES = (".xlsx", ".xls", ".ods", ".pkl", ".sqlite", ".ncu-rep", ".zip")
_OR_IGNORE = "If it holds no results, add it to `ignore` in site.toml."


def read_file(reading: Reading) -> FileResult:
    with reading.item(WHOLE_FILE):
        try:
            _decode_and_read(reading)
        except InputError:
            # A file that cannot be read to its end must not be published in part.
            reading.result.runs = Runs()
            raise
    result = reading.result
    # No rule describes a host that is given by its digest, or that another site published.
    if any(
        run.measurement
        and not (run.host.hardware.known or run.host.digest)
        and run.origin.format == result.format
        for run in result.runs.likes
    ):
        reading.report(
            "info",
            "the hardware is not recorded, and pages will say so",
            "To name it, add this rule to site.toml:",
            hardware="your device",
        )
    if changed := changed_names(result.runs):
        shown = listed([f'"{shortened(name, 80)}"' for name in changed], 3)
        message = f"names that held a path, a secret or a control character became {shown}"
        reading.report("info", message, "To choose what is shown, rename them in the file.")
    result.diagnostics.sort(key=lambda diagnostic: diagnostic.line or 0)
    return result


@contextmanager
def decoded(file: InputFile, rule: Rule) -> Iterator[tuple[Document | None, Lines]]:
    """All that readers see of a file. `add` finds the rows in it, and what is private."""
    with _by_its_form(file, rule) as (document, lines):
        if (document is None or isinstance(document, list)) and _speaks_of_text(rule):
            own = dict(enumerate(document or [], 1))
            document = list(ruled_tables(_text_of(file), rule, own).values()) or document
        yield document, lines


@contextmanager
def _by_its_form(file: InputFile, rule: Rule) -> Iterator[tuple[Document | None, Lines]]:
    """None for text of which only a rule can make a table."""
    suffix = data_suffix(file.name)
    if (rule.lines or rule.header) and suffix != PARQUET_SUFFIX:
        with open_lines(file.path) as lines:
            yield None, lines
        return
    promised = _is_promised(file, rule)
    formats, header_tests = _tables_to_try(rule.format, promised, suffix in JSON_SUFFIXES)
    with decode(file.path, header_tests) as (document, lines):
        printed = isinstance(document, Table) and _is_printed(document, formats, suffix, rule)
        yield None if printed else document, lines


def _speaks_of_text(rule: Rule) -> bool:
    return bool(rule.lines or rule.header or rule.table)


def _text_of(file: InputFile) -> str:
    with open_lines(file.path) as lines:
        return without_colours(lines.rest())


def _is_promised(file: InputFile, rule: Rule) -> bool:
    suffix = data_suffix(file.name)
    # A rule for a whole folder says nothing of the notes that lie in it.
    notes = suffix == MARKDOWN_SUFFIX and not any(g.lower().endswith(suffix) for g in rule.globs)
    claimed = not notes and bool(
        rule.format or rule.lines or rule.header or suffix == MARKDOWN_SUFFIX
    )
    return file.explicit or suffix in _DATA_SUFFIXES or claimed


def _decode_and_read(reading: Reading) -> None:
    file, rule = reading.file, reading.rule
    suffix = data_suffix(file.name)
    if suffix in _BINARY_SUFFIXES:
        raise refusal(f"{suffix} files cannot be read", f"Export it as CSV or JSON. {_OR_IGNORE}")
    promised = _is_promised(file, rule)
    formats, _ = _tables_to_try(rule.format, promised, suffix in JSON_SUFFIXES)
    with _by_its_form(file, rule) as (document, lines):
        if document is None or isinstance(document, list):
            if _read_as_text(reading, document or [], promised=promised):
                _report_encoding(lines, reading)
            return
        try:
            _read_document(document, formats, reading)
        finally:
            for fault in document.faults:
                reading.record(fault)
        reading.pass_over("lines of titles, logs or comments", lines.passed_over)
        _report_encoding(lines, reading)
    result = reading.result
    waits = isinstance(result.sheet, Sheet) and not result.sheet.read
    found = result.runs or result.definitions or result.passed_over
    if not (found or waits or errors(result.diagnostics)):
        reading.report("notice", "holds no runs", f"Check that the benchmark ran. {_OR_IGNORE}")


def _is_printed(table: Table, formats: list[TableFormat], suffix: str, rule: Rule) -> bool:
    """Two lines of a log can pass for a header and a row. A tool's own header is never doubted."""
    names, first_row = list(table.columns), table.first_row
    signed = (f for f in formats if f.name != "rows" and not f.guessed)
    if not table.delimiter or any(f.recognises(names, first_row) for f in signed):
        return False
    ruled = not rule.table and bool(rule.unit or rule.columns or rule.parameters or rule.format)
    return is_misread(table, promised=suffix in TABLE_SUFFIXES, ruled=ruled)


def _read_as_text(reading: Reading, tables: list[Table], *, promised: bool) -> bool:
    if not (promised or tables or _speaks_of_text(reading.rule)):
        return False
    found = read_text(_text_of(reading.file), tables, reading, promised=promised)
    if promised and not found:
        cause = "no JSON, no table and no line with a time or a rate is in it"
        cause = "none of its tables holds a time or a rate" if tables else cause
        raise refusal("is empty" if reading.file.size == 0 else cause, OR_IGNORE)
    return found


def _report_encoding(lines: Lines, reading: Reading) -> None:
    if lines.encoding == FALLBACK_ENCODING:
        message = "is not UTF-8, and was read as Windows-1252"
        reading.report("info", message, "If names look wrong, save it as UTF-8.")


@cache
def _tables_to_try(
    wanted: str | None, promised: bool, named_as_json: bool
) -> tuple[list[TableFormat], list[HeaderTest]]:
    """Every line is tried for a format with a signature before any is guessed at."""
    tables = [
        candidate
        for candidate in TABLE_FORMATS
        if wanted in (None, candidate.name) and (promised or not candidate.guessed)
    ]
    certain = [candidate.recognises for candidate in tables if not candidate.guessed]
    # A format with no test of its own is found by the tests of plain rows, the surest first.
    guesses = [c.recognises for c in tables if c.guessed and c.name == (wanted or "rows")]
    guesses = [] if named_as_json else guesses
    return tables, [lambda names, row: any(test(names, row) for test in certain), *guesses]


def _read_document(document: Records | Table, tables: list[TableFormat], reading: Reading) -> None:
    wanted = reading.rule.format
    if isinstance(document, Table):
        names, first_row = list(document.columns), document.first_row
        fitting = (
            f for f in tables if f.recognises(names, first_row) and (wanted or f.fits(document))
        )
        if not (found := next(fitting, None)):
            read_table(document, reading)
            return
        if document.repeated and not found.repeats_names:
            message = f"two columns are named {quoted(document.title(document.repeated[0]))}"
            raise refusal(message, "Rename or remove one.", line=document.header.line)
        reading.begin(found.name)
        found.read(document, reading)
        return
    for candidate in RECORD_FORMATS:
        if candidate.name == wanted or (
            not wanted and any(map(candidate.recognises, document.head))
        ):
            reading.begin(candidate.name)
            candidate.read(document, reading)
            return
    if wanted and (document.head or not document.faults):
        raise refusal(f"is not a {wanted} table, as its rule says", "Correct the rule's `format`.")
    if not document.faults:
        message = "is not in a format that site-build recognises: it holds no records"
        raise refusal(message, OR_IGNORE, line=1)
