"""The `match` of a rule that is printed for some files."""

import re
from collections.abc import Collection, Sequence
from itertools import takewhile

from site_builder.config import glob_matches, literal_glob
from site_builder.read.input_file import InputFile
from site_builder.read.stamps import for_any_stamp

_MOST_FOLDERS = 3
_MOST_LISTED = 8


def match_for(
    files: Sequence[InputFile], among: Sequence[InputFile], keys: Collection[str]
) -> str | list[str]:
    """One glob, if one will take in these files, and the next night's, and none of the others."""
    others = list(set(among) - set(files))
    least = min(map(_depth, files))
    # Names are left to one file, since files that differ by a hash may hold different things.
    lasting = not {"kernel", "implementation"} & set(keys)
    for depth in range(least, least + _MOST_FOLDERS):
        parts = zip(*(file.path.split("/")[::-1][:depth] for file in files), strict=False)
        glob = "/".join(_covering(set(names)) for names in reversed(list(parts)))
        # `*.csv` would give a unit to whatever table is added next.
        if glob.startswith("*.") and len(files) <= _MOST_LISTED:
            break
        for tried in [for_any_stamp(glob)] * lasting + [glob]:
            takes_all = all(glob_matches(tried, file.path) for file in files)
            if takes_all and not any(glob_matches(tried, file.path) for file in others):
                return tried
    if not files[1:]:
        return literal_glob("/".join(files[0].path.split("/")[-least:]))
    return sorted({str(match_for([file], others, keys)) for file in files})


def _depth(file: InputFile) -> int:
    inside = file.path[len(file.sitting.folder) + 1 :] if file.sitting else file.published
    return min(2, inside.count("/") + 1)


def _covering(names: set[str]) -> str:
    """`gemm_*.csv` for `gemm_fp16.csv` and `gemm_fp8.csv`."""
    if len(names) == 1:
        return literal_glob(min(names))
    pieces = [re.split(r"([-_. ])", name) for name in names]
    start = _shared(pieces)
    end = _shared([own[len(start) :][::-1] for own in pieces])[::-1]
    return f"{literal_glob(''.join(start))}*{literal_glob(''.join(end))}"


def _shared(pieces: list[list[str]]) -> list[str]:
    alike = takewhile(lambda same: len(set(same)) == 1, zip(*pieces, strict=False))
    return [same[0] for same in alike]
