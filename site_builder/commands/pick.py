"""`site-build pick`."""

import json
import re
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from site_builder import limits
from site_builder.commands.printer import Printer, answer, inert
from site_builder.diagnostics import InputError, refusal
from site_builder.pick import report
from site_builder.pick.choosing import Pick, Picker, Question
from site_builder.pick.site import BuiltSite
from site_builder.units import listed
from site_builder.validation import quoted


def run(options: Namespace, _: Printer) -> int:
    site = BuiltSite(options.site)
    picker = Picker(site, options.hardware, options.host)
    if options.workloads:
        picks = [_located(picker, one, options.workloads) for one in _listed_in(options.workloads)]
        _refuse_several_hosts(picks)
    else:
        picks = [picker.pick(_typed(options.words))]
        if not picks[0].kernel:
            names = listed(list({kernel.name: None for kernel in site.kernels}), 12)
            raise refusal(picks[0].answer.reason or "", f"The site has {names}.")
    if options.format == "json":
        answer(json.dumps(report.as_data(picks, site.root), indent=2))
    elif options.format == "csv":
        answer("\n".join(report.as_csv(picks, site.root)))
    else:
        lines = (
            report.list_as_text(picks, site.root)
            if options.workloads
            else report.one_as_text(picks[0], site.root)
        )
        answer("\n".join(map(inert, lines)))
    return 0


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


def _located(picker: Picker, question: Question, path: Path) -> Pick:
    try:
        return picker.pick(question)
    except InputError as error:
        (found,) = error.diagnostics
        raise InputError(
            found if found.file else replace(found, file=str(path), line=question.line)
        ) from None


def _refuse_several_hosts(picks: list[Pick]) -> None:
    """Times from two machines are never summed."""
    hosts = {(own.host, own.hardware_name): None for pick in picks if (own := pick.setting)}
    if len(hosts) > 1:
        names = listed([f"{quoted(host)} ({model})" for host, model in hosts], 8)
        raise refusal(
            f"these kernels were measured on several machines: {names}",
            "Choose one with --host and --hardware.",
        )
