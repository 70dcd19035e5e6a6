"""Plain rows, our own format, and any table that people make, whatever holds it."""

from site_builder.diagnostics import refusal
from site_builder.read.decode import Records
from site_builder.read.decode.json_tables import json_tables
from site_builder.read.format import OR_IGNORE, RecordFormat, TableFormat
from site_builder.read.formats.rows.records import are_plain, read_records
from site_builder.read.reading import Reading
from site_builder.read.tables.home_made import (
    has_figures,
    names_a_unit,
    names_fields,
    read_one_of,
    read_table,
)
from site_builder.units import listed
from site_builder.validation import quoted


def _read_json(records: Records, reading: Reading) -> None:
    rule = reading.rule
    if not records.head or (are_plain(records.head) and not (rule.table or rule.columns)):
        read_records(records, reading)
    elif not read_one_of(json_tables(records), reading):
        keys = listed([quoted(key) for key in list(records.head[0])[:50]], 6)
        message = f"is not in a format that site-build recognises: its keys are {keys}"
        raise refusal(message, OR_IGNORE, line=1)


RECORDS = RecordFormat("rows", lambda _: True, _read_json)
TABLES = (
    TableFormat("rows", names_fields, read_table, repeats_names=True),
    TableFormat("rows", names_a_unit, read_table, guessed=True, repeats_names=True),
    TableFormat("rows", has_figures, read_table, guessed=True, repeats_names=True),
)
