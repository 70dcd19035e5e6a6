"""Compares with what a release gave."""

import re

import pytest

from tests.support import tree

# Sentences for people may be reworded.
PROSE = {"message", "remedy", "text", "note", "since", "caveat"}


def positions(columns):
    return {name: position for position, name in enumerate(columns)}


def columns_of(csv_text):
    return positions(csv_text.splitlines()[0].split(","))


def by_column(table):
    """Columns may be added after the last."""
    rows = [dict(zip(table["columns"], row, strict=True)) for row in table["rows"]]
    return table | {"columns": positions(table["columns"]), "rows": rows}


def published(site, unpromised):
    """What any release's site has. `unpromised` matches the files whose names may change."""
    return {
        "urls": dict.fromkeys(n for n in tree(site.folder) if not re.fullmatch(unpromised, n)),
        "csv columns": columns_of((site.folder / "runs.csv").read_text("utf-8")),
        "index": site.index,
        "kernels": site.kernels,
    }


def help_for(project, command):
    """Its text, and the words in it."""
    outcome = project.run(command, "--help")
    assert outcome.status == 0
    return outcome.out, set(re.findall(r"[\w-]+", outcome.out))


def as_far_as(expected, found):
    """`found`, without what has been added since `expected` was written."""
    if isinstance(expected, dict) and isinstance(found, dict):
        reworded = {key: expected[key] for key in PROSE & expected.keys() & found.keys()}
        return {k: as_far_as(v, found[k]) for k, v in expected.items() if k in found} | reworded
    if isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        return list(map(as_far_as, expected, found))
    return pytest.approx(found) if isinstance(found, float) else found
