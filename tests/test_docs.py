"""The manual's commands run, its links lead somewhere, and its tables leave nothing out."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from site_builder.read.plain.schema import SYNONYMS
from site_builder.read.registry import NAMES
from site_builder.read.tables import names
from tests.forked import Forked
from tests.serving import serving
from tests.support import REPOSITORY, started

PAGES = [
    REPOSITORY / "README.md",
    REPOSITORY / "CHANGELOG.md",
    *sorted((REPOSITORY / "docs").glob("*.md")),
]
PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

_GIT = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_AUTHOR_NAME": "test", "GIT_COMMITTER_NAME": "test"}
_GIT["EMAIL"] = "test@example.org"

# A line that leaves a shell nothing to do.
_PLAIN_WORDS = re.compile(r"[\w ./:,=-]+")


def tokens(page):
    return MarkdownIt().parse(page.read_text("utf-8"))


def blocks(page):
    return [(token.info, token.content) for token in tokens(page) if token.type == "fence"]


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.+)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def quoted_in(*pages):
    quotations = re.findall(r"`([^`\n]+)`", "".join(map(read, pages)))
    return set(re.findall(r"[\w-]+", " ".join(quotations)))


def read(name):
    return (REPOSITORY / "docs" / name).read_text("utf-8")


def run_line(line, project):
    """Gives what site-build printed."""
    program, *words = shlex.split(line.replace(".venv/bin/", ""), comments=True)
    if program == "cd":
        project.folder /= words[0]
    elif program == "make":
        # These make the environment that this test is running in.
        subprocess.run(["make", "--dry-run", *words], cwd=REPOSITORY, check=True)
    elif words[:1] == ["serve"]:
        with serving(project, *words[1:], "--port=0", start=started) as preview:
            assert preview.get("index.html")[0] == 200
    elif program == "site-build" and _PLAIN_WORDS.fullmatch(line):
        with Forked(project.folder, *words) as process:
            said = process.stdout.read()
            assert process.wait() == 0, f"{line}\n{said}"
        return said
    else:
        env = os.environ | {"PATH": PATH, "GITHUB_STEP_SUMMARY": "summary.md"} | _GIT
        command = ["bash", "-c", line.replace(".venv/bin/", "")]
        done = subprocess.run(command, cwd=project.folder, env=env, capture_output=True, text=True)
        assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"
    return ""


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "sh" in dict(blocks(page))], ids=lambda page: page.name
)
def test_its_commands_succeed_and_print_what_it_shows(project, page):
    printed = ""
    for info, content in blocks(page):
        if name := info.partition(" file=")[2]:
            project.write(name, content)
        elif info == "sh":
            printed = "".join(run_line(line, project) for line in content.splitlines())
        elif info == "text output":
            assert content in printed, printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_its_links_lead_somewhere(page):
    inline = (child for token in tokens(page) for child in token.children or ())
    targets = filter(None, (child.attrGet("href") or child.attrGet("src") for child in inline))
    for target in (target for target in targets if "://" not in target):
        path, _, anchor = target.partition("#")
        file = page.parent / path if path else page
        assert file.exists() and (not anchor or anchor in anchors(file)), target


def test_it_lists_every_name_that_gives_a_column_its_role():
    lists = [value for key, value in vars(names).items() if key.isupper()]
    listed = {re.sub("_idx?$", "", name) for own in (*lists, SYNONYMS) for name in own}
    assert listed <= quoted_in("tables.md")


def test_it_names_every_format():
    assert set(NAMES) <= quoted_in("formats.md", "tools.md")


@pytest.mark.parametrize(
    ("schema", "pages"),
    [
        ("config", ["configuration.md", "decisions.md", "badges.md"]),
        *((name, ["json.md"]) for name in ("index", "kernel", "changes", "workloads")),
    ],
)
def test_it_names_every_field(project, schema, pages):
    found = project.run("schema", schema).json
    shapes = (found, *found["$defs"].values())
    fields = {field for shape in shapes for field in shape.get("properties", ())}
    assert fields <= quoted_in(*pages)
