"""The commands and their options."""

import argparse
from pathlib import Path

from site_builder import __version__
from site_builder.cli import values

_SCHEMAS = (
    "record",
    "row",
    "bundle",
    "config",
    "index",
    "kernel",
    "changes",
    "leaderboard",
    "workloads",
)
_EXIT_STATUS = "exit status: 0 success, 1 bad input or a failed gate, 2 wrong usage"

_OVERVIEW = """\
  site-build                          build content/records into _site
  site-build results/ -o public       build any folder of results
  site-build check new.json           validate, and write nothing
  site-build setup results/           answer what a table leaves open, and save the rule
  site-build show results/            print who won, or one kernel's table
  site-build serve                    preview, reloading on change
  site-build add out.json             file tonight's results, with their commit
  site-build changes                  list what got slower or faster
  site-build compare old/ new/        fail if anything got slower
  site-build pick gemm m=300 n=5120   say which implementation is best for a shape
  site-build init my-index            start a repository for GitHub Pages"""
_EXAMPLES = {
    "build": "  site-build results/ more.csv -o public --base-url https://example.github.io/kernels/",
    "check": "  site-build check --strict --format github",
    "setup": "  site-build setup README.md results/",
    "show": """\
  site-build show results/ --kernel softmax --hardware H100 --as speedup
  site-build show --by revision --where n=1024 --as rate --update README.md --chart sgemm.svg""",
    "serve": "  site-build serve results/ --port 8080",
    "add": "  site-build add results/*.json --host ci --software torch=2.9.1",
    "changes": "  site-build changes _site --since yesterday/changes.json --format markdown",
    "compare": """\
  site-build compare old/ new/ --threshold 3
  site-build compare --from main --run './benchmark.sh {results}'
  site-build compare _site new/ --across host,software --format markdown
  site-build compare content/records --from v1.1 --to v1.2 --format markdown""",
    "pick": """\
  site-build pick gemm m=300 n=5120 k=3072 --site https://example.github.io/kernels/
  site-build pick --workloads model.csv --hardware H100 --format csv""",
    "init": "  site-build init my-index --install-from https://github.com/OWNER/site-build.git",
    "schema": "  site-build schema record > record.schema.json",
}
COMMANDS = tuple(_EXAMPLES)


def parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="site-build",
        description="Turns kernel benchmark results into a static site. With no command, builds.",
        epilog=f"examples:\n{_OVERVIEW}\n\n{_EXIT_STATUS}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"site-build {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(
            name,
            prog=f"site-build {name}",
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog=f"examples:\n{_EXAMPLES[name]}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )

    build = command("build", "build the site")
    _add_site_options(build)
    build.add_argument(
        "-o", "--output", type=Path, default=Path("_site"), metavar="DIR", help="default: _site"
    )
    check = command("check", "read and validate as a build does, and write nothing")
    _add_site_options(check)
    check.add_argument("--explain", action="store_true", help="say how each file was understood")
    for subparser in (build, check):
        formats = ("text", "github", "json")
        subparser.add_argument("--format", choices=formats, default="text", help="of diagnostics")
    setup = command("setup", "ask what tables leave open, save the rules in site.toml, and build")
    _add_paths(setup)
    _add_reading_options(setup)
    _add_show_options(command("show", "print the results as a table, and build no site"))
    serve = command("serve", "preview on this machine, reloading on change")
    _add_site_options(serve)
    serve.add_argument(
        "--port", type=values.port, default=8000, metavar="N", help="default: 8000; 0 picks one"
    )
    _add_sitting_options(command("add", "file a harness's output, with its commit and machine"))
    _add_changes_options(command("changes", "list the changes that a built site has found"))
    _add_compare_options(command("compare", "compare two sets of results, as a gate"))
    _add_pick_options(
        command("pick", "say which implementation is best for a shape, or a list of them")
    )
    init = command("init", "start a publisher's repository")
    init.add_argument("folder", nargs="?", type=Path, default=Path(), metavar="DIR")
    init.add_argument(
        "--install-from", metavar="URL", help="the git URL that workflows install site-build from"
    )
    init.add_argument(
        "--nightly", action="store_true", help="add a workflow that benchmarks every night"
    )
    gate = "add workflows that time each pull request, and comment on it"
    init.add_argument("--gate", action="store_true", help=gate)
    _add_quiet(init)
    schema = command("schema", "print a JSON Schema, for editors and consumers")
    schema.add_argument(
        "name", nargs="?", choices=_SCHEMAS, default="record", help="default: record"
    )
    if words[0] not in COMMANDS:
        return parser.parse_args(words)
    # Paths may stand on either side of the options.
    options = commands.choices[words[0]].parse_intermixed_args(words[1:])
    options.command = words[0]
    if words[0] == "compare" and (mistake := _mistake_in_compare(options)):
        commands.choices["compare"].error(mistake)
    if words[0] == "show" and options.last and options.by != "revision":
        commands.choices["show"].error("--last goes with --by revision")
    if words[0] == "pick" and bool(options.words) == bool(options.workloads):
        commands.choices["pick"].error("give a kernel and its sizes, or else --workloads")
    if words[0] == "pick" and options.totals and not options.workloads:
        commands.choices["pick"].error("--totals goes with --workloads")
    return options


def _mistake_in_compare(options: argparse.Namespace) -> str | None:
    if options.run:
        is_right = options.since and not options.old
        return None if is_right else "--run times two revisions: give --from, and no OLD or NEW"
    if options.sittings or options.hardware:
        return "--sittings and --hardware go with --run"
    two_sides = options.new and not (options.since or options.until)
    one_history = options.old and not options.new and options.since and options.until
    if two_sides or one_history:
        return None
    return "give OLD and NEW, or one history with --from and --to, or --from and --run"


def _add_pick_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("words", nargs="*", metavar="KERNEL NAME=VALUE", help="a kernel, and then its parameters")
    add(
        "--workloads",
        type=Path,
        metavar="CSV",
        help="a row for each call: kernel, calls and parameters",
    )
    add("--site", default="_site", metavar="DIR_OR_URL", help="a built site; default: _site")
    add("--hardware", metavar="NAME", help="such as H100")
    add("--host", metavar="NAME", help="a machine's name, or some words of it or of its hardware")
    add("--format", choices=("text", "json", "csv"), default="text")
    add("--totals", action="store_true", help="in CSV, a row for each implementation's total")


def _add_show_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    _add_paths(parser)
    add("--kernel", type=values.name, metavar="NAME", help="default: a line for each kernel")
    add("--hardware", type=values.name, metavar="NAME", help="such as H100")
    add("--host", type=values.name, metavar="NAME", help="a machine's label")
    add("--metric", type=values.name, metavar="NAME", help="such as latency or memory")
    add(
        "--where",
        type=values.parameters,
        action="extend",
        default=[],
        metavar="NAME=VALUE",
        help="only workloads with this parameter; may be repeated",
    )
    rows = "what the rows are; default: workload"
    add("--by", choices=("workload", "revision"), default="workload", help=rows)
    measures, figures = ("time", "rate", "speedup", "peak"), "what the figures are; default: time"
    add("--as", dest="measure", choices=measures, default="time", help=figures)
    add("--last", type=values.revisions, metavar="N", help="with --by revision, only the newest N")
    add("--all-branches", action="store_true", help="count the runs of every branch")
    add("--format", choices=("text", "markdown", "csv", "json"), default="text")
    markers = "put the table between this file's <!-- site-build --> and <!-- /site-build -->"
    add("--update", type=Path, metavar="README.md", help=markers)
    add("--chart", type=values.picture, metavar="FILE", help="draw it, as .svg or .png")
    add("--keep-going", action="store_true", help="use the valid runs")
    _add_reading_options(parser)


def _add_quiet(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-q", "--quiet", action="store_true", help="print errors only")


def _add_reading_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--config", type=Path, metavar="FILE", help="default: site.toml, if there is one")
    add("--strict", action="store_true", help="treat notices, such as an unknown field, as errors")
    processes = "processes to use; default: one for each core"
    add("-j", "--jobs", type=values.jobs, metavar="N", help=processes)
    _add_quiet(parser)


def _add_paths(parser: argparse.ArgumentParser) -> None:
    inputs = "result files or folders; default: content/records"
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help=inputs)


def _add_site_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    _add_paths(parser)
    _add_reading_options(parser)
    add("--base-url", type=values.base_url, metavar="URL", help="the site's public address")
    add("--keep-going", action="store_true", help="use the valid runs, and list what was left out")


def _add_sitting_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="FILE", help="result files, or a folder of them")
    add("--host", type=values.name, metavar="LABEL", help="the machine, whatever the files call it")
    device = "default: this machine's GPU, else its CPU"
    add("--hardware", type=values.name, metavar="NAME", help=device)
    add(
        "--software",
        type=values.version,
        action="append",
        default=[],
        metavar="NAME=VERSION",
        help="may be repeated",
    )
    add("--code", type=Path, metavar="DIR", help="the git checkout that was measured; default: .")
    add("--revision", type=values.line, metavar="NAME", help="default: its HEAD; '' for none")
    add(
        "--committed-at", type=values.time, metavar="TIME", help="default: the revision's, from git"
    )
    add(
        "--observed-at", type=values.time, metavar="TIME", help="default: now, or SOURCE_DATE_EPOCH"
    )
    add("--branch", type=values.line, metavar="NAME", help="default: the checkout's; '' for none")
    add("--command", dest="ran", metavar="TEXT", help="what was run to make the files")
    add("--into", type=Path, metavar="DIR", help="default: content/records")
    _add_reading_options(parser)


def _add_changes_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    site = "a built site or its changes.json; default: _site"
    add("site", nargs="?", type=Path, default=Path("_site"), metavar="SITE", help=site)
    add("--since", type=Path, metavar="SITE", help="list only what this earlier build lacks")
    add("--base-url", type=values.base_url, metavar="URL", help="the site's address, for links")
    add("--format", choices=("text", "markdown", "json"), default="text")


def _add_compare_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    results = "a result file, a folder of them, or a built site"
    add("old", type=Path, nargs="?", metavar="OLD", help=results)
    add("new", type=Path, nargs="?", metavar="NEW", help="likewise; or give --from and --to")
    revision = "a commit or tag in OLD; with --run, any revision that git knows"
    add("--from", dest="since", type=values.name, metavar="REV", help=revision)
    newer = "likewise; with --run, the working tree by default"
    add("--to", dest="until", type=values.name, metavar="REV", help=newer)
    timing = "time both revisions with this shell command, which writes into the folder {results}"
    add("--run", type=values.command, metavar="COMMAND", help=timing)
    add(
        "--sittings",
        type=values.sittings,
        metavar="N",
        help="reruns of each, with --run; default: 5",
    )
    device = "with --run, the device; default: this machine's GPU, else its CPU"
    add("--hardware", type=values.name, metavar="NAME", help=device)
    add("--allow-missing", action="store_true", help="pass though the new side lacks some results")
    least = "the least change that counts; default: 5, or in one history the site's own"
    add("--threshold", type=values.percent, metavar="PERCENT", help=least)
    despite = "match despite host, software, or host,software"
    add("--across", type=values.across, default=frozenset(), metavar="FIELDS", help=despite)
    ratios = "judge each ratio to the baseline timed with it, which cancels drift"
    add("--relative", action="store_true", help=ratios)
    alone = "judge runs that have only one figure by the threshold alone"
    add("--single-values", action="store_true", help=alone)
    add("--format", choices=("text", "markdown", "json"), default="text")
    _add_reading_options(parser)
