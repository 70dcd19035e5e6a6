"""A Hugo site with the same kernels and rows, as plain tables."""

import json
from itertools import groupby
from pathlib import Path

from benchmarks.synthetic import timings

COMMAND = ["hugo", "--quiet", "--destination", "_site"]

_CONFIG = 'baseURL = "/"\ndisableKinds = ["taxonomy", "term", "RSS", "sitemap"]\n'
_PAGE = """<!doctype html><title>{{ .Title }}</title><h1>{{ .Title }}</h1><table>
{{ range .Params.rows }}<tr><td>{{ .host }}</td><td>{{ .mode }}</td><td>{{ .mean }}</td>
<td>{{ .std }}</td><td>{{ .min }}</td><td>{{ .max }}</td></tr>{{ end }}</table>"""
_LIST = """<!doctype html><title>Kernels</title>
{{ range .Site.RegularPages }}<a href="{{ .RelPermalink }}">{{ .Title }}</a>{{ end }}"""


def project(folder: Path, kernels: int) -> Path:
    files = {
        "config.toml": _CONFIG,
        "layouts/_default/single.html": _PAGE,
        "layouts/index.html": _LIST,
    }
    for kernel, group in groupby(timings(kernels), lambda timing: timing.kernel):
        front_matter = {"title": kernel, "rows": [timing._asdict() for timing in group]}
        files[f"content/{kernel}.md"] = json.dumps(front_matter) + "\n"
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder
