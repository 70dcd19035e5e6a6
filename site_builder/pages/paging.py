"""Spreads long pages and tables over several, by their number of rows."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeVar

import msgspec
from markupsafe import Markup

from site_builder import urls
from site_builder.model import Credit
from site_builder.pages.renderer import Renderer, script

# A row is about a kilobyte, as a run's is. The aim is a page under 500 KB.
ROWS_ON_A_PAGE = 400
# So many anchors of later pages lie on the first. A script looks up the rest.
_FORWARDED = 4_000
_ANCHORS_IN_A_ROW = 32
_ROWS_AT_FIRST = 300
_ROWS_OF_A_TABLE = 500
# A table is not cut for the sake of so few.
_SPARE_ROWS = 3
_NEARBY_PAGES = 3
_COMPRESSION_LEVEL = 3


class Item(Protocol):
    """A piece of a page that is never split."""

    @property
    def rows(self) -> float: ...

    @property
    def anchors(self) -> Sequence[str]: ...


_Item = TypeVar("_Item", bound=Item)


class Block(NamedTuple):
    """An item that is rendered already."""

    html: str
    rows: float
    # Stands above the block, unless the block before it on the page has the same one.
    heading: str = ""
    anchors: Sequence[str] = ()


class Pager(NamedTuple):
    current: int
    last: int
    # (number, link), with None for a gap.
    links: list[tuple[int, str] | None]


def paginate(items: Sequence[_Item], taken: float = 0) -> list[list[_Item]]:
    """`taken` is the rows of whatever else stands on the first page."""
    if taken + sum([item.rows for item in items]) <= ROWS_ON_A_PAGE:
        return [list(items)]
    taken += min(sum(len(item.anchors) for item in items), _FORWARDED) / _ANCHORS_IN_A_ROW
    pages: list[list[_Item]] = [[]]
    for item in items:
        if (taken := taken + item.rows) > ROWS_ON_A_PAGE:
            pages.append([])
            taken = item.rows
        pages[-1].append(item)
    return pages


def chunks(rows: Sequence[Any], size: int) -> list[Sequence[Any]]:
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def joined(blocks: Iterable[Block]) -> Markup:
    parts = []
    heading = None
    for block in blocks:
        if block.heading != heading:
            parts.append(heading := block.heading)
        parts.append(block.html)
    return Markup("\n".join(parts))


def _pager(stem: str, current: int, last: int, first_link: str | None = None) -> Pager | None:
    if last == 1:
        return None
    links: list[tuple[int, str] | None] = []
    near = range(max(current - _NEARBY_PAGES, 1), min(current + _NEARBY_PAGES, last) + 1)
    previous = 0
    for number in sorted({1, *near, last}):
        own = urls.sibling(urls.html(stem, number))
        links += [None] * (number > previous + 1)
        links.append((number, first_link if number == 1 and first_link else own))
        previous = number
    return Pager(current, last, links)


@dataclass
class Page:
    """A page and the files that it overflows into."""

    renderer: Renderer
    stem: str
    title: str
    credits: Sequence[Credit] = ()
    files: urls.Files = field(default_factory=dict)

    def write(self, template: str, path: str = "", **values: Any) -> urls.Files:
        path = path or urls.html(self.stem)
        self.files[path] = self.renderer.page(template, path, self.title, self.credits, **values)
        return self.files

    def table(
        self,
        template: str,
        key: str,
        caption: str,
        rows: Sequence[object],
        *,
        shown: int = _ROWS_AT_FIRST,
        **values: Any,
    ) -> Markup:
        """The template gives what lies inside `<table>`, for whichever `rows` it is handed.

        Of a long table, only the first `shown` rows are returned. The rest go to pages of their
        own, and to a script from which the browser can show, filter and sort them all.
        """
        shown = len(rows) if len(rows) <= shown + _SPARE_ROWS else shown
        parts = [
            self.renderer.fragment(template, root=urls.root_from(self.stem), rows=some, **values)
            for some in (rows[:shown], *chunks(rows[shown:], _ROWS_OF_A_TABLE))
        ]
        stem, home = f"{self.stem}.{key}", f"{urls.sibling(urls.html(self.stem))}#{key}"
        all_rows = self.data(key, list(map(str, parts))) if parts[1:] else None
        first, *rest = (
            self.renderer.fragment(
                "parts/table.html",
                key=key,
                caption=caption,
                content=part,
                kind=values.get("kind"),
                total=len(rows),
                all_rows=all_rows,
                pager=_pager(stem, number, len(parts), home),
            )
            for number, part in enumerate(parts, start=1)
        )
        for number, table in enumerate(rest, start=2):
            self.write(
                "table.html", urls.html(stem, number), table=table, caption=caption, back=home
            )
        return first

    def data(self, name: str, value: object) -> str:
        """The address of a script that gives `value` to `siteBuild.data`.

        It is compressed because it repeats what pages hold, and a site's size is limited.
        """
        packed = zlib.compress(msgspec.json.encode(value), _COMPRESSION_LEVEL)
        content = script("receiveData", packed)
        path = urls.versioned(f"{self.stem}.{name}.js", content)
        self.files[path] = content
        return path

    def write_filtered(self, template: str, pages: list[list[Block]], **values: Any) -> urls.Files:
        """With `every_page`, for a filter to load what lies on other pages."""
        bodies = self.data("pages", [str(joined(own)) for own in pages]) if pages[1:] else None
        return self.write_pages(template, pages, joined, every_page=bodies, **values)

    def write_pages(
        self,
        template: str,
        pages: list[list[_Item]],
        body_of: Callable[[list[_Item]], object],
        **values: Any,
    ) -> urls.Files:
        """The template shows `body`, and `forwarding` for anchors that lie on later pages."""
        lookup = self.data("anchors", self.links(pages)) if pages[1:] else None
        for number, items in enumerate(pages, start=1):
            self.write(
                template,
                urls.html(self.stem, number),
                body=body_of(items),
                pager=_pager(self.stem, number, len(pages)),
                first=number == 1,
                forwarding=self._forwarding(pages) if number == 1 else {},
                anchor_lookup=lookup,
                **values,
            )
        return self.files

    def links(self, pages: Sequence[Sequence[Item]]) -> dict[str, str]:
        """Each anchor's page, as a link from this folder."""
        return {
            anchor: link
            for number, items in enumerate(pages, start=1)
            for link in [urls.sibling(urls.html(self.stem, number))]
            for item in items
            for anchor in item.anchors
        }

    def _forwarding(self, pages: Sequence[Sequence[Item]]) -> dict[str, list[str]]:
        """So that a permanent link resolves without a script. Other pages link to short ids."""
        moved = self.links([[], *pages[1:]])
        by_page: dict[str, list[str]] = {}
        for anchor in sorted(moved, key=len)[:_FORWARDED]:
            by_page.setdefault(moved[anchor], []).append(anchor)
        return by_page
