"""Writes a file of the user's in one step, so that a failure leaves it as it was."""

import os
import shutil
from pathlib import Path


def save(path: Path, content: bytes) -> None:
    file = path.resolve()
    draft = file.with_name(f".{file.name}.{os.getpid()}")
    try:
        with draft.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if file.exists():
            shutil.copymode(file, draft)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
