"""`site-build changes`: what a built site says has changed, or only what is new since another."""

import json
from argparse import Namespace
from pathlib import Path

import msgspec

from site_builder import limits
from site_builder.commands.printer import Printer, answer, inert
from site_builder.diagnostics import refusal
from site_builder.export.news import as_markdown, as_text, new_since
from site_builder.published.changes import Changes


def run(options: Namespace, _: Printer) -> int:
    found, content = _changes_of(options.site)
    if options.since:
        found.changes = new_since(_changes_of(options.since)[0].changes, found.changes)
    noun = "new change" if options.since else "change"
    if options.format == "json":
        wanted = {change.id for change in found.changes}
        data = json.loads(content)
        data["changes"] = [entry for entry in data["changes"] if entry["id"] in wanted]
        report = json.dumps(data, indent=2)
    elif options.format == "markdown":
        report = as_markdown(found, noun, options.base_url)
    else:
        report = "\n".join(map(inert, as_text(found, noun)))
    answer(report)
    return 0


def _changes_of(site: Path) -> tuple[Changes, bytes]:
    file = site / "changes.json" if site.is_dir() else site
    remedy = "Give a built site, or its changes.json."
    if not file.is_file():
        build_it = "Build the site first, or give the folder of one that is built."
        raise refusal("does not exist", build_it, file=str(file))
    if file.stat().st_size > limits.FILE_BYTES:
        message = f"is over the limit of {limits.FILE_BYTES // limits.MEGABYTE} MB on file size"
        raise refusal(message, "Build a site of fewer results.", file=str(file))
    try:
        content = file.read_bytes()
        return msgspec.json.decode(content, type=Changes), content
    except (msgspec.MsgspecError, ValueError, RecursionError) as error:
        raise refusal(f"is not a list of changes: {error}", remedy, file=str(file)) from None
