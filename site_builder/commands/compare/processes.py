"""Runs other programs so that neither they nor their children outlive us."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple, NoReturn

_STOPS = [stop for stop in signal.Signals if stop.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_SECONDS_TO_END = 2
_BYTES_SHOWN, _LINES_SHOWN = 8_000, 40
# A git hook sets these, and they would lead git from a copy back to the user's own checkout.
_OF_A_HOOK = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


class Ended(NamedTuple):
    status: int
    last_lines: list[str]

    @property
    def output(self) -> str:
        """For a diagnostic. The bar keeps a line from being a GitHub workflow command."""
        if not self.last_lines:
            return "It printed nothing."
        return "\n".join(["Its output ended:", *(f"| {line}" for line in self.last_lines)])


def run_in(folder: Path, command: str | Sequence[str | Path]) -> Ended:
    """A string is for the shell."""
    with TemporaryFile() as log:
        with ExitStack() as running:
            # Stopped half-way through starting it, we would have no process to end.
            with _stops_put_off():
                process = subprocess.Popen(
                    command,
                    shell=isinstance(command, str),
                    cwd=folder,
                    env={name: own for name, own in os.environ.items() if name not in _OF_A_HOOK},
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                )
                running.callback(_end_with_its_children, process)
            status = process.wait()
        log.seek(max(log.seek(0, os.SEEK_END) - _BYTES_SHOWN, 0))
        lines = log.read().decode(errors="replace").expandtabs().splitlines()
    return Ended(status, lines[-_LINES_SHOWN:])


def _end_with_its_children(process: subprocess.Popen[bytes]) -> None:
    """One that stayed would disturb the next sitting, or write to a folder that we remove."""
    if sys.platform == "win32":
        process.kill()
        return
    for stop in (signal.SIGTERM, signal.SIGKILL):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, stop)
        with suppress(subprocess.TimeoutExpired):
            process.wait(_SECONDS_TO_END)


def _handlers() -> dict[signal.Signals, Any]:
    """`nohup` and the like ignore a signal on purpose, so that one is left alone."""
    return {stop: own for stop in _STOPS if (own := signal.getsignal(stop)) != signal.SIG_IGN}


@contextmanager
def _stops_put_off() -> Iterator[None]:
    handlers, received = _handlers(), []
    for stop in handlers:
        signal.signal(stop, lambda number, _: received.append(number))
    try:
        yield
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)
        for number in received:
            signal.raise_signal(number)


@contextmanager
def cleaning_up() -> Iterator[ExitStack]:
    """A stack that a signal unwinds too, and whose unwinding no signal cuts short."""
    handlers = _handlers()

    def ignore_signals() -> None:
        for stop in handlers:
            signal.signal(stop, signal.SIG_IGN)

    def leave(number: int, _: object) -> NoReturn:
        ignore_signals()
        sys.exit(128 + number)

    with ExitStack() as stack:
        for stop, handler in handlers.items():
            stack.callback(signal.signal, stop, handler)
            signal.signal(stop, leave)
        try:
            yield stack
        finally:
            ignore_signals()
