"""What the publisher should hear once all runs are known: idle settings, or nothing to rank."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from site_builder.analysis.across_kernels.badges import badge_diagnostics
from site_builder.analysis.across_kernels.renames import renames
from site_builder.analysis.cohorts.grouping import unprefixed
from site_builder.analysis.inventory.decisions import DecisionsByKernel
from site_builder.analysis.inventory.kernel_runs import Inventory
from site_builder.analysis.inventory.result_table import ResultTable
from site_builder.analysis.peaks.devices import unmatched_peaks
from site_builder.analysis.results import Change
from site_builder.analysis.summaries import KernelSummary
from site_builder.columns import Coded, grouped
from site_builder.config import Decision, Project, literal_glob, toml_table
from site_builder.diagnostics import Diagnostic, Level
from site_builder.model import Run
from site_builder.read.stamps import for_any_stamp
from site_builder.units import listed
from site_builder.validation import quoted

# What runs must share to be ranked together, and what to do if they only seem to differ.
_REMEDIES = {
    "host": "If one machine timed both, give them one `host`, `hardware` and `software` in rules.",
    "workload": (
        'If a column does not describe the inputs, set it to "ignore" in a rule\'s `columns`.'
    ),
    "protocol": "Time both in the same way.",
    "metric or statistic": "Record the same figure for both.",
}


def inventory_diagnostics(
    inventory: Inventory, project: Project, unused: Level
) -> list[Diagnostic]:
    """`unused` is the level for a setting that matches nothing."""
    remedy = "Its key should be a label that a file or a folder gives, or a glob of such labels."
    file = str(project.config_file)
    idle = [
        Diagnostic(
            "info", f"the alias {quoted(key)} matches no machine", remedy, file, None, "hosts"
        )
        for key in inventory.unused_aliases
    ]
    return [
        *idle,
        *_idle_decisions(inventory, project, unused),
        *_gross_errors(inventory),
        *_renames(inventory, project),
        *unmatched_peaks(inventory.hardware, project, unused),
        *badge_diagnostics(inventory, project, unused),
        *_why_nothing_is_ranked(inventory),
    ]


def _idle_decisions(inventory: Inventory, project: Project, level: Level) -> Iterator[Diagnostic]:
    config, file = project.config, str(project.config_file)
    used = {decision for kernel in inventory.kernels for decision in kernel.decisions_in_use}
    for index, decision in enumerate(config.decision):
        if decision not in used:
            message = f"this decision selects nothing: {decision.text}"
            remedy = (
                "Give names as the site shows them, and a revision that was timed. Or remove it."
            )
            yield Diagnostic(level, message, remedy, file, None, f"decision[{index}]")
    for table, key in inventory.idle_renames:
        yield Diagnostic("info", f"the alias {quoted(key)} matches no name", "", file, None, table)


def idle_acceptances(kernels: Sequence[KernelSummary], project: Project) -> Iterator[Diagnostic]:
    """Those that select runs and yet no change, as at the last commit before a slowdown."""
    decisions = DecisionsByKernel(project.config.decision)
    setbacks: dict[Decision, list[Change]] = defaultdict(list)
    for kernel in kernels:
        changes = (change for timeline in kernel.timelines for change in timeline.changes)
        worse = [change for change in changes if change.direction == "worse"]
        for decision in decisions.of(kernel.kernel):
            setbacks[decision] += worse
    for index, decision in enumerate(project.config.decision):
        worse = setbacks[decision] if decision.accept and decision.revision else []
        commits = {c.after.revision.name for c in worse if c.after.revision and c.status == "open"}
        if commits and all(c.accepted != decision.accept for c in worse):
            message = f"this decision accepts no change: {decision.text}"
            remedy = f"Give the commit that a change came with: {listed(sorted(commits))}."
            file = str(project.config_file)
            yield Diagnostic("info", message, remedy, file, None, f"decision[{index}]")


def _gross_errors(inventory: Inventory) -> Iterator[Diagnostic]:
    by_file: dict[str, list[Run]] = defaultdict(list)
    for run in inventory.erring:
        by_file[run.origin.file.rpartition("/")[2]].append(run)
    for name, runs in by_file.items():
        worst = max(runs, key=lambda run: run.details.max_error or 0)
        error = worst.details.max_error or 0
        message = (
            f"{quoted(worst.implementation)} errs by {error:.3g} on {quoted(worst.kernel.name)}, "
            "far beyond other runs, so it is not ranked"
        )
        remedy = (
            "Add this rule to site.toml, with the largest error that you allow. "
            f"It fails this run, and {2 * error:.2g} would rank it:"
        )
        least = min(run.details.max_error or 0 for run in runs)
        rule = {"match": for_any_stamp(literal_glob(name)), "tolerance": float(f"{least / 2:.1g}")}
        yield Diagnostic(
            "notice", message, remedy, worst.origin.file, rule=toml_table("[[source]]", rule)
        )


def _renames(inventory: Inventory, project: Project) -> Iterator[Diagnostic]:
    for table, aliases in renames(inventory.table.runs):
        pairs = [f"{quoted(old)} stops as {quoted(new)} starts" for old, new in aliases.items()]
        # A name is looked up once, so whatever was renamed to the old one must follow it.
        earlier = getattr(project.config, table)
        aliases |= {key: aliases[name] for key, name in earlier.items() if name in aliases}
        has_table = table in project.config.model_fields_set
        where = f"under [{table}] in" if has_table else "in"
        remedy = f"If it was renamed, keep its history by putting this {where} site.toml:"
        rule = toml_table(f"[{table}]", aliases)
        yield Diagnostic(
            "info", listed(pairs, 3), remedy, rule=rule.partition("\n")[2] if has_table else rule
        )


def _why_nothing_is_ranked(inventory: Inventory) -> list[Diagnostic]:
    """Empty if two implementations meet anywhere, or if lone ones are followed through time."""
    table = inventory.table
    parts: dict[str, Coded[Any]] = {
        "host": table.setting.map(lambda setting: setting.host),
        "workload": Coded.of_integers(table.runs.rough_key),
        "protocol": table.runs.protocol.map(lambda protocol: protocol.key),
        "metric or statistic": table.runs.metric.map(unprefixed),
    }
    is_contested = any(len(kernel.implementations) > 1 for kernel in inventory.kernels)
    if _rivals(table, list(parts.values())) if is_contested else inventory.has_history:
        return []
    cause = "no kernel has two implementations that passed"
    remedy = "To see what was understood, run `site-build check --explain`."
    for waived in (*([name] for name in parts), list(parts)):
        if rows := _rivals(table, [parts[name] for name in parts if name not in waived]):
            first, second = table.runs.at(rows)
            differing = [name for name in waived if len(parts[name][rows].values) > 1]
            names = f"{quoted(first.implementation)} and {quoted(second.implementation)}"
            cause = f"on {quoted(first.kernel.name)}, {names} differ in {' and '.join(differing)}"
            remedy = f"{_REMEDIES[differing[0]]} {remedy}"
            break
    return [Diagnostic("info", f"nothing can be ranked: {cause}", remedy)]


def _rivals(table: ResultTable, shared: Sequence[Coded[Any]]) -> list[int]:
    """The rows of the first two implementations that passed on one kernel and share these."""
    rows = np.flatnonzero(table.runs.is_timed)
    alike = grouped(*(column.codes[rows] for column in (table.kernel_id, *shared)))
    firsts, name = rows[alike.first_rows[alike.of_row]], table.runs.implementation.codes
    rivals = np.flatnonzero(name[rows] != name[firsts])
    return [int(firsts[rivals[0]]), int(rows[rivals[0]])] if len(rivals) else []
