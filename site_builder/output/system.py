"""The two things we need from the operating system: a lock, and an atomic swap of folders."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_AT_FDCWD = -100
# Linux's RENAME_EXCHANGE and macOS's RENAME_SWAP.
_EXCHANGE = 2


@contextmanager
def locked(target: Path) -> Iterator[None]:
    """Waits for any other build. The system frees the lock however its holder dies."""
    if sys.platform == "win32":
        from filelock import FileLock

        with FileLock(target.with_name(f".{target.name}.site-build-lock")):
            yield
    else:
        import fcntl

        # The folder around the output is locked, which leaves no lock file behind.
        descriptor = os.open(target.parent, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            # Explicitly, because forked workers hold the descriptor too.
            fcntl.flock(descriptor, fcntl.LOCK_UN)
            os.close(descriptor)


def exchange(first: Path, second: Path) -> bool:
    """Swaps two folders in one step. False where the system or file system cannot."""
    if sys.platform == "win32":
        return False
    library = ctypes.CDLL(None)
    left, right = os.fsencode(first), os.fsencode(second)
    if hasattr(library, "renameat2"):
        return bool(library.renameat2(_AT_FDCWD, left, _AT_FDCWD, right, _EXCHANGE) == 0)
    return hasattr(library, "renamex_np") and library.renamex_np(left, right, _EXCHANGE) == 0
