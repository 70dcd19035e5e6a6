"""Reports the rules, and the settings in them, that do nothing."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from site_builder.config import Project, Rule
from site_builder.diagnostics import Diagnostic, Level
from site_builder.identity import one_spelling
from site_builder.model import Run, Runs, hardware_named
from site_builder.privacy import public_name
from site_builder.read import registry
from site_builder.read.reading import FileResult
from site_builder.read.stamps import moment_in_name
from site_builder.units import counted, listed
from site_builder.validation import quoted

# The settings that give way to a file, and what a run has for each.
_IN_A_RUN: dict[str, Callable[[Run], object]] = {
    "host": lambda run: run.host.label,
    "hardware": lambda run: run.host.hardware.name,
    "kernel": lambda run: run.kernel.name,
    "implementation": lambda run: a.model if (a := run.details.attempt) else run.implementation,
    "timer": lambda run: run.protocol.timer,
    "revision": lambda run: run.revision_name,
    "observed_at": lambda run: run.observed_at,
    "committed_at": lambda run: run.committed_at,
}
_REMEDIES = {
    "host": "To rename a machine that files name, give it an alias under [hosts].",
    "hardware": "To rename a device that files name, give it an alias under [hardware].",
}


def effects_of(
    rule: Rule, sources: Mapping[str, int], runs: Runs
) -> tuple[tuple[int, str, str | None], ...]:
    """For each setting: its rule, its name, and what the file has if no run took it."""
    effects, likes = [], runs.likes
    for key in sorted(sources.keys() & _IN_A_RUN.keys()) if runs else ():
        wanted, found = _as_in_a_run(key, rule), _IN_A_RUN[key]
        # Readers may add to a timer's name.
        used = any(
            str(wanted) in str(found(run)) if key == "timer" else found(run) == wanted
            for run in likes
        )
        effects.append((sources[key], key, None if used else str(found(likes[0]) or "")))
    return tuple(effects)


def _as_in_a_run(key: str, rule: Rule) -> object:
    text = getattr(rule, key)
    if key.endswith("_at"):
        return moment_in_name(text, rule.dates)
    return public_name(one_spelling(hardware_named(text).name if key == "hardware" else text))


def check_rules(
    project: Project, results: list[FileResult], level: Level | None
) -> Iterator[Diagnostic]:
    """`level` is for a rule that matches nothing. With None, that is not reported."""
    rules, file = project.config.source, str(project.config_file)
    matched: dict[tuple[int, bool], list[FileResult]] = defaultdict(list)
    for result in results if rules else ():
        for match in result.matched_rules:
            matched[match].append(result)
    unused: dict[str, str] = {}
    for index, rule in enumerate(rules):
        field = f"source[{index}]"
        if rule.format and rule.format not in registry.NAMES:
            message = f"unknown format {quoted(rule.format)}"
            remedy = f"Use one of {', '.join(registry.NAMES)}."
            yield Diagnostic("error", message, remedy, file, None, field)
        hits, misses = matched[index, True], matched[index, False]
        if not hits and not misses:
            unused[field] = quoted(rule.match if "match" in rule.model_fields_set else rule.path)
        elif rule.path and (names := [quoted(r.file.published) for r in misses if r.format]):
            message = f"does not match {counted(len(names), 'file')}: {listed(names, 3)}"
            remedy = "Correct it, or narrow the rule's `match`."
            severity: Level = "info" if hits else level or "info"
            yield Diagnostic(severity, message, remedy, file, None, f"{field}.path")
    yield from _without_effect(results if rules else (), file)
    yield from _unmatched(unused, level, file)


def _unmatched(unused: Mapping[str, str], level: Level | None, file: str) -> Iterator[Diagnostic]:
    if unused and level == "info":
        message = f"no file here matches the rules for {listed(list(unused.values()), 3)}"
        yield Diagnostic(level, message, "", file)
    elif level:
        for field, glob in unused.items():
            message, remedy = f"the rule for {glob} matches no file", "Correct or remove it."
            yield Diagnostic(level, message, remedy, file, None, field)


def _without_effect(results: Sequence[FileResult], file: str) -> Iterator[Diagnostic]:
    effects: dict[tuple[int, str], set[str | None]] = defaultdict(set)
    for result in results:
        for index, key, instead in result.rule_effects:
            effects[index, key].add(instead)
    for (index, key), found in sorted(effects.items()):
        if None not in found:
            names = sorted(quoted(text) for text in found if text)
            cause = f"the files give {listed(names, 3)}" if names else "their format ignores it"
            remedy = _REMEDIES.get(key, "A value in a file wins over a rule's, so remove it.")
            field = f"source[{index}].{key}"
            yield Diagnostic("info", f"has no effect, because {cause}", remedy, file, None, field)
