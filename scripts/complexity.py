"""Refuses a function with too many ways through it, by radon's measure."""

import sys
from collections.abc import Iterator
from pathlib import Path

from radon.complexity import cc_visit
from radon.visitors import Function

MOST = 20
_FOLDERS = ("site_builder", "benchmarks", "examples", "scripts")
# Take one off this list when you rework it, and add none.
_EXCEPTIONS = {
    "site_builder/pages/lead_rows.py:lead_row",
}


def _too_complex() -> Iterator[tuple[str, int]]:
    for path in sorted(path for folder in _FOLDERS for path in Path(folder).rglob("*.py")):
        blocks = cc_visit(path.read_text("utf-8"))
        functions = [block for block in blocks if isinstance(block, Function)]
        for function in functions:
            functions += function.closures
            if function.complexity > MOST:
                yield f"{path.as_posix()}:{function.fullname}", function.complexity


def main() -> int:
    found = dict(_too_complex())
    for name in sorted(found.keys() - _EXCEPTIONS):
        print(f"{name} has a complexity of {found[name]}, over the limit of {MOST}. Split it.")
    for name in sorted(_EXCEPTIONS - found.keys()):
        print(f"{name} is no longer over the limit. Take it off the list in {__file__}.")
    return found.keys() != _EXCEPTIONS


if __name__ == "__main__":
    sys.exit(main())
