"""Refuses a function with too many ways through it, by radon's measure."""

import sys
from collections.abc import Iterator
from pathlib import Path

from radon.complexity import cc_visit
from radon.visitors import Function

MOST = 20
_FOLDERS = ("site_builder", "benchmarks", "examples", "scripts")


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
    for name, complexity in sorted(found.items()):
        print(f"{name} has a complexity of {complexity}, over the limit of {MOST}. Split it.")
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
