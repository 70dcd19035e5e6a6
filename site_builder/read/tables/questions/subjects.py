"""Questions about who ran what, and where: the rivals, the kernel, the device and the host."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from site_builder.config import ASK
from site_builder.diagnostics import Level
from site_builder.read.discover import SAYS_NOTHING
from site_builder.read.tables import proposals
from site_builder.read.tables.layout import IGNORE, PARAMETER
from site_builder.read.tables.questions.question import Answer, Question, about_column, role_rule
from site_builder.read.tables.sheets import BY_FILE, Case, Keys
from site_builder.units import listed
from site_builder.validation import quoted

_MOST_ANSWERS = 12


def _rival_answers(case: Case, column: str) -> Iterator[Answer]:
    layout = case.layout
    title, cells = layout.titles(column), layout.values.of(column)
    # A `pattern` splits the kernel's column, of which there is only one.
    if layout.having("kernel") in ([], [column]):
        kernel = case.rule.kernel or min(sheet.file.stem for sheet in case.sheets)
        for says, pattern in proposals.splits(cells):
            if "implementation" in pattern:
                keys = {"kernel": kernel, "pattern": pattern, **role_rule(layout, column, "kernel")}
                yield Answer(f"{title}, split: {says}", keys)
    yield Answer(f"{title}: {listed(cells)}", role_rule(layout, column, "implementation"))


def _rivals_are_named(case: Case) -> bool:
    layout, rule = case.layout, case.rule
    by_pattern = rule.pattern and layout.having("kernel")
    return bool(layout.wide or layout.having("implementation") or rule.implementation or by_pattern)


def ask_rivals(case: Case) -> Iterator[Question]:
    layout = case.layout
    if _rivals_are_named(case) or not layout.series:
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
    unsure = role_rule(layout, likely[0], ASK) if likely and not columns[likely[0]] else None
    subject = f"(perhaps {layout.titles(likely[0])} does)" if likely else ""
    doubt = "no column is known to name the implementation"
    yield Question("error", doubt, subject, "What names the rivals?", answers, unsure)


def ask_rows_or_columns(case: Case) -> Iterator[Question]:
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
        keys = role_rule(layout, columns[0][0], PARAMETER) if by_rows else {}
        answers.insert(len(answers) * by_rows, Answer(f"the titles {titles}", keys))
        doubt, subject = "the rivals may be named by", layout.titles(columns[0][0])
        level: Level | None = "notice" if by_rows else None
        unsure = None if by_rows else _unless_titles_compete(case, columns[0][0])
        yield Question(level, doubt, subject, "What names the rivals?", answers, unsure)


def _unless_titles_compete(case: Case, column: str) -> Keys | None:
    """A question mark for the column, where the titles are no likelier to name the rivals."""
    layout = case.layout
    return role_rule(layout, column, ASK) if proposals.leave_one_stranger(layout) else None


def ask_grid(case: Case) -> Iterator[Question]:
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


def ask_device(case: Case) -> Iterator[Question]:
    layout = case.layout
    column = not layout.having("hardware") and proposals.device_column(layout)
    if column and not case.rule.hardware and _follows_rivals(case, column):
        doubt = "rivals are not ranked against each other, because of"
        yield about_column(layout, column, "notice", doubt, ("hardware", IGNORE), sure=False)
    elif column and not case.rule.hardware:
        title = layout.titles(column)
        answers = [
            Answer(word, role_rule(layout, column, role))
            for word, role in (("yes", "hardware"), ("no", PARAMETER))
        ]
        doubt = "the hardware is not recorded, unless it is"
        yield Question("info", doubt, title, f"Is {title} the hardware?", answers)


def _follows_rivals(case: Case, column: str) -> bool:
    """Whether each implementation has a value of its own in it."""
    rivals, cells = case.rivals(), case.layout.table.cells[column]
    return 1 < len({*cells}) == len({*rivals}) == len({*zip(rivals, cells, strict=True)})


def ask_kernel(case: Case) -> Iterator[Question]:
    layout, first = case.layout, case.sheets[0].file
    if (
        case.rule.kernel
        or layout.having("kernel")
        or any("kernel" in s.fields for s in layout.series)
    ):
        return
    columns = proposals.kernel_columns(layout)[:_MOST_ANSWERS]
    answers = [
        Answer(f"{layout.titles(c)}: {listed(layout.values.of(c))}", role_rule(layout, c, "kernel"))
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
    prompt, doubt = "What names the kernel?", "each file is taken for a kernel of its own"
    if evident or apart:
        subject = f"(perhaps {layout.titles(columns[0][0])} names it)" if evident else ""
        answers.append(by_file._replace(keys=_kernel_by_file(case)))
        yield Question("notice", doubt, subject, prompt, answers, None, "kernel")
    elif SAYS_NOTHING.fullmatch(first.stem) or first.stem.lower() == "readme":
        yield Question(None, doubt, "", prompt, [by_file, *answers], None, "kernel")


def _kernel_by_file(case: Case) -> Keys:
    if len({sheet.file.stem for sheet in case.sheets}) == 1:
        return {"kernel": case.sheets[0].file.stem}
    return {} if case.rule.path else {"path": BY_FILE["kernel"]}


def _each_has_its_own_rivals(case: Case, groups: Sequence[str]) -> bool:
    """Whether the files fall into groups, of which no two share an implementation."""
    if len(set(groups)) < 2 or case.layout.wide:
        return False
    pairs = set(zip(case.rivals(), case.by_row(groups), strict=True))
    return len({rival for rival, _ in pairs}) == len(pairs)


def ask_host(case: Case) -> Iterator[Question]:
    files = [sheet.file for sheet, _ in case.parts]
    folders = [file.published.rpartition("/")[0] for file in files]
    stated = case.rule.host or case.layout.having("host") or files[0].sitting
    if not stated and not files[0].host_folder and _each_has_its_own_rivals(case, folders):
        name = PurePosixPath(files[0].boundary).name
        name = "one machine" if SAYS_NOTHING.fullmatch(name) else name
        answers = [Answer(f"yes: call it {quoted(name)}", {"host": name}), Answer("no", {})]
        subject = listed([quoted(folder) for folder in sorted(set(folders))])
        doubt = "rivals meet only if one machine timed them, and each folder is taken for one:"
        prompt = f"Did one machine time {subject}?"
        yield Question("info", doubt, subject, prompt, answers, None, "host")
