"""The command line. It imports a command only to run it, so that --help answers at once."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from difflib import get_close_matches

from site_builder.cli.parser import COMMANDS, parse


def program() -> int:
    """`main`, in a process that ends with it."""
    # We never multiply matrices, and NumPy's threads take time and memory to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Runs form no cycles, and looking for some would triple the cost of loading.
    gc.disable()
    status = main(sys.argv[1:])
    # Or Python would look for them once more on its way out.
    gc.freeze()
    return status


def main(arguments: Sequence[str]) -> int:
    words = list(arguments)
    if not words or words[0] not in (*COMMANDS, "-h", "--help", "--version"):
        if words and (meant := _command_meant(words[0])):
            print(
                f"site-build: no command or path {words[0]!r}. Did you mean `site-build {meant}`?",
                file=sys.stderr,
            )
            return 2
        words.insert(0, "build")
    options = parse(words)
    for stream in (sys.stdout, sys.stderr):
        # Reports are UTF-8 wherever they are sent; a terminal keeps its own encoding.
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        from site_builder.commands import run

        return run(options)
    except KeyboardInterrupt:
        return 130


def _command_meant(word: str) -> str | None:
    if not word.isalpha() or os.path.lexists(word):
        return None
    return next(iter(get_close_matches(word.lower(), COMMANDS, cutoff=0.7)), None)
