"""The text of an implementation's file, as it may be published."""

from pathlib import PurePosixPath

from msgspec import Struct

# Only code is ever published: a row that names a log or a .env gets nothing. Values are Pygments'.
LANGUAGES = {
    **dict.fromkeys((".cu", ".cuh", ".hip"), "cuda"),
    **dict.fromkeys((".c", ".cl", ".ispc"), "c"),
    **dict.fromkeys((".cc", ".cpp", ".cxx", ".h", ".hpp", ".inl", ".metal", ".mm"), "cpp"),
    **dict.fromkeys((".py", ".mojo"), "python"),
    **dict.fromkeys((".glsl", ".comp"), "glsl"),
    **dict.fromkeys((".f90", ".cuf"), "fortran"),
    **dict.fromkeys((".ll", ".mlir"), "llvm"),
    **{f".{name}": name for name in ("go", "hlsl", "java", "ptx", "swift", "wgsl", "zig")},
    ".jl": "julia",
    ".pyx": "cython",
    ".rs": "rust",
    ".s": "gas",
}


class SourceCode(Struct, frozen=True, cache_hash=True, gc=False):
    # From its name and its text, so that every run of the same code shares one page.
    id: str
    file: str
    text: str
    # It was kept with its sitting. Any other file may have been edited since it was timed.
    filed: bool


def language_of(file: str) -> str | None:
    return LANGUAGES.get(PurePosixPath(file).suffix.lower())
