"""A result file, and the names it goes by."""

from datetime import datetime
from pathlib import Path

from msgspec import Struct

from site_builder.identity import path_text
from site_builder.model import Facts, Hardware, Revision, hardware_named
from site_builder.read.decode.text import data_stem


class Sitting(Struct, frozen=True, cache_hash=True, gc=False):
    """What `site-build add` noted beside the files of one call."""

    # Absolute, with forward slashes.
    folder: str
    observed_at: datetime
    revision: Revision | None
    host: str | None
    throwaway_host: bool
    hardware: str | None
    software: Facts
    # Each model, and its driver's version.
    gpus: Facts
    cpu: str | None
    files: frozenset[str]
    branch: str
    tags: tuple[str, ...]
    command: str | None

    @property
    def device(self) -> str | None:
        """What the benchmarks ran on, unless there was a choice of GPUs."""
        return (self.gpus[0][0] if len(self.gpus) == 1 else None) if self.gpus else self.cpu

    def software_of(self, hardware: Hardware) -> dict[str, str]:
        for name, driver in self.gpus:
            if hardware_named(name).family == hardware.family:
                return {"driver": driver, **dict(self.software)}
        # pytest-benchmark names the CPU even when it times a GPU.
        if self.gpus and self.cpu and hardware_named(self.cpu).id == hardware.id:
            models = ", ".join(name for name, _ in self.gpus)
            return {"GPU": models, "driver": self.gpus[0][1], **dict(self.software)}
        return dict(self.software)


class InputFile(Struct, frozen=True, cache_hash=True, gc=False):
    # Absolute, with forward slashes. Never published.
    path: str
    # As the publisher typed it, for diagnostics.
    shown: str
    # Relative to the input folder, for the site.
    published: str
    # The host that its folder stands for; empty when the folder's name says nothing.
    folder_label: str
    # The real path of the input folder, which side files may not leave.
    boundary: str
    size: int
    modified: int
    # Named on the command line, and so expected to hold results whatever it is called.
    explicit: bool = False
    sitting: Sitting | None = None
    # Set when a sitting or a rule's `path` has taken part of the path, such as a date, for
    # something else: the stem that is left, and the label and folder that stand for the host.
    own_stem: str = ""
    host_folder: tuple[str, str] | None = None

    @property
    def name(self) -> str:
        return path_text(self.path.rpartition("/")[2])

    @property
    def stem(self) -> str:
        return self.own_stem or data_stem(self.name)

    @property
    def folder(self) -> Path:
        return Path(self.path).parent
