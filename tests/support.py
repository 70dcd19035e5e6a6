"""Runs site-build as a user does, and reads what it wrote."""

import contextlib
import io
import json
import os
import re
import subprocess
import sys
from functools import cached_property
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple

import pytest

from site_builder.cli import main

REPOSITORY = Path(__file__).resolve().parents[1]
SHARED = REPOSITORY.parent / "shared"
COMMAND = [sys.executable, "-m", "site_builder"]
STEADY = [100, 101, 99, 100.5, 99.5, 100.2, 99.8, 100.1]


def need(what, available, reason):
    """Skips for want of a tool, unless SITE_BUILD_REQUIRE lists it, as it does in CI."""
    if not available:
        required = what in os.environ.get("SITE_BUILD_REQUIRE", "").split(",")
        (pytest.fail if required else pytest.skip)(reason)


def row(implementation="a", scale=1, **fields):
    """A plain row of about 100 µs times `scale`, unless `fields` gives a time or a status."""
    made = {"kernel": "softmax", "implementation": implementation, "hardware": "NVIDIA L4"}
    if not any(key.endswith(("_ns", "_us", "_ms", "_s")) or key == "status" for key in fields):
        made["samples_us"] = [round(sample * scale, 6) for sample in STEADY]
    return made | fields


def codes(owner):
    return {warning["code"] for warning in owner["warnings"]}


def by_name(cohort):
    return {run["implementation"]: run for run in cohort["runs"]}


def tree(folder):
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def strict_json(text):
    """As a browser parses it."""
    return json.loads(text, parse_constant=lambda name: pytest.fail(f"{name} in JSON"))


def started(folder, *words):
    """A new process, for a test to follow while it runs. `stdout` has both streams."""
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    return subprocess.Popen([*COMMAND, *map(str, words)], cwd=folder, **streams)


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @classmethod
    def of(cls, status, out, err):
        """Without the time that it took, so that no test can come to depend on the clock."""
        return cls(status, out, re.sub(r", [0-9.]+ s\)", ")", err))

    @property
    def json(self):
        return strict_json(self.out)


class Project:
    """A publisher's folder, which commands run in."""

    def __init__(self, folder):
        self.folder = folder
        self.records = folder / "content" / "records"
        self.output = folder / "_site"
        folder.mkdir(parents=True, exist_ok=True)

    def write(self, name, content):
        """Bytes and text are written as they are, and anything else as JSON."""
        if not isinstance(content, bytes | str):
            content = json.dumps(content, indent=1)
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def record(self, name, content):
        return self.write(self.records / name, content)

    def rows(self, *rows, name="rows.jsonl"):
        return self.record(name, "".join(json.dumps(one) + "\n" for one in rows))

    def run(self, *words):
        """In this process, which is quick, and lets any traceback fail the test."""
        out, err = io.StringIO(), io.StringIO()
        alone = (
            [] if words[:1] in (("init",), ("schema",), ("changes",), ("pick",)) else ["--jobs=1"]
        )
        with (
            contextlib.chdir(self.folder),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            try:
                status = main([*map(str, words), *alone])
            except SystemExit as stop:
                status = stop.code
        return Outcome.of(status, out.getvalue(), err.getvalue())

    def launch(self, *words, env=None, **options):
        """In a process of its own."""
        done = subprocess.run(
            [*COMMAND, *map(str, words)],
            cwd=self.folder,
            env=os.environ | (env or {}),
            capture_output=True,
            encoding="utf-8",
            timeout=300,
            check=False,
            **options,
        )
        return Outcome.of(done.returncode, done.stdout, done.stderr)

    def build(self, *words):
        outcome = self.run(*words, "--format=json")
        assert outcome.status == 0, [found["message"] for found in outcome.json["diagnostics"]]
        return Site(self.output, outcome.json)

    def errors(self, *words):
        """The errors of a `check` that must fail."""
        outcome = self.run("check", *words, "--format=json")
        assert outcome.status == 1, outcome.out
        return [found for found in outcome.json["diagnostics"] if found["level"] == "error"]

    def error(self, *words):
        (only,) = self.errors(*words)
        return only


class Site:
    def __init__(self, folder, report=None):
        self.folder = folder
        self.summary = report and report["summary"]
        self.diagnostics = report and report["diagnostics"]
        self.index = self.json("index.json")
        self._listings = {listing["id"]: listing for listing in self.index["kernels"]}

    def json(self, path):
        return strict_json((self.folder / path).read_bytes())

    @cached_property
    def kernels(self):
        return [self.json(listing["data"]) for listing in self.index["kernels"]]

    @property
    def cohorts(self):
        return [cohort for kernel in self.kernels for cohort in kernel["cohorts"]]

    @property
    def runs(self):
        return [run for cohort in self.cohorts for run in cohort["runs"]]

    @property
    def cohort(self):
        (only,) = self.cohorts
        return only

    @property
    def run(self):
        (only,) = self.runs
        return only

    def kernel(self, name=None):
        (listing,) = (k for k in self.index["kernels"] if name in (None, k["name"], k["id"]))
        return self.json(listing["data"])

    def url(self, kernel=None):
        """Of a kernel, given as its data or by name."""
        data = kernel if isinstance(kernel, dict) else self.kernel(kernel)
        return self._listings[data["id"]]["url"]

    def hardware_url(self, name):
        (listing,) = (model for model in self.index["hardware"] if model["name"] == name)
        return listing["url"]

    def page(self, path=None):
        return Page((self.folder / (path or self.url())).read_text("utf-8"))


class Page(HTMLParser):
    """A page as a browser with no scripts has it."""

    def __init__(self, html):
        super().__init__()
        self.html = html
        self.elements = []
        self._pieces = []
        self._in_code = False
        self.feed(html)
        self.text = " ".join("".join(self._pieces).split())

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))
        self._in_code = tag in ("script", "style")
        self._pieces.append(" " if tag in ("td", "th", "dd", "dt") else "")

    def handle_endtag(self, tag):
        self._in_code = False

    def handle_data(self, data):
        if not self._in_code:
            self._pieces.append(data)

    def values(self, *names):
        return [found[name] for _, found in self.elements for name in names if name in found]
