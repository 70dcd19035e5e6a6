"""Groups a log's results by the shape of their lines, and writes a pattern for each group."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from site_builder.config.patterns import allowance_for
from site_builder.read.decode.measurements import MINUTES, TIME_UNIT, Figure, figures_in
from site_builder.read.tables.headings import heading, is_derived
from site_builder.read.tables.logs.phrases import (
    ANY_NUMBER,
    Part,
    generalised,
    keys_in,
    masked,
    written,
)
from site_builder.read.tables.proposals import names_a_limit, names_a_part, names_work
from site_builder.units import unit_scale

_BARE = re.compile(r"(?<![\w.])(\d+\.\d+(?:[eE][-+]?\d+)?)(?![\w.%×])")
_LABELLED = re.compile(rf"(?:(?<=[:=])|(?<=  )) *{_BARE.pattern}")
_OPEN_BRACKET = re.compile(r"[(\[][^()\[\]]*$")
_LABEL = re.compile(r"[^\W\d][\w ()\[\]+-]*(?=[:=：( ]*$)")
# How likely a line is to be the one to rank by, if it says that it is this statistic.
_WEIGHTS = {"time": 1.0, "median": 1.02, "mean": 1.01, "min": 0.9}
_MOST_WORDS = 16


class Line(NamedTuple):
    number: int
    text: str
    # Those of one kind: its times, or its rates in one unit.
    figures: Sequence[Figure]

    @property
    def gaps(self) -> list[str]:
        """The text before each figure, and after the last."""
        edges = [0, *(edge for figure in self.figures for edge in figure[:2]), len(self.text)]
        return [self.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


class Shape(NamedTuple):
    # "time", a rate's unit less any prefix, or nothing for a number that gives none.
    kind: str
    # What stands before each figure, where a line has several.
    labels: tuple[str, ...]
    keys: tuple[str, ...]
    # Its unit and where that stands, unless the cell will hold it.
    unit: str
    # How many numbers stand before its figure, if more than a name would hold.
    numbers: int
    statistic: str
    # A copy, a warm-up or a total, which is seldom a rival.
    is_part: bool
    # Headings that give figures are of a kind, and the prose under them is not.
    is_heading: bool = False
    # Set where only the lines with this word before their figure are meant.
    word: str = ""
    # Set where lines of several shapes are taken together, each for its first figure.
    is_mixed: bool = False


def shapes_in(lines: Sequence[str]) -> list[tuple[float, Shape, list[Line]]]:
    """With how likely each is to be the results, the likeliest first."""
    groups: dict[Shape, list[Line]] = defaultdict(list)
    for number, text in enumerate(lines, 1):
        for kind, figures in _by_kind(text).items():
            line = Line(number, text, figures)
            if len(re.findall(r"[^\W\d]{2,}", line.gaps[0])) <= _MOST_WORDS:
                groups[_shape(kind, line)].append(line)
    _adopt_bare_figures(groups)
    mixed = _mixed(groups)
    for shape, own in list(groups.items()):
        groups |= _narrower(shape, own)
    groups |= mixed
    scored = [(_score(shape, own), shape, own) for shape, own in groups.items()]
    return sorted(scored, key=lambda entry: -entry[0])


def _by_kind(text: str) -> dict[str, list[Figure]]:
    found: dict[str, list[Figure]] = defaultdict(list)
    for figure in figures_in(text):
        own = found[_kind_of(figure)]
        # What follows a figure in brackets, such as its range, is a remark on it.
        if not (own and _OPEN_BRACKET.search(text, own[0].end, figure.start)):
            own.append(figure)
    if not found and not gives_a_ratio(text) and (bare := _bare_figures(text)):
        found[""] = bare
    return found


def _bare_figures(text: str) -> list[Figure]:
    pattern = _LABELLED if re.search(r"[^\W\deE]", text) else _BARE
    return [Figure(*one.span(1), "", "before") for one in pattern.finditer(text)]


def gives_a_ratio(text: str) -> bool:
    """Whether its first bare figure has a label such as `Speedup`."""
    bare = _bare_figures(text)
    return bool(bare) and is_derived(_label(text[: bare[0].start]))


def _kind_of(figure: Figure) -> str:
    """900 GFLOPS and 1.2 TFLOPS are of one kind, since a cell can hold its unit."""
    if figure.is_time:
        return "time"
    return unit_scale(figure.unit)[0] if figure.unit_is == "after" else figure.unit


def _label(gap: str) -> str:
    found = _LABEL.search(gap[-80:])
    return found[0].strip() if found else ""


def _shape(kind: str, line: Line) -> Shape:
    gaps = line.gaps
    labels = tuple(map(_label, gaps[:-1]))
    several = len(labels) > 1
    stated = heading(labels[0]).statistic
    first_label = masked(labels[0]).rpartition(" ")[2] if several and any(labels[1:]) else ""
    return Shape(
        kind,
        (first_label, *labels[1:]) if several else (),
        keys_in(gaps[0]),
        "" if (first := line.figures[0]).unit_is == "after" else f"{first.unit} {first.unit_is}",
        numbers if (numbers := len(re.findall(r"(?<!\S)\d\S*", gaps[0]))) > 2 else 0,
        "time" if several else stated,
        not several and _is_part(labels[0]),
        line.text.startswith("#"),
    )


def _is_part(label: str) -> bool:
    """`forward` or `matmul` may be a step of a table's row, but a log's line is often just that."""
    return names_a_limit(label) or names_a_part(
        re.sub(r"(?i)fwd|bwd|forward|backward|compile", "", f"{label} ")
    )


def _adopt_bare_figures(groups: dict[Shape, list[Line]]) -> None:
    """People give a column's unit once, and leave the figures under that one bare."""
    bare = {line.number: line for shape, own in groups.items() if not shape.kind for line in own}
    for shape, own in groups.items():
        units = {line.figures[0].unit for line in own}
        if shape.kind and not (shape.labels or shape.unit) and len(units) == 1:
            under = [below for above in own for below in _column_under(above, bare)]
            # Where most figures have their unit, one without is in line by chance.
            if len(under) >= len(own):
                own[:] = sorted([*own, *under])


def _column_under(above: Line, bare: dict[int, Line]) -> Iterator[Line]:
    """None stands under `Time: 2.5 s`, which opens a list of measures and not of rivals."""
    label = _label(above.gaps[0])
    if label and not heading(label).subject:
        return
    while (below := bare.get(above.number + 1)) and _point_of(below) == _point_of(above):
        figure = below.figures[0]._replace(unit=above.figures[0].unit, unit_is="above")
        above = below._replace(figures=[figure])
        yield above


def _point_of(line: Line) -> int:
    return line.text.find(".", line.figures[0].start, line.figures[0].end)


def _mixed(groups: dict[Shape, list[Line]]) -> dict[Shape, list[Line]]:
    """Rivals are often printed by different code, so that only their figures are alike."""
    alike = defaultdict(list)
    for shape, own in groups.items():
        if shape.kind and not shape.is_part:
            statistic = heading(_label(own[0].gaps[0])).statistic
            common = Shape(shape.kind, (), (), shape.unit, 0, statistic, False, is_mixed=True)
            alike[common].append([line._replace(figures=line.figures[:1]) for line in own])
    return {shape: sorted(chain(*kinds)) for shape, kinds in alike.items() if len(kinds) > 1}


def _narrower(shape: Shape, lines: list[Line]) -> dict[Shape, list[Line]]:
    """A word that many of the lines put before their figure may be what marks the results."""
    by_word = defaultdict(list)
    for line in lines:
        by_word[_last_word(line)].append(line)
    return {
        shape._replace(word=word): own
        for word, own in by_word.items()
        if word and 1 < len(own) < len(lines)
    }


def _last_word(line: Line) -> str:
    return "".join(line.gaps[0].split()[-1:])


def _score(shape: Shape, lines: list[Line]) -> float:
    digits = [
        re.sub(r"\D", "", line.text[slice(*line.figures[0][:2])]).lstrip("0") for line in lines
    ]
    if shape.kind == "time":
        # `0.001 s` says less than the rate beside it.
        weight = 0.5 if min(map(len, digits)) < 2 else 1.0
    else:
        weight = 0.6 if shape.kind else 0.1
    weight *= _WEIGHTS.get(shape.statistic, 0.2) * (0.1 if shape.is_part else 1)
    return len(lines) * weight * (0.5 if shape.word or shape.is_mixed else 1)


def row_pattern(shape: Shape, lines: Sequence[Line], others: Sequence[str]) -> str:
    """`others` are the lines with figures that it should not match."""
    *heads, tails = zip(*(line.gaps for line in lines), strict=True)
    parts = []
    for place, gaps in enumerate(heads):
        parts += generalised(gaps, anchored=bool(shape.word))
        parts.append(_figure(shape, lines, place))
    if (last := lines[0].figures[-1]).unit_is == "near":
        parts.append(Part(rf"(?=\W*{re.escape(last.unit)})"))
    parts += _telling(generalised(tails), parts)
    if not shape.kind and not any(map(str.strip, tails)):
        # With no unit to end it, the pattern would take the first of any line of numbers.
        parts.append(Part(r"(?! +[-.]?\d)(?!\S)"))
    pattern = written([Part(" *"), *parts], set())
    strays = [one for one in others if allowance_for(pattern).search(f"^{pattern}", one)]
    words = _words_apart([line.text for line in lines], strays)
    return f"^(?!.*\\b(?:{'|'.join(words)})\\b){pattern}" if words else f"^{pattern}"


def _figure(shape: Shape, lines: Sequence[Line], place: int) -> Part:
    figures = [line.figures[place] for line in lines]
    labels = {_label(line.gaps[place]) for line in lines}
    label = labels.pop() if len(labels) == 1 and len(shape.labels) > 1 else ""
    subject, unit = heading(label).name, figures[0].unit
    if figures[0].unit_is != "after":
        title = f"{subject or 'time' * (shape.kind == 'time')} {unit.replace('/', ' per ')}"
        regex = r"[\d.,eE+-]*\d"
    elif shape.kind == "time":
        # The unit goes into the cell, since the next run may print another.
        short = all(len(figure.unit) < 3 and figure.unit.islower() for figure in figures)
        title = subject or "time"
        spelling = r"[pmnuµμ]?s\b" if short else rf"(?i:{TIME_UNIT})\b"
        regex = _with_unit(spelling, lines, place)
    else:
        base, size = unit_scale(unit)
        spelling = re.escape(unit)
        if (base, size) != (unit, 1.0):
            spelling = f"(?i:[KMGTP]?i?{re.sub('(?i)^[kmgtp]i?', '', unit)})"
        title, regex = subject or "rate", _with_unit(spelling, lines, place)
    return Part(regex, re.sub(r"\W+", "_", title).strip("_") or "figure")


def _with_unit(spelling: str, lines: Sequence[Line], place: int) -> str:
    figures = [line.figures[place] for line in lines]
    if any(figure.unit_is == "above" for figure in figures):
        return rf"{ANY_NUMBER} *{spelling}|(?<=[ :=] )\d+\.\d+(?! ?[\w.%×])"
    cells = (line.text[slice(*line.figures[place][:2])] for line in lines)
    minutes = f"(?:{MINUTES})?" if any(re.match(rf"{MINUTES}\d", cell) for cell in cells) else ""
    return f"{minutes}{ANY_NUMBER} *{spelling}"


def _telling(tail: list[Part], head: list[Part]) -> list[Part]:
    """As much of what follows the figures as names work, or tells rows apart."""
    columns = [part.values for part in head if part.values]
    kept = 0
    for count, part in enumerate(tail, 1):
        if not part.values or part.title == "correct" or any(map(_is_remark, part.values)):
            tail[count - 1] = Part(f"(?:{part.regex})" if part.title else part.regex)
            continue
        before = len(set(zip(*columns, strict=True))) or 1
        apart = len(set(zip(*columns, part.values, strict=True))) > before
        if apart or (names_work(part.title) and part.title != "size"):
            columns.append(part.values)
            kept = count
        else:
            tail[count - 1] = Part(f"(?:{part.regex})")
    # A name would stop at its first letter, if nothing had to follow it.
    return [*tail, Part(" *$")] if kept and tail[kept - 1].regex.endswith("?") else tail[:kept]


def _is_remark(text: str) -> bool:
    return bool(re.search(r"\d[.,]\d|\d%|\de[-+]", text))


def _words_apart(own: Sequence[str], others: Sequence[str]) -> list[str]:
    """A few words, of which each of the `others` has one, and none of our `own`."""
    ours = {word for line in set(own) for word in _words(line)}
    theirs = [[word for word in _words(line) if word not in ours] for line in others]
    uses = Counter(word for words in theirs for word in set(words))
    chosen: list[str] = []
    for words in theirs:
        if words and not set(words) & set(chosen):
            chosen.append(max(words, key=lambda word: (_is_part(word), uses[word])))
    return chosen[:8]


def _words(line: str) -> Iterator[str]:
    return (word for word in re.findall(r"\w+", line) if not word[0].isdigit())
