"""Questions about what was measured: which table and columns, in what unit, and with what end."""

import re
from collections.abc import Iterator

from site_builder.config import ASK
from site_builder.read.decode.numbers import Numbers
from site_builder.read.decode.table import column_name
from site_builder.read.tables import proposals
from site_builder.read.tables.fields import verdict_columns
from site_builder.read.tables.headings import heading, unit_of_label
from site_builder.read.tables.layout import FIGURE, IGNORE, PARAMETER, RIVAL, STEP
from site_builder.read.tables.outcomes import Outcomes, likely_status
from site_builder.read.tables.questions.question import (
    ROLE_LABELS,
    Answer,
    Question,
    about_column,
    role_rule,
)
from site_builder.read.tables.shaping import named, unit_above
from site_builder.read.tables.sheets import Case
from site_builder.read.tables.values import split_unit
from site_builder.units import counted, listed
from site_builder.validation import quoted

_UNITS = ("ms", "us", "ns", "s", "GB/s", "TFLOPS", "GFLOPS")
_STATUSES = ("failed", "passed", "skipped")


def ask_table(case: Case) -> Iterator[Question]:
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


def ask_twins(case: Case) -> Iterator[Question]:
    layout = case.layout
    for column in layout.table.repeated:
        if column not in layout.stated and layout.roles[column] != IGNORE:
            doubt = "two columns with different values are named"
            roles = ("time", IGNORE) if layout.roles[column] == FIGURE else (PARAMETER, IGNORE)
            question = about_column(layout, column, "error", doubt, roles, sure=False)
            yield question._replace(prompt=f"What is the later {question.subject}?")


def ask_unit(case: Case) -> Iterator[Question]:
    layout, unit = case.layout, case.rule.unit
    if bare := [one.main.column for one in layout.series if not one.main.quantity]:
        titles = layout.titles(*bare)
        wrong = f"the rule's unit {quoted(unit)} is not a time, a size or a rate, so " * bool(unit)
        # To give a lone bare number a unit is to say that it is what was measured.
        lone = len(layout.series) == 1 and layout.series[0].name
        also = role_rule(layout, bare[0], "time") if lone else {}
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


def ask_decimal(case: Case) -> Iterator[Question]:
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


def ask_rates(case: Case) -> Iterator[Question]:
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
            answers = [Answer(ROLE_LABELS[IGNORE], role_rule(layout, column, IGNORE))]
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


def ask_times(case: Case) -> Iterator[Question]:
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
        yield about_column(layout, one.main.column, "notice", doubt, roles, sure=sure)


def ask_statuses(case: Case) -> Iterator[Question]:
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
