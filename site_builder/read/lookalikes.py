"""Notices names that split one history into many, and prints the setting that joins them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from site_builder.config import Config, Project, literal_glob, name_matches, toml_table
from site_builder.diagnostics import Diagnostic
from site_builder.read.reading import FileResult
from site_builder.read.stamps import names_in, pattern_for
from site_builder.units import listed
from site_builder.validation import quoted

# As GitHub, GitLab, Kubernetes, EC2 and Docker name a machine that lives for one job.
_THROWAWAY = re.compile(
    r"(?P<prefix>fv-az|runnervm|pkrvm)[\w-]+"
    r"|(?P<prefix2>(?:[a-z][a-z0-9]*-)*?(?:runner|runners|agent|pod|job|ci|gha)-)[\w.-]*\d[\w.-]*"
    r"|(?P<prefix3>ip-)\d+-\d+-\d+-\d+[\w.-]*|(?P<prefix4>)[0-9a-f]{12}",
    re.IGNORECASE,
)
# Other labels are taken for runners' once so many have each been seen on a day of its own.
_ONE_DAY_HOSTS = 5
_MOST_RULES = 5


def lookalikes(project: Project, results: Sequence[FileResult]) -> Iterator[Diagnostic]:
    read = [result for result in results if result.runs]
    yield from _stamped_names(read)
    yield from _runners(project, read)


def throwaway_prefix(label: str) -> str | None:
    """What a runner's label shares with the next night's. None for any other label."""
    found = _THROWAWAY.fullmatch(label[:200])
    return found[found.lastgroup or 0] if found else None


def _stamped_names(results: Sequence[FileResult]) -> Iterator[Diagnostic]:
    names: dict[tuple[str, str, str], set[str]] = defaultdict(set)
    for result in results:
        run, file = result.runs.likes[0], result.file
        for folder in names_in(run.host.folder or ""):
            if found := pattern_for(folder):
                names["folder", *found].add(folder)
        if file.stem in (run.implementation, run.kernel.name):
            for name in names_in(f"{file.published.rpartition('/')[0]}/{file.stem}")[-1:]:
                if found := pattern_for(name):
                    names["file", *found].add(name)
    several = [(key, sorted(found)) for key, found in names.items() if len(found) > 1]
    for (kind, looks, pattern), examples in sorted(several)[:_MOST_RULES]:
        effect = "is a machine of its own" if kind == "folder" else "names something of its own"
        rest = "(?:[-_.@+ ][^/]*)?/" if kind == "folder" else "[-_.@+ ][^/]*$"
        if looks == "commits" and any(re.search(r"[-_]v\d", name) for name in examples):
            pattern += r"(?:[-_](?P<tag>v\d+(?:\.\d+)+))?"
        yield Diagnostic(
            "info",
            f"the {kind} names {listed([*map(quoted, examples)], 3)} look like {looks}, "
            f"but each {effect}",
            "To follow them through time, add this rule to site.toml:",
            rule=toml_table("[[source]]", {"path": f"(?:^|/){pattern}{rest}"}),
        )


def _runners(project: Project, results: Sequence[FileResult]) -> Iterator[Diagnostic]:
    days: dict[str, set[object]] = defaultdict(set)
    runs = (run for result in results for run in result.runs.likes)
    for label, when in {(run.host.label, run.observed_at) for run in runs}:
        if label:
            days[label].add(when and when.date())
    config = project.config
    for prefix, labels in _by_prefix(days, config).items():
        if not _are_runners(prefix, labels, days):
            continue
        glob = f"{literal_glob(prefix)}*" if prefix else "[0-9a-f]" * 12
        # An alias must not take in a host that is no runner.
        caught = {label for label in days if name_matches(glob, label)}
        keys = [glob] if caught == set(labels) else labels
        table = toml_table("[hosts]", dict.fromkeys(keys, "ci"))
        has_table = "hosts" in config.model_fields_set
        yield Diagnostic(
            "info",
            f"the machines {listed([*map(quoted, labels)], 3)} look like throwaway runners, "
            "and each has a history of its own",
            "If they are one kind of machine, add this "
            + ("under [hosts] in site.toml:" if has_table else "to site.toml:"),
            rule=table.partition("\n")[2] if has_table else table,
        )


def _by_prefix(labels: Iterable[str], config: Config) -> dict[str, list[str]]:
    """Those that no alias covers yet."""
    alike: dict[str, list[str]] = defaultdict(list)
    for label in sorted(labels):
        if label in config.hosts.values() or config.alias_key(label):
            continue
        if (prefix := throwaway_prefix(label)) is not None:
            alike[prefix].append(label)
        elif not pattern_for(label):
            alike[re.sub(r"[^-_]*$", "", label) or re.sub(r"\d.*", "", label)].append(label)
    return alike


def _are_runners(prefix: str, labels: list[str], days: Mapping[str, set[object]]) -> bool:
    if sum(throwaway_prefix(label) is not None for label in labels) >= 2:
        return True
    seen = [day for label in labels for day in days[label]]
    one_day_each = None not in seen and len(set(seen)) == len(seen) == len(labels)
    return bool(prefix) and one_day_each and len(labels) >= _ONE_DAY_HOSTS
