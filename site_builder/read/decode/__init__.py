"""Turns a file as people really save it into records or a table, whatever its format."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from site_builder.read.decode.delimited import find_table
from site_builder.read.decode.json_records import json_records, starts_json
from site_builder.read.decode.markdown import markdown_table
from site_builder.read.decode.records import Place, Record, Records
from site_builder.read.decode.table import HeaderTest, Row, Table
from site_builder.read.decode.text import Lines, data_suffix, open_lines
from site_builder.read.decode.yaml_records import yaml_records

__all__ = ["Document", "Place", "Record", "Records", "Row", "Table", "decode"]

Document = Records | Table

TABLE_SUFFIXES = (".csv", ".tsv")
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
YAML_SUFFIXES = (".yaml", ".yml")
MARKDOWN_SUFFIX = ".md"
_MOST_LINES_ABOVE_JSON = 1_000


@contextmanager
def decode(
    path: Path | str, header_tests: Sequence[HeaderTest] = ()
) -> Iterator[tuple[Document | None, Lines]]:
    """Yields None for text with no data in it. Records are streamed while this is open."""
    name = os.path.basename(path)  # noqa: PTH119 (a Path for each of 100,000 files is slow)
    with open_lines(path) as lines:
        yield _document(lines, data_suffix(name), header_tests), lines


def _document(lines: Lines, suffix: str, header_tests: Sequence[HeaderTest]) -> Document | None:
    if suffix in YAML_SUFFIXES:
        return Records(yaml_records(lines.rest()), "")
    above: list[str] = []
    for line in lines:
        # A program's log may hold JSON above the table that a .csv file promises.
        if starts_json(line) and (suffix not in TABLE_SUFFIXES or not above):
            titles = [text.strip() for text in above if text.strip()]
            title = titles[0].lstrip("# ") if len(titles) == 1 else ""
            lines.passed_over += len(titles) if not title else 0
            return Records(json_records(line, len(above) + 1, lines), title)
        above.append(line)
        if len(above) > _MOST_LINES_ABOVE_JSON:
            break
    text = "".join(chain(above, [lines.rest()]))
    if text.startswith("apiVersion:") or "\napiVersion:" in text:
        return Records(yaml_records(text), "")
    if suffix == MARKDOWN_SUFFIX and (table := markdown_table(text, header_tests)):
        return table
    table = next(filter(None, (find_table(text, test) for test in header_tests)), None)
    lines.passed_over += table.lines_passed_over if table else 0
    return table
