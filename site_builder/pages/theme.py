"""Finds templates and static files: ours, overridden file by file by the publisher's."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from site_builder.diagnostics import refusal
from site_builder.read.discover import OUTPUT_MARKER

# A publisher's template can extend the one it replaces under this prefix.
DEFAULT_PREFIX = "default/"


@dataclass(frozen=True)
class Theme:
    # A template's name to its source and the path of its file.
    templates: dict[str, tuple[str, str]]
    static: dict[str, bytes]


def default_folder() -> Path:
    """A wheel holds the theme inside the package; a checkout has it beside the package."""
    package = Path(__file__).resolve().parent.parent
    return package / "_theme" if (package / "_theme").is_dir() else package.parent


def load_theme(project_folder: Path) -> Theme:
    ours = default_folder()
    templates = {
        name: (read_text(path), str(path)) for name, path in files_under(ours / "templates", ours)
    }
    templates |= {DEFAULT_PREFIX + name: found for name, found in templates.items()}
    static = {name: path.read_bytes() for name, path in files_under(ours / "static", ours)}
    if project_folder.resolve() != ours:
        for name, path in files_under(project_folder / "templates", project_folder):
            if path.suffix in (".html", ".md", ".svg"):
                templates[name] = read_text(path), str(path)
        for name, path in files_under(project_folder / "static", project_folder):
            static[name] = path.read_bytes()
    return Theme(templates, static)


def files_under(
    folder: Path, boundary: Path, without: tuple[str, ...] = ()
) -> Iterator[tuple[str, Path]]:
    """Visible files by relative name. A link may not publish what lies outside `boundary`."""
    for parent, folders, names in os.walk(folder):
        if OUTPUT_MARKER in names:
            folders.clear()
            continue
        skipped = without if parent == str(folder) else ()
        folders[:] = sorted(f for f in folders if not f.startswith(".") and f not in skipped)
        here = Path(parent)
        prefix = "".join(f"{part}/" for part in here.relative_to(folder).parts)
        # Resolving is slow, and a file that is no link lies wherever its folder does.
        safe_folder = _is_visible_in(boundary, here)
        for name in sorted(names):
            path = here / name
            if name.startswith(".") or name.endswith("~") or not path.is_file():
                continue
            if not (_is_visible_in(boundary, path) if path.is_symlink() else safe_folder):
                message = "is a link that leads outside the project, or to a hidden file"
                raise refusal(message, "Copy the file in instead.", file=str(path))
            yield prefix + name, path


def _is_visible_in(boundary: Path, path: Path) -> bool:
    root, real = boundary.resolve(), path.resolve()
    inside = real.is_relative_to(root)
    return inside and not any(part.startswith(".") for part in real.relative_to(root).parts)


def read_text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise refusal("is not UTF-8 text", "Save it as UTF-8.", file=str(path)) from None
