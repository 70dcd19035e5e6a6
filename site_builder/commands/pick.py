"""`site-build pick`."""

import json
import re
import shlex
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from site_builder import limits
from site_builder.commands.printer import Printer, answer, inert
from site_builder.diagnostics import InputError, refusal
from site_builder.pick import asking, report, totals_report
from site_builder.pick.choosing import Pick, Picker, Question
from site_builder.pick.machines import Where
from site_builder.pick.missing import Missing
from site_builder.pick.site import BuiltSite
from site_builder.units import listed
from site_builder.validation import quoted


def run(options: Namespace, _: Printer) -> int:
    site, where = BuiltSite(options.site), Where(options.hardware, options.host)
    picks = _all_listed(site, where, options) if options.workloads else [_one(site, where, options)]
    if options.format == "json":
        answer(json.dumps(report.as_data(picks, site.root), indent=2))
    elif options.format == "csv":
        lines = totals_report.as_csv(picks) if options.totals else report.as_csv(picks, site.root)
        answer("\n".join(lines))
    else:
        lines = (
            report.list_as_text(picks)
            if options.workloads
            else report.one_as_text(picks[0], site.root)
        )
        answer("\n".join(map(inert, lines)))
    return 0


def _one(site: BuiltSite, where: Where, options: Namespace) -> Pick:
    question = _typed(options.words)
    pick = Picker(site, where, [question]).pick(question)
    if isinstance(pick, Missing):
        pairs = (
            f"{name}={value}" for name, value in {**question.parameters, **pick.example}.items()
        )
        command = _command(options, [question.kernel, *pairs], pick.example_host)
        raise InputError(asking.for_one(pick, command))
    if not pick.kernel:
        names = listed(list({kernel.name: None for kernel in site.kernels}), 12)
        raise refusal(pick.answer.reason or "", f"The site has {names}.")
    return pick


def _all_listed(site: BuiltSite, where: Where, options: Namespace) -> list[Pick]:
    path = options.workloads
    questions = list(_listed_in(path))
    picker = Picker(site, where, questions)
    picks, gaps, faults = [], [], []
    for question in questions:
        try:
            pick = picker.pick(question)
        except InputError as error:
            (fault,) = error.diagnostics
            if fault.file:
                raise
            faults.append(replace(fault, line=question.line))
        else:
            if isinstance(pick, Missing):
                gaps.append(pick)
                faults += asking.for_row(pick, question.line)
            else:
                picks.append(pick)
    faults = [replace(fault, file=str(path)) for fault in asking.each_once(faults)]
    if hosts := asking.hosts_in_question(picks, gaps):
        command = _command(options, ["--workloads", str(path)], next(iter(hosts)))
        faults.insert(0, asking.for_host(hosts, command))
    if faults:
        raise InputError(*faults)
    return picks


def _command(options: Namespace, words: list[str], host: str | None) -> str:
    """The one that was typed, with other `words`, and with `host` if there is one."""
    flags = {
        "--host": host or options.host,
        "--hardware": options.hardware,
        "--site": options.site != "_site" and options.site,
        "--format": options.format != "text" and options.format,
    }
    for flag, value in flags.items():
        if value:
            words = [*words, f"{flag}={value}"] if value[0] == "-" else [*words, flag, value]
    return shlex.join(["site-build", "pick", *words, *(["--totals"] if options.totals else [])])


def _typed(words: list[str]) -> Question:
    pairs = [word.removesuffix(",").partition("=") for word in words[1:] if "=" in word]
    name = " ".join([words[0], *(word for word in words[1:] if "=" not in word)])
    parameters = {key: value for key, _, value in pairs}
    if len(parameters) < len(pairs):
        raise refusal("a parameter is given twice", "Give each once. For a list, use --workloads.")
    return Question(name, parameters)


def _listed_in(path: Path) -> Iterator[Question]:
    from site_builder.read.decode import Table, decode

    try:
        with decode(path, [lambda names, _: "kernel" in names]) as (table, _):
            if not isinstance(table, Table) or "kernel" not in table.columns or not table.lines:
                raise refusal(
                    "has no rows under a column `kernel`", "Give kernel, calls and the parameters."
                )
            if len(table.lines) > limits.PICKS:
                raise refusal(
                    f"is over the limit of {limits.PICKS:,} rows", "Split it into several files."
                )
            if table.faults:
                raise table.faults[0]
            for line, *cells in zip(table.lines, *table.cells.values(), strict=True):
                own = {
                    column: cell.strip() for column, cell in zip(table.columns, cells, strict=True)
                }
                kernel, calls = own.pop("kernel"), own.pop("calls", "") or "1"
                if not re.fullmatch(r"[1-9]\d{0,14}(\.0)?|[1-9]\d{0,2}(,\d{3}){1,4}", calls):
                    message = f"calls should be a whole number above 0, and is {quoted(calls)}"
                    raise refusal(message, "Correct it, or remove the row.", line=line)
                parameters = {
                    table.columns[column].strip(): cell for column, cell in own.items() if cell
                }
                yield Question(kernel, parameters, int(float(calls.replace(",", ""))), line)
    except InputError as error:
        raise InputError(*(replace(found, file=str(path)) for found in error.diagnostics)) from None
