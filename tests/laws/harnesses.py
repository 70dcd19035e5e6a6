"""The containers that a harness may write its rows in, each with room for other text."""

import base64
import csv
import gzip
import html
import io
import json
import re
import zlib
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pyarrow as pa
from hypothesis import settings
from pyarrow import parquet

from tests.read.examples import zstd

_PRINTED = ("kernel", "implementation", "n", "status", "error", "time_us")
_LINES = r"""kernel = "scan"
lines = [
    '^Size (?P<n>\d+)',
    '^(?P<implementation>.+) \| (?P<status>\w+) \| (?P<error>.*)\n  took (?P<time_us>[\d.]+) us',
]"""


def share_of_examples(divisor):
    """Each example runs several commands, so a law takes a part of what the profile allows."""
    return settings(max_examples=settings().max_examples // divisor)


def _titles(rows):
    return list({title: None for row in rows for title in row})


def _said(notes, form):
    return "".join(form.format(name, text) for name, text in notes.items())


def _csv(rows, notes, delimiter=",", header=True):
    stream = io.StringIO()
    writer = csv.DictWriter(stream, _titles(rows), delimiter=delimiter, lineterminator="\r\n")
    if header:
        writer.writeheader()
    writer.writerows(rows)
    return _said(notes, "# {}={}\n") + stream.getvalue()


def _plain(row):
    """As our own format has it, with all that is not a field among the parameters."""
    fields = ("kernel", "implementation", "time_us", "status", "error")
    own = {key: value for key, value in row.items() if key in fields}
    return own | {"parameters": {key: value for key, value in row.items() if key not in fields}}


def _json_lines(rows, notes):
    lines = [json.dumps(_plain(row)) + "\n" for row in rows]
    return lines[0] + _said(notes, "# {}={}\n") + "".join(lines[1:])


def _json_list(rows, notes):
    return _said(notes, "{}={}\n") + json.dumps(list(map(_plain, rows)), indent=2)


def _home_made(rows, notes):
    return json.dumps({"job": notes, "results": rows})


def _keyed(rows, notes):
    """A list for each rival, under its name."""
    groups = {}
    for row in rows:
        rest = {key: value for key, value in row.items() if key != "implementation"}
        groups.setdefault(row["implementation"], []).append(rest)
    return json.dumps(notes | {"results": groups}, indent=1)


def _side_by_side(rows, notes):
    return json.dumps(notes | {title: [row.get(title) for row in rows] for title in _titles(rows)})


def _yaml(rows, notes):
    items = (
        "  - " + "    ".join(f"{json.dumps(k)}: {json.dumps(v)}\n" for k, v in row.items())
        for row in rows
    )
    return _said(notes, "# {}={}\n") + "results:\n" + "".join(items)


def _grid(rows):
    titles = _titles(rows)
    return [titles, *([str(row.get(title, "")) for title in titles] for row in rows)]


def _markdown(rows, notes):
    """Padded as `tabulate` pads, so that a wider cell moves every line."""
    grid = _grid(rows)
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    grid.insert(1, ["-" * width for width in widths])
    lines = ("| " + " | ".join(map(str.ljust, line, widths)) + " |\n" for line in grid)
    return "# Results\n\n" + "".join(lines) + _said(notes, "\nIt ran with {}={} set.\n")


def _html(rows, notes):
    """With a line for each cell."""
    cells = ("".join(f"  <td>{html.escape(cell)}</td>\n" for cell in line) for line in _grid(rows))
    body = "".join(f" <tr>\n{line} </tr>\n" for line in cells)
    return _said(notes, "<!-- {}={} -->\n") + f"<table>\n{body}</table>\n"


def _log(rows, notes):
    """A size is printed only when it changes, and a result takes two lines."""
    text, size = _said(notes, "[info] {}={}\n"), None
    for row in rows:
        text += f"Size {row['n']}\n" * (row["n"] != size)
        more = {title: cell for title, cell in row.items() if title not in _PRINTED}
        text += f"\x1b[1m{row['implementation']}\x1b[0m | {row.get('status', 'passed')} | "
        text += f"{row.get('error', '')}\n  took {row['time_us']} us\n" + _said(more, "  {}={}\n")
        size = row["n"]
    return text


def _parquet(rows, notes):
    table = pa.table({title: [row.get(title) for row in rows] for title in _titles(rows)})
    stream = io.BytesIO()
    parquet.write_table(table.replace_schema_metadata(notes), stream)
    return stream.getvalue()


class Container(NamedTuple):
    suffix: str
    # Given the rows, and notes by name to put around them.
    write: Callable
    rule: str = ""

    def content(self, rows, notes):
        written = self.write(rows, notes)
        data = written.encode() if isinstance(written, str) else written
        packer = {"gz": gzip, "zst": zstd}.get(self.suffix.rpartition(".")[2])
        return packer.compress(data) if packer else data

    def settings(self, titles):
        rule = self.rule.replace("TITLES", json.dumps(list(titles)))
        return f'[[source]]\nmatch = "*{self.suffix}"\nhardware = "NVIDIA L4"\n{rule}\n'


CONTAINERS = {
    "CSV": Container(".csv", _csv),
    "TSV, gzip": Container(".tsv.gz", partial(_csv, delimiter="\t")),
    "JSON": Container(".json", _json_list),
    "JSON Lines": Container(".jsonl", _json_lines),
    "JSON Lines, zstd": Container(".jsonl.zst", _json_lines),
    "home-made JSON": Container(".json", _home_made),
    "keyed JSON": Container(".json", _keyed, 'columns = { key = "implementation" }'),
    "JSON columns": Container(".json", _side_by_side),
    "YAML": Container(".yaml", _yaml),
    "Markdown": Container(".md", _markdown),
    "HTML in Markdown": Container(".md", _html),
    "no header": Container(".csv", partial(_csv, header=False), "header = TITLES"),
    "printed log": Container(".log", _log, _LINES),
    "Parquet": Container(".parquet", _parquet),
}


def _packed_within(data):
    """Scripts hold deflated data as base64, and an index of shards may hold a shard in turn."""
    texts = re.findall(rb'(?:receiveData\(|"packed":)"([\w+/=]+)"', data)
    contents = [zlib.decompress(base64.b64decode(text)) for text in texts]
    return b"".join(content + _packed_within(content) for content in contents)


def decoded_bytes(path):
    """All that anyone could get out of a file."""
    data = path.read_bytes()
    if path.suffix == ".parquet":
        file = parquet.ParquetFile(io.BytesIO(data))
        return data + repr((file.read().to_pylist(), file.schema_arrow.metadata)).encode()
    if path.suffix == ".js":
        return data + _packed_within(data)
    unpacker = {".gz": gzip, ".zst": zstd}.get(path.suffix)
    return unpacker.decompress(data) if unpacker else data
