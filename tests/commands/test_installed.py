"""Installed as a publisher installs it, away from this checkout. Needs a package index."""

import os
import shlex
import shutil
import subprocess
import sys
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest
import yaml

from tests.crawl import crawl, hosted
from tests.support import REPOSITORY, Site, row, tree

SOURCES = ["site_builder", "templates", "static", "pyproject.toml", "README.md", "LICENSE"]


def shell(command, folder, **env):
    done = subprocess.run(
        ["bash", "-ec", command], cwd=folder, env=os.environ | env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A git repository of the files as they are now."""
    folder = tmp_path_factory.mktemp("clone")
    for name in SOURCES:
        copy = shutil.copytree if (REPOSITORY / name).is_dir() else shutil.copy
        copy(REPOSITORY / name, folder / name)
    shutil.copy(REPOSITORY / ".gitignore", folder)
    author = "-c user.name=test -c user.email=test@example.org -c commit.gpgsign=false"
    shell(f"git init -q && git add . && git {author} commit -qm test", folder)
    return folder


@pytest.fixture(scope="module")
def path(clone, tmp_path_factory):
    """PATH for a clean environment that holds the wheel, built by way of the sdist."""
    folder = tmp_path_factory.mktemp("installed")
    python, wanted = shlex.quote(sys.executable), "-q pip dist/*.tar.gz"
    shell(f"{python} -m build --sdist --no-isolation -o dist '{clone}'", folder)
    shell(f"{python} -m venv --without-pip env", folder)
    # As in the Makefile: uv where it can reach an index, since it has the libraries unpacked.
    with_uv = f"{python} -m uv pip install --python env {wanted}"
    shell(f"{with_uv} || {python} -m pip --python env install {wanted}", folder)
    return f"{folder / 'env' / 'bin'}{os.pathsep}{os.environ['PATH']}"


def fetch(url):
    try:
        with build_opener(ProxyHandler({})).open(url) as response:
            return response.read()
    except HTTPError:
        return None


def test_from_nothing_to_a_site_under_a_sub_path(project, clone, path):
    shell(f"site-build init --install-from '{clone.as_uri()}'", project.folder, PATH=path)
    project.rows(row(), row("b", 2), row(kernel="scan"))
    shell("site-build -o from-wheel --base-url https://example.org/repo", project.folder, PATH=path)

    # The workflows then install it again, from the git URL.
    shell("python -m pip uninstall -qy site-build", project.folder, PATH=path)
    done = []
    for name, job in (("check", "check"), ("pages", "build")):
        workflow = yaml.safe_load((project.folder / f".github/workflows/{name}.yml").read_text())
        for step in workflow["jobs"][job]["steps"]:
            # Both install it in the same words.
            if step in done or "run" not in step or "nightly" in step["name"]:
                continue
            done.append(step)
            env = step.get("env", {}).copy()
            if env.get("BASE_URL") == "${{ steps.pages.outputs.base_url }}":
                env["BASE_URL"] = "https://example.org/repo"
            shell(step["run"], project.folder, PATH=path, **env)

    assert tree(project.output) == tree(project.folder / "from-wheel")
    site = Site(project.output)
    with hosted(site.folder) as address:
        pages, faults = crawl(address, fetch)
    assert faults == [] and {site.url("softmax"), site.url("example softmax")} <= pages
