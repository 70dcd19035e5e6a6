"""The Altair charts, each authored once. static/charts/ fills them with a page's data.

An axis titled `$x` or `$y` takes its title and its scale from that data. A row's `slot` chooses
its colour, dash and shape, and its `tone` says whether it is better or worse. Colours and fonts
come from the style sheet. Keys and tooltips are HTML, and so are not here.
"""

from functools import cache
from typing import Any

import altair as alt

_HEIGHT = 230
_TALL = 300


@cache
def chart_specs() -> dict[str, dict[str, Any]]:
    charts = {
        "cumulative": _cumulative,
        "sequence": _sequence,
        "paired": _paired,
        "sweep": _sweep,
        "history": _history,
        "speedups": _speedups,
        "roofline": _roofline,
        "versus": _versus,
        "dots": _dots,
    }
    # The tests validate these against the Vega-Lite schema; doing so takes most of a second.
    with alt.utils.schemapi.debug_mode(False):
        return {name: chart().to_dict(validate=False) for name, chart in charts.items()}


def _chart(data: str = "rows", **channels: Any) -> alt.Chart:
    return alt.Chart(alt.NamedData(data), encoding=alt.FacetedEncoding(**channels))


def _layers(height: int, *layers: alt.Chart) -> alt.LayerChart:
    return alt.LayerChart(layer=list(layers), height=height)


def _position(field: str, title: str, padding: int = 10, **options: Any) -> dict[str, Any]:
    scale = {"zero": False, "nice": False, "padding": padding}
    return {"field": field, "type": "quantitative", "title": title, "scale": scale, **options}


def _x(field: str = "x", **options: Any) -> dict[str, Any]:
    return _position(field, "$x", **options)


def _y(field: str = "y", **options: Any) -> dict[str, Any]:
    return _position(field, "$y", **options)


def _share(title: str, **axis: Any) -> dict[str, Any]:
    axis |= {"format": "%", "values": [0, 0.25, 0.5, 0.75, 1]}
    return _position("y", title, axis=axis) | {"scale": {"domain": [0, 1]}}


_SLOT = {"field": "slot", "type": "nominal", "legend": None}
_TONE = {"field": "tone", "type": "nominal", "legend": None}
_LABEL = {"field": "label", "type": "nominal"}


def _lines(x: object, y: object, **mark: Any) -> alt.Chart:
    lines: alt.Chart = _chart(x=x, y=y, color=_SLOT, strokeDash=_SLOT).mark_line(**mark)
    return lines


def _points(data: str = "rows", size: object = None, opacity: float = 1, **where: Any) -> alt.Chart:
    chart = _chart(data, **{"color": _SLOT, "shape": _SLOT, "size": size or {"value": 36}} | where)
    points: alt.Chart = chart.mark_point(style="value", filled=True, opacity=opacity)
    return points


def _guide(**position: Any) -> alt.Chart:
    guide = alt.Chart(alt.InlineData([{}]), encoding=alt.FacetedEncoding(**position))
    rule: alt.Chart = guide.mark_rule(style="guide")
    return rule


def _cumulative() -> alt.LayerChart:
    share = _share("samples at or below", grid=False)
    levels = alt.InlineData([{"y": p / 100, "label": f"p{p}"} for p in (50, 95, 99)])
    # p95 and p99 are a few pixels apart, so one label goes below its line and one above.
    offset = alt.ExprRef("datum.y > 0.97 ? -4 : 5")
    names = alt.Chart(levels, encoding=alt.FacetedEncoding(y=share, text=_LABEL))
    return _layers(
        _HEIGHT,
        alt.Chart(levels, encoding=alt.FacetedEncoding(y=share)).mark_rule(style="guide"),
        names.mark_text(style="label", x="width", dx=4, dy=offset, align="left"),
        _lines(_x(), share, interpolate="step-after"),
        _points("quantiles", x=_x(), y=share),
    )


def _sequence() -> alt.LayerChart:
    order = _position("x", "sample, in the order measured", axis={"tickMinStep": 1})
    return _layers(_HEIGHT, _points(x=order, y=_y(), size={"value": 22}))


def _paired() -> alt.LayerChart:
    number = _position("x", "round", axis={"tickMinStep": 1, "format": "d", "grid": False})
    points = _chart(x=number, y=_y()).mark_point(style="value", filled=True, opacity=1)
    return _layers(160, _guide(y={"datum": 1}), points)


def _sweep() -> alt.LayerChart:
    size = {"condition": {"test": "datum.leads", "value": 80}, "value": 24}
    peak_names = _chart("peaks", y=_y(), text=_LABEL)
    return _layers(
        _HEIGHT,
        _chart("changes", x=_x()).mark_rule(style="guide"),
        _chart("peaks", y=_y()).mark_rule(style="limit"),
        peak_names.mark_text(style="label", x=2, dy=-8, align="left"),
        _chart(x=_x(), y=_y("low"), y2={"field": "high"}, color=_SLOT).mark_area(opacity=0.2),
        _lines(_x(), _y()),
        _points(x=_x(), y=_y(), size=size),
    )


def _history() -> alt.LayerChart:
    # Sittings are evenly spaced, so that a busy week is as readable as a quiet year.
    axis = {"labelExpr": "labels[datum.value]", "grid": False, "ticks": True, "labelFlush": 40}
    x = _position("x", "$labels", padding=0, axis=axis)
    y_axis = {"tickCount": 4, "minExtent": 32}
    y = _y(axis=y_axis)
    dash = alt.ExprRef("datum.tone === 'unconfirmed' ? [4, 3] : [1, 0]")
    intervals = _chart(x=x, y=_y("low", axis=y_axis), y2={"field": "high"}, color=_TONE)
    points = _chart(x=x, y=y, color=_TONE)
    failures = _chart("failures", x=x, color=_TONE)
    return _layers(
        115,
        _chart("spans", x=x, x2={"field": "end"}, color=_TONE).mark_rect(opacity=0.1),
        _chart("changes", x=x, color=_TONE).mark_rule(strokeWidth=1.5, strokeDash=dash),
        _chart("upgrades", x=x).mark_point(
            style="upgrade", shape="triangle-up", y="height", size=50
        ),
        _chart("levels", x=x, x2={"field": "end"}, y=y, y2={"field": "final"}).mark_rule(
            style="limit"
        ),
        intervals.mark_rule(opacity=0.45, clip=True),
        points.mark_point(style="value", filled=True, opacity=0.9, size=24),
        failures.mark_point(shape="M-1,-1L1,1M1,-1L-1,1", y=4, size=40, opacity=1, style="failure"),
    )


def _speedups() -> alt.LayerChart:
    lines = _lines(_x(padding=0), _share("share that is faster"), interpolate="step-after")
    return _layers(_HEIGHT, _guide(x={"datum": 1}), lines)


def _roofline() -> alt.LayerChart:
    x, y = _x(padding=0), _y()
    roofs = _chart("roofs", x=x, y=y, x2={"field": "end"}, y2={"field": "top"})
    return _layers(
        _TALL,
        roofs.mark_rule(style="limit"),
        _chart("names", x=x, y=y, text=_LABEL).mark_text(style="label", align="right", dy=-9),
        _points(x=x, y=y, size={"value": 56}, opacity=0.85),
    )


def _versus() -> alt.LayerChart:
    x, y = _x(padding=0), _y(padding=0)
    points = _chart(x=x, y=y, color=_TONE)
    return _layers(
        _TALL,
        _chart("diagonal", x=x, y=y).mark_line(style="guide", strokeWidth=1),
        points.mark_point(style="value", filled=True, opacity=0.75, size=34),
    )


def _dots() -> alt.LayerChart:
    """A row for each revision, rival or workload. A figure that is in doubt is faint."""
    axis = {"labelExpr": "labels[datum.value]", "grid": True, "title": None}
    row = {"field": "row", "type": "ordinal", "axis": axis, "scale": {"type": "point"}}
    faint = {"condition": {"test": "datum.doubted", "value": 0.35}, "value": 1}
    dots = _chart(x=_x(), y=row, color=_SLOT, shape=_SLOT, opacity=faint)
    remarks = _chart("remarks", y=row, text=_LABEL)
    beside: dict[str, Any] = {"x": "width", "dx": 12, "align": "left"}
    return _layers(
        _HEIGHT,
        _chart("peaks", x=_x()).mark_rule(style="limit"),
        _chart("peaks", x=_x(), text=_LABEL).mark_text(style="label", y=-8, align="right"),
        _chart(x=_x("low"), x2={"field": "high"}, y=row, color=_SLOT).mark_rule(strokeWidth=2),
        dots.mark_point(style="value", filled=True, size=90),
        remarks.transform_filter("!datum.fault").mark_text(style="remark", **beside),
        remarks.transform_filter("datum.fault").mark_text(style="fault", **beside),
    )
