"""The two things we need from the operating system: a lock, and an atomic swap of folders."""

import ctypes
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import gettempdir

from filelock import FileLock, Timeout

from site_builder.identity import fingerprint

_AT_FDCWD = -100
# Linux's RENAME_EXCHANGE and macOS's RENAME_SWAP.
_EXCHANGE = 2


@contextmanager
def locked(target: Path, waiting: Callable[[], object]) -> Iterator[None]:
    """Waits for any other build of `target`. The system frees the lock however its holder dies."""
    # A killed build leaves the lock's file behind, so it is kept out of the publisher's folders.
    path = Path(gettempdir(), f"site-build-{fingerprint(str(target))}.lock")
    lock = FileLock(path)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        waiting()
        lock.acquire()
    try:
        yield
    finally:
        # While it is held: one that waits on this file finds it unlinked, and opens the next.
        # Windows refuses, and there filelock removes the file itself.
        with suppress(OSError):
            path.unlink()
        lock.release()


def exchange(first: Path, second: Path) -> bool:
    """Swaps two folders in one step. False where the system or file system cannot."""
    if sys.platform == "win32":
        return False
    library = ctypes.CDLL(None)
    left, right = os.fsencode(first), os.fsencode(second)
    if hasattr(library, "renameat2"):
        return bool(library.renameat2(_AT_FDCWD, left, _AT_FDCWD, right, _EXCHANGE) == 0)
    return hasattr(library, "renamex_np") and library.renamex_np(left, right, _EXCHANGE) == 0
