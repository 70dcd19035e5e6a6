"""What only the publisher can say of a table, in the order that it must be asked."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from site_builder.config import ASK
from site_builder.diagnostics import Level
from site_builder.read.decode.numbers import Numbers
from site_builder.read.decode.table import column_name
from site_builder.read.discover import SAYS_NOTHING
from site_builder.read.tables import proposals
from site_builder.read.tables.fields import verdict_columns
from site_builder.read.tables.headings import heading, unit_of_label
from site_builder.read.tables.layout import CORRECT, FIGURE, IGNORE, PARAMETER, RIVAL, STEP, Layout
from site_builder.read.tables.outcomes import NO, YES, Outcomes, likely_status
from site_builder.read.tables.parting import parting_columns
from site_builder.read.tables.shaping import named, unit_above
from site_builder.read.tables.sheets import BY_FILE, Case, Keys
from site_builder.read.tables.values import split_unit
from site_builder.units import counted, listed
from site_builder.validation import quoted

_UNITS = ("ms", "us", "ns", "s", "GB/s", "TFLOPS", "GFLOPS")
_STATUSES = ("failed", "passed", "skipped")
_MOST_ANSWERS = 12
_ROLE_LABELS = {
    "time": "the figure to rank by",
    STEP: "a step or an overhead: shown, and ranked apart",
    RIVAL: "a rival of what each row names",
    "hardware": "the hardware: only rivals on one device are ranked together",
    IGNORE: "leave it out",
    PARAMETER: "part of the workload",
    "implementation": "part of the implementation's name",
    "status": "how the run ended",
    "max_error": "the output's largest error",
    CORRECT: "whether the output was right",
}


class Answer(NamedTuple):
    label: str
    keys: Keys


class Question(NamedTuple):
    # An error stops the file from being read. With None, only `setup` asks it.
    level: Level | None
    # For a diagnostic, which lists the subjects of one doubt together.
    doubt: str
    subject: str
    prompt: str
    # The best proposal first.
    answers: Sequence[Answer]
    # What a printed rule says instead, where nothing bears out a proposal.
    unanswered: Keys | None = None
    # The setting that takes any other answer, as typed.
    free_key: str = ""
    line: int | None = None


def interview(case: Case, choose: Callable[[Case, Question], Keys]) -> Case:
    """Each answer changes what the later questions see."""
    for ask in (*_BLOCKING, *_OTHERS):
        for question in list(ask(case)) if case.parts or ask is _table else ():
            case = case.answered(choose(case, question))
    return case


def is_blocked(case: Case) -> bool:
    return any(any(True for _ in ask(case)) for ask in _BLOCKING)


def _role(layout: Layout, column: str, role: str) -> Keys:
    twin = column in layout.table.repeated
    return {"columns": {column if twin else layout.table.title(column): role}}


def _about_column(
    layout: Layout, column: str, level: Level, doubt: str, roles: Sequence[str], *, sure: bool
) -> Question:
    title = layout.titles(column)
    labels = _ROLE_LABELS | ({"time": "a rival of the other columns"} if layout.wide else {})
    answers = [Answer(labels[role], _role(layout, column, role)) for role in roles]
    unanswered = None if sure else _role(layout, column, ASK)
    return Question(level, doubt, title, f"What is {title}?", answers, unanswered)


def _table(case: Case) -> Iterator[Question]:
    if case.parts:
        return
    tables = case.sheets[0].tables
    groups: dict[tuple[str, ...], list[int]] = {}
    for place, table in (named(tables, case.rule.table) or tables).items():
        groups.setdefault(tuple(table.columns.values()), []).append(place)
    ranked = []
    for header, places in groups.items():
        first = tables[places[0]]
        headings = [name for name in first.names if name and name != first.caption]
        exact = (name for name in headings if [*named(tables, name)] == places)
        choice = next(exact, places if places[1:] else places[0])
        rows = sum(len(tables[place].lines) for place in places)
        name = quoted(headings[-1]) if headings else "a table"
        label = f"{name} at line {first.header.line}, {counted(rows, 'row')} of {listed(header, 5)}"
        series = case.answered({"table": choice}).layout.series
        units = [one.main.quantity or unit_of_label(unit_above(first)) for one in series]
        timed = any(unit and unit.unit == "ns" for unit in units)
        results = re.search("(?i)result|bench|perf", " ".join(first.names[1:] or first.names))
        order = not any(units), not results, not timed, -rows
        shown = quoted(choice) if isinstance(choice, str) else f"{choice} ({name})"
        ranked.append((order, shown, Answer(label, {"table": choice})))
    ranked.sort(key=lambda entry: entry[0])
    answers = [answer for *_, answer in ranked]
    subject = listed([name for _, name, _ in ranked], 8)
    doubt = "several tables may hold the results:"
    if not named(tables, case.rule.table):
        doubt = f"the rule's table {quoted(case.rule.table)} is not among"
    yield Question("error", doubt, subject, "Which table holds the results?", answers)


def _twins(case: Case) -> Iterator[Question]:
    layout = case.layout
    for column in layout.table.repeated:
        if column not in layout.stated and layout.roles[column] != IGNORE:
            doubt = "two columns with different values are named"
            roles = ("time", IGNORE) if layout.roles[column] == FIGURE else (PARAMETER, IGNORE)
            question = _about_column(layout, column, "error", doubt, roles, sure=False)
            yield question._replace(prompt=f"What is the later {question.subject}?")


def _unit(case: Case) -> Iterator[Question]:
    layout, unit = case.layout, case.rule.unit
    if bare := [one.main.column for one in layout.series if not one.main.quantity]:
        titles = layout.titles(*bare)
        wrong = f"the rule's unit {quoted(unit)} is not a time, a size or a rate, so " * bool(unit)
        # To give a lone bare number a unit is to say that it is what was measured.
        lone = len(layout.series) == 1 and layout.series[0].name
        also = _role(layout, bare[0], "time") if lone else {}
        above = unit_above(layout.table)
        units = dict.fromkeys(filter(None, (above, *_UNITS)))
        answers = [Answer(name, {"unit": name, **also}) for name in units]
        prompt = f"What is the unit of {titles}?"
        yield Question(
            level="error",
            doubt=f"{wrong}no unit is given for",
            subject=titles,
            prompt=prompt,
            answers=answers,
            unanswered=None if above else {"unit": ASK, **also},
            free_key="unit",
        )


def _decimal(case: Case) -> Iterator[Question]:
    layout = case.layout
    figures = layout.having(FIGURE) if layout.table.delimiter else []
    numbers = Numbers(layout.table, case.rule.decimal, figures)
    for column in (c for c in figures if not layout.values.lists(c)):
        texts = {split_unit(cell)[0]: cell for cell in layout.values.of(column)}
        if not (text := next((t for t in texts if numbers.is_ambiguous(column, t)), None)):
            continue
        line = layout.table.lines[layout.table.cells[column].index(texts[text])]
        labels = {".": "it marks thousands", ",": "it marks decimals"}
        answers = [Answer(label, {"decimal": mark}) for mark, label in labels.items()]
        doubt, prompt = "the comma is ambiguous in", f"What is the comma in {quoted(text)}?"
        yield Question("error", doubt, quoted(text), prompt, answers, {"decimal": ASK}, line=line)
        return


def _rival_answers(case: Case, column: str) -> Iterator[Answer]:
    layout = case.layout
    title, cells = layout.titles(column), layout.values.of(column)
    # A `pattern` splits the kernel's column, of which there is only one.
    if layout.having("kernel") in ([], [column]):
        kernel = case.rule.kernel or min(sheet.file.stem for sheet in case.sheets)
        for says, pattern in proposals.splits(cells):
            if "implementation" in pattern:
                keys = {"kernel": kernel, "pattern": pattern, **_role(layout, column, "kernel")}
                yield Answer(f"{title}, split: {says}", keys)
    yield Answer(f"{title}: {listed(cells)}", _role(layout, column, "implementation"))


def _rivals(case: Case) -> Iterator[Question]:
    layout, rule = case.layout, case.rule
    if layout.wide or layout.having("implementation") or rule.implementation:
        return
    if (rule.pattern and layout.having("kernel")) or not layout.series:
        return
    stems = sorted({sheet.file.stem for sheet in case.sheets})
    columns = dict(proposals.rival_columns(layout)[:_MOST_ANSWERS])
    # Bare numbers are more often a size that we do not know.
    likely = [c for c in columns if layout.values.text(c) or proposals.is_knob(c) or c == "kernel"]
    answers = [answer for column in likely for answer in _rival_answers(case, column)]
    answers.append(Answer("none: it is all one implementation", {"implementation": stems[0]}))
    if stems[1:]:
        answers.append(
            Answer(f"each file is one: {listed(stems)}", {"path": BY_FILE["implementation"]})
        )
    answers += [a for c in columns if c not in likely for a in _rival_answers(case, c)]
    unsure = _role(layout, likely[0], ASK) if likely and not columns[likely[0]] else None
    subject = f"(perhaps {layout.titles(likely[0])} does)" if likely else ""
    doubt = "no column is known to name the implementation"
    yield Question("error", doubt, subject, "What names the rivals?", answers, unsure)


def _rows_or_columns(case: Case) -> Iterator[Question]:
    """Times whose titles name nobody, or nobody familiar, may be of rivals that a column names."""
    layout = case.layout
    nameless = not case.rule.implementation and not all(one.name for one in layout.series)
    if not layout.wide or (any(one.sure for one in layout.series) and not nameless):
        return
    columns = [p for p in proposals.rival_columns(layout) if nameless or layout.values.text(p[0])]
    if columns:
        titles = layout.titles(*(one.main.column for one in layout.series))
        answers = [a for column, _ in columns[:_MOST_ANSWERS] for a in _rival_answers(case, column)]
        by_rows = columns[0][1] and (
            nameless or not any(proposals.has_familiar_word(s.name) for s in layout.series)
        )
        keys = _role(layout, columns[0][0], PARAMETER) if by_rows else {}
        answers.insert(len(answers) * by_rows, Answer(f"the titles {titles}", keys))
        doubt, subject = "the rivals may be named by", layout.titles(columns[0][0])
        yield Question(
            "notice" if by_rows else None, doubt, subject, "What names the rivals?", answers
        )


def _grid(case: Case) -> Iterator[Question]:
    """Titles such as `torch_fwd` and `torch_bwd`."""
    layout = case.layout
    unsure = [one for one in layout.series if not one.sure]
    splits = proposals.splits([one.name for one in layout.series]) if unsure else ()
    answers = [Answer(says, {"pattern": pattern}) for says, pattern in splits]
    if answers and layout.wide and not case.rule.pattern:
        titles = layout.titles(*(one.main.column for one in unsure))
        doubt = "not ranked, since each title may name more than a rival:"
        answers.append(Answer("none of these: ask about each", {}))
        yield Question("notice", doubt, titles, f"What do {titles} name?", answers)


def _rates(case: Case) -> Iterator[Question]:
    """A rate beside a time is left out, which loses a rival that has no time."""
    layout = case.layout
    found = {
        c: heading(layout.table.title(c)) for c in layout.having(IGNORE) if c not in layout.stated
    }
    rates = {c: h for c, h in found.items() if h.quantity and h.quantity.name == "throughput"}
    starts = tuple(f"{column_name(one.name)}_" for one in layout.series)
    timed = [
        c
        for c, h in rates.items()
        if not h.subject or f"{column_name(h.subject)}_".startswith(starts)
    ]
    for column, rate in rates.items():
        alike = [c for c in rates if c != column and rates[c].quantity == rate.quantity]
        own = [c for c in alike if c in timed]
        familiar = proposals.has_familiar_word(rate.subject)
        if column not in timed and (familiar or own):
            title = layout.titles(column)
            answers = [Answer(_ROLE_LABELS[IGNORE], _role(layout, column, IGNORE))]
            if own := own or alike[:1]:
                roles = dict.fromkeys(map(layout.table.title, own), "time") | {
                    layout.table.title(column): RIVAL
                }
                rival = Answer(
                    f"a rival of {layout.titles(*own)}: rank by rates", {"columns": roles}
                )
                answers.insert(not familiar, rival)
            doubt = "left out, though each may be the rate of a rival:"
            yield Question(
                "notice" if familiar else "info", doubt, title, f"What is {title}?", answers
            )


def _times(case: Case) -> Iterator[Question]:
    layout = case.layout
    for one in (one for one in layout.series if not one.sure):
        part = not layout.wide or proposals.seems_a_part(layout, one)
        roles = [STEP, IGNORE, "time"] if part else ["time", STEP, IGNORE]
        if not layout.wide:
            rival = proposals.has_familiar_word(one.name) and not proposals.seems_a_part(
                layout, one
            )
            roles.insert(0 if rival else len(roles), RIVAL)
        cells = layout.values.of(one.main.column)
        # One round number all the way down is a setting, such as `timeout_ms`.
        setting = (
            roles[0] == STEP and len(cells) == 1 < len(layout.table.lines) and cells[0].isdigit()
        )
        roles.insert(0 if setting else len(roles), PARAMETER)
        doubt = "not ranked, since each may be a rival, a step or an overhead:"
        sure = part or proposals.seem_rivals(layout)
        yield _about_column(layout, one.main.column, "notice", doubt, roles, sure=sure)


def _statuses(case: Case) -> Iterator[Question]:
    layout, outcomes = case.layout, Outcomes(case.rule.statuses)
    for column in verdict_columns(layout):
        cells = sorted(set(layout.table.cells[column]))
        for word in [c for c in cells if not outcomes.status(layout.roles[column], c)][:30]:
            likely = likely_status(word)
            meanings = dict.fromkeys(filter(None, (likely, *_STATUSES)))
            yield Question(
                "notice",
                f"not ranked, since no status is known for the {layout.titles(column)}",
                quoted(word),
                f"What does {quoted(word)} mean in {layout.titles(column)}?",
                [Answer(status, {"statuses": {word: status}}) for status in meanings],
                None if likely else {"statuses": {word: ASK}},
            )


def _device(case: Case) -> Iterator[Question]:
    layout = case.layout
    column = not layout.having("hardware") and proposals.device_column(layout)
    named_already = case.rule.hardware or layout.having("hardware") or case.sheets[0].file.sitting
    if not (column or named_already or any("hardware" in one.fields for one in layout.series)):
        prompt, answers = "Which device ran these?", [Answer("not known", {})]
        yield Question(None, "", "", prompt, answers, None, "hardware")
    elif column and not case.rule.hardware and _follows_rivals(case, column):
        doubt = "rivals are not ranked against each other, because of"
        yield _about_column(layout, column, "notice", doubt, ("hardware", IGNORE), sure=False)
    elif column and not case.rule.hardware:
        title = layout.titles(column)
        answers = [
            Answer(word, _role(layout, column, role))
            for word, role in (("yes", "hardware"), ("no", PARAMETER))
        ]
        doubt = "the hardware is not recorded, unless it is"
        yield Question("info", doubt, title, f"Is {title} the hardware?", answers)


def _follows_rivals(case: Case, column: str) -> bool:
    """Whether each implementation has a value of its own in it."""
    rivals, cells = case.rivals(), case.layout.table.cells[column]
    return 1 < len({*cells}) == len({*rivals}) == len({*zip(rivals, cells, strict=True)})


def _kernel(case: Case) -> Iterator[Question]:
    layout, first = case.layout, case.sheets[0].file
    if (
        case.rule.kernel
        or layout.having("kernel")
        or any("kernel" in s.fields for s in layout.series)
    ):
        return
    columns = proposals.kernel_columns(layout)[:_MOST_ANSWERS]
    answers = [
        Answer(f"{layout.titles(c)}: {listed(layout.values.of(c))}", _role(layout, c, "kernel"))
        for c, _ in columns
    ]
    by_file = Answer(f"the file's name, as in {quoted(first.stem)}", {})
    apart = _each_has_its_own_rivals(case, [sheet.file.stem for sheet, _ in case.parts])
    evident = bool(columns) and columns[0][1]
    if apart and not evident:
        name = PurePosixPath(first.path).parent.name
        name = "kernel" if SAYS_NOTHING.fullmatch(name) else name
        answers.insert(
            0, Answer(f"all the files time one kernel, {quoted(name)}", {"kernel": name})
        )
    unnamed = SAYS_NOTHING.fullmatch(first.stem) or first.stem.lower() == "readme"
    if evident or apart or unnamed:
        doubt = "each file is taken for a kernel of its own"
        subject = f"(perhaps {layout.titles(columns[0][0])} names it)" if evident else ""
        prompt = "What names the kernel?"
        if evident or apart:
            several = len({sheet.file.stem for sheet in case.sheets}) > 1
            keys = {"path": BY_FILE["kernel"]} if several else {"kernel": first.stem}
            by_file = by_file._replace(keys={} if several and case.rule.path else keys)
            yield Question("notice", doubt, subject, prompt, [*answers, by_file], None, "kernel")
        else:
            yield Question(None, doubt, subject, prompt, [by_file, *answers], None, "kernel")


def _each_has_its_own_rivals(case: Case, groups: Sequence[str]) -> bool:
    """Whether the files fall into groups, of which no two share an implementation."""
    if len(set(groups)) < 2 or case.layout.wide:
        return False
    pairs = set(zip(case.rivals(), case.by_row(groups), strict=True))
    return len({rival for rival, _ in pairs}) == len(pairs)


def _parting(case: Case) -> Iterator[Question]:
    layout = case.layout
    values, table = layout.values, layout.table
    for column in parting_columns(case):
        cells = values.of(column)
        sittings = set(zip(case.sittings(), table.cells[column], strict=True))
        nightly = len(sittings) == len({sitting for sitting, _ in sittings})
        flag = {cell.lower() for cell in cells} <= YES | NO
        roles = [IGNORE, PARAMETER, "implementation"]
        if nightly:
            doubt = "each sitting is a workload of its own, because of"
            sure = len(cells) > 2 and all(any(map(str.isdigit, cell)) for cell in cells)
        else:
            doubt = "rivals are not ranked against each other, because of"
            if flag:
                roles = [PARAMETER, CORRECT, IGNORE]
            elif (
                values.numeric(column)
                and re.search("err|diff", column)
                and not layout.having("max_error")
            ):
                roles.insert(0, "max_error")
            elif all(map(str.isalpha, cells)) and any(map(likely_status, cells)):
                roles.insert(0, "status")
            sure = roles[0] not in (PARAMETER, "max_error") and (
                proposals.is_knob(column) or not values.whole(column)
            )
        yield _about_column(layout, column, "notice", doubt, roles, sure=sure)


def _knobs(case: Case) -> Iterator[Question]:
    """Tuning, such as a block size, that each rival sweeps in its own way."""
    layout = case.layout
    for column in filter(proposals.is_knob, [] if layout.wide else layout.open_parameters()):
        tried = defaultdict(set)
        for rival, cell in zip(case.rivals(), layout.table.cells[column], strict=True):
            tried[rival].add(cell)
        if len(tried) > 1 and len({frozenset(own) for own in tried.values()}) > 1:
            doubt = "rivals are not ranked against each other, because of"
            roles = ("implementation", PARAMETER)
            yield _about_column(layout, column, "notice", doubt, roles, sure=True)


def _after_figures(case: Case) -> Iterator[Question]:
    """What follows the figures is often a result, which would differ the next time."""
    layout = case.layout
    columns, values = list(layout.table.columns), layout.values
    start = min(map(columns.index, layout.having(FIGURE)), default=len(columns))
    for column in (c for c in layout.open_parameters() if columns.index(c) > start):
        cells = {cell.lower() for cell in values.of(column)}
        if layout.wide and cells & (NO - {"0", "0.0"}) and cells <= YES | NO:
            doubt = "a false may be a failed check in"
            yield _about_column(layout, column, "notice", doubt, (CORRECT, PARAMETER), sure=False)
        elif (
            values.fractional(column)
            and len(cells) > 1
            and not proposals.describes_work(layout, column)
        ):
            doubt = "these seem measured, and yet are part of the workload:"
            yield _about_column(layout, column, "info", doubt, (IGNORE, PARAMETER), sure=True)


def _host(case: Case) -> Iterator[Question]:
    files = [sheet.file for sheet, _ in case.parts]
    folders = [file.published.rpartition("/")[0] for file in files]
    stated = case.rule.host or case.layout.having("host") or files[0].sitting
    if not stated and not files[0].host_folder and _each_has_its_own_rivals(case, folders):
        name = PurePosixPath(files[0].boundary).name
        name = "one machine" if SAYS_NOTHING.fullmatch(name) else name
        answers = [Answer(f"yes: call it {quoted(name)}", {"host": name}), Answer("no", {})]
        subject = listed([quoted(folder) for folder in sorted(set(folders))])
        doubt = "rivals meet only if one machine timed them, and each folder is a host:"
        prompt = f"Did one machine time {subject}?"
        yield Question("info", doubt, subject, prompt, answers, None, "host")


_BLOCKING = (_table, _twins, _unit, _decimal, _rivals)
_OTHERS = (
    _rows_or_columns,
    _grid,
    _rates,
    _times,
    _device,
    _kernel,
    _parting,
    _knobs,
    _after_figures,
    _statuses,
    _host,
)
