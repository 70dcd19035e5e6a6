"""A drawing as a picture that stands alone: with a title, a key, and whatever is in doubt.

static/charts/spec.js fills the same Altair charts in a browser.
"""

import json
import re
import textwrap
from collections.abc import Sequence
from typing import Any

from site_builder.pages.axis import log_ticks
from site_builder.pages.result_tables.drawings import Drawing
from site_builder.pages.theme import default_folder
from site_builder.pages.vega_runtime import encoded_specs, picture_of
from site_builder.units import shortened

_WIDTH = {"sweep": 520, "dots": 340}
_CHARACTERS_IN_A_LINE = 110
_LONGEST_NAME = 40
_MOST_TICKS = 8
_MARGIN = 1.4
_DASHES = [[1, 0], [6, 3], [2, 2], [9, 3, 2, 3], [12, 4], [4, 5], [1, 4], [7, 2, 1, 2, 1, 2]]
_SHAPES = [
    *("circle", "square", "triangle-up", "diamond"),
    *("cross", "triangle-down", "triangle-right", "triangle-left"),
]
_KEY = {"title": None, "labelExpr": "names[datum.value]", "symbolStrokeWidth": 0}
_NUMBER = "format(datum.value, datum.value >= 1e6 ? '.3~s' : ',~r')"


def picture(drawing: Drawing, title: str, caption: Sequence[str], kind: str) -> bytes:
    """`kind` is `svg` or `png`."""
    colours = _colours()
    spec = json.loads(encoded_specs())[drawing.spec]
    for layer in spec["layer"]:
        encoding = layer.get("encoding", {})
        for channel, field in encoding.items():
            encoding[channel] = _filled(channel, field, drawing, colours)
    names = [shortened(name, _LONGEST_NAME) for name in drawing.names]
    spec |= {
        "width": _WIDTH[drawing.spec],
        "height": drawing.height,
        "title": {"text": _wrapped([title], 0.8), "subtitle": _wrapped(caption, 1) or ""},
        "config": _config(colours),
        "datasets": spec.get("datasets", {}) | drawing.datasets,
        # As values, so that no label is ever read as an expression.
        "params": [{"name": "labels", "value": drawing.labels}, {"name": "names", "value": names}],
    }
    # XML refuses the whole file for one control character.
    text = "".join(c if c.isprintable() else " " for c in json.dumps(spec, ensure_ascii=False))
    return picture_of(text, kind)


def _filled(
    channel: str, field: dict[str, Any], drawing: Drawing, colours: dict[str, str]
) -> dict[str, Any]:
    if field.get("field") == "slot":
        slots = list(range(max(len(drawing.names), 1)))
        looks = {
            "color": [colours[f"series-{slot}"] for slot in slots],
            "shape": _SHAPES,
            "strokeDash": _DASHES,
        }
        has_key = len(slots) > 1 and channel != "strokeDash"
        key = _KEY if has_key else None
        return field | {"scale": {"domain": slots, "range": looks[channel]}, "legend": key}
    if field.get("title") != f"${channel}":
        return field
    axis = drawing.axes[channel]
    # Intervals lie along the axis of the figures.
    keys = (channel, "low", "high") if channel == "y" or "y" not in drawing.axes else (channel,)
    rows = (row for dataset in drawing.datasets.values() for row in dataset)
    values = [value for row in rows for key in keys if (value := row.get(key))]
    ticks = axis.get("ticks")
    scale: dict[str, Any] = {"type": "log"} if axis["log"] else {}
    if axis["log"] and not ticks:
        scale["domainMin"], scale["domainMax"] = min(values) / _MARGIN, max(values) * _MARGIN
        ticks = log_ticks(scale["domainMin"], scale["domainMax"], _MOST_TICKS)
    elif not ticks:
        scale = {"zero": True, "nice": True, "padding": 0}
    return field | {
        "title": axis["title"] + (", log scale" if axis["log"] else ""),
        "scale": field["scale"] | scale,
        "axis": field.get("axis", {})
        | {"labelExpr": _NUMBER}
        | ({"values": ticks, "tickCount": 1000} if ticks else {"tickCount": 6}),
    }


def _wrapped(paragraphs: Sequence[str], share: float) -> list[str]:
    width = int(_CHARACTERS_IN_A_LINE * share)
    return [line for text in paragraphs for line in textwrap.wrap(text, width, max_lines=4)]


def _colours() -> dict[str, str]:
    """The site's own, for a light page. They come first in its style sheet."""
    sheet = (default_folder() / "static" / "site.css").read_text("utf-8")
    return dict(reversed(re.findall(r"--([\w-]+):\s*(#\w+)", sheet)))


def _config(colours: dict[str, str]) -> dict[str, Any]:
    text, muted = colours["text"], colours["muted"]
    return {
        "background": "white",
        "font": "Helvetica, Arial, Liberation Sans, sans-serif",
        "padding": 14,
        "view": {"stroke": None},
        "mark": {"color": text},
        "title": {
            "anchor": "start",
            "frame": "bounds",
            "color": text,
            "fontSize": 14,
            "subtitleColor": muted,
            "subtitleFontSize": 11,
            "subtitleLineHeight": 15,
            "subtitlePadding": 6,
            "offset": 14,
        },
        "axis": {
            "labelColor": text,
            "titleColor": text,
            "gridColor": colours["line"],
            "titleFontWeight": 400,
            "titleFontSize": 12,
            "titlePadding": 8,
            "labelFontSize": 12,
            "labelPadding": 6,
            "labelLimit": 420,
            "domain": False,
            "ticks": False,
        },
        "axisQuantitative": {"labelOverlap": True, "labelSeparation": 6},
        "legend": {
            "orient": "bottom",
            "columns": 4,
            "columnPadding": 18,
            "labelFontSize": 12,
            "labelLimit": 300,
            "labelColor": text,
            "symbolOpacity": 1,
        },
        "style": {
            "limit": {"color": muted, "strokeWidth": 1.5},
            "label": {"color": muted, "fontSize": 11},
            "remark": {"color": text, "fontSize": 12},
            "fault": {"color": colours["serious"], "fontSize": 12},
        },
    }
