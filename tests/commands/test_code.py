"""From a number to its code: what is found, what is filed, and what is never published."""

import csv
import tomllib

import pytest

from tests import support
from tests.machines import Machine, git
from tests.read.examples import kernelbench_eval
from tests.support import Project, by_name, row, tree

RULE = '[[source]]\nmatch = "*.jsonl"\nsource_file = "kernels/{implementation}.cu"\n'
REPOSITORY = 'repository = "https://github.com/lab/gemm"\n'
TILED = "__global__ void tiled(float *x) {\n\tx[0] = 1;  // once\n}\n"
TOKEN = "hf_" + "a1B2" * 8 + "cd"


@pytest.fixture(autouse=True)
def machine(tmp_path_factory, monkeypatch):
    return Machine(tmp_path_factory.mktemp("machine") / "bin", monkeypatch)


def timed(name="tiled", scale=1, n=1, **fields):
    return row(name, scale, parameters={"n": n}, **fields)


def text_of(site, run):
    return (site.folder / run["code"]["text_url"]).read_text()


def said(site):
    return " ".join(found["message"] for found in site.diagnostics)


def holds(folder, text):
    return any(text.encode() in content for content in tree(folder).values())


def commit(project, code, subject):
    git(project.folder, "init", "-q")
    project.write("kernels/tiled.cu", code)
    git(project.folder, "add", "kernels")
    git(project.folder, "commit", "-qm", subject)
    return git(project.folder, "rev-parse", "HEAD")


def add(project, *words, rows=None):
    project.rows(*(rows or [timed()]), name="../../build/out.jsonl")
    outcome = project.run("add", "build/out.jsonl", *words)
    assert outcome.status == 0, outcome.err
    return outcome


def test_a_rule_names_each_file_and_one_copy_serves_every_run(project):
    project.write("site.toml", REPOSITORY + RULE)
    project.record("kernels/tiled.cu", TILED)
    project.record("kernels/unnamed.cu", "// nobody names me")
    runs = [timed(n=n, kernel=kernel, revision="v1") for n in (1, 2) for kernel in ("a", "b")]
    project.rows(*runs, timed("cuBLAS", kernel="a", revision="v1"), name="lab/rows.jsonl")
    site = project.build("--strict")
    ours = [run for run in site.runs if run["implementation"] == "tiled"]
    assert {(run["source_file"], run["source_url"], text_of(site, run)) for run in ours} == {
        ("kernels/tiled.cu", "https://github.com/lab/gemm/blob/v1/kernels/tiled.cu", TILED)
    }
    assert not ours[0]["code"]["filed"]
    assert len(tree(site.folder / "code")) == 2
    assert not holds(site.folder, "nobody names me")
    assert site.summary["files_passed_over"] == ["content/records/kernels/unnamed.cu"]
    (library,) = (run for run in site.runs if run not in ours)
    assert (library["source_file"], library["source_url"], library["code"]) == (None, None, None)


def test_a_file_that_is_not_among_the_inputs_is_only_linked(project):
    project.write("site.toml", REPOSITORY + RULE)
    project.write("kernels/tiled.cu", TILED)
    project.rows(timed(revision="abc1234"), timed("edited", revision="abc1234 (modified)"))
    site = project.build("--strict")
    runs = by_name(site.cohort)
    assert runs["tiled"]["source_url"].endswith("/blob/abc1234/kernels/tiled.cu")
    assert runs["edited"]["source_url"] is None
    assert not holds(site.folder, "__global__")


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("../outside.cu", "is not a plain path"),
        ("ABSOLUTE", "is not a plain path"),
        (".private/k.cu", "is not a plain path"),
        ("link.cu", "is not among the inputs"),
        ("notes.rst", "has no suffix of a programming language"),
        ("huge.cu", "is over the limit of 200 kB"),
        ("binary.cu", "is not text"),
    ],
)
def test_what_is_no_code_among_the_inputs_is_not_published_and_the_build_says_why(
    project, name, why
):
    outside = project.write("content/outside.cu", "// unpublished")
    project.record(".private/k.cu", "// unpublished")
    project.record("notes.rst", "unpublished")
    project.record("huge.cu", "// unpublished\n" * 14_000)
    project.record("binary.cu", "// unpublished\0\n")
    (project.records / "link.cu").symlink_to(outside)
    project.rows(timed(source_file=name.replace("ABSOLUTE", str(outside))))
    site = project.build("--strict")
    assert site.run["code"] is None
    assert why in said(site)
    assert not holds(site.folder, "unpublished")


def test_code_is_highlighted_and_stays_text(project):
    code = 'def f():\n    return "</code></pre><script>alert(1)</script>"  # \u202e<b>\n'
    project.record("k.py", code)
    project.rows(timed(source_file="k.py"))
    site = project.build()
    page = site.page(site.run["code"]["url"])
    assert '<span class="k">def</span>' in page.html
    assert 'return "</code></pre><script>alert(1)</script>" # <b>' in page.text
    assert all("src" in attributes for tag, attributes in page.elements if tag == "script")
    assert [own for own in page.values("id") if own[0] == "L"] == ["L1", "L2"]


def test_secrets_leave_the_filed_copy_and_the_site_and_the_rest_of_the_code_stays(project):
    kept = "\ttoken = tl.load(tokens + at) / n  // q@k.transpose()\n"
    private = {
        f'login("{TOKEN}");': TOKEN,
        '#define API_KEY "sesame-1"': "sesame-1",
        'char password[]   = "sesame-2";': "sesame-2",
        '#include "/home/ann/gemm/tile.h"': "/home/ann",
        "// ann@example.org": "ann@example.org",
        "-----BEGIN RSA PRIVATE KEY-----\nMIIEow\n-----END RSA PRIVATE KEY-----": "MIIEow",
    }
    project.write("site.toml", RULE)
    commit(project, "\n".join([*private, kept]), "First")
    add(project)
    site = project.build()
    assert text_of(site, site.run).endswith(kept)
    assert not [s for s in private.values() if holds(project.records, s) or holds(site.folder, s)]


def test_add_files_the_code_that_was_timed_and_later_edits_do_not_reach_it(project):
    project.write("site.toml", RULE)
    first = commit(project, "// first\n", "First")
    commit(project, "// second\n", "Second")
    add(project, "--revision", first)
    add(project, rows=[timed(scale=2)])
    project.write("kernels/tiled.cu", "// not committed\n")
    add(project, rows=[timed(scale=3)])
    project.write("kernels/tiled.cu", "// never timed\n")
    project.record("kernels/tiled.cu", "// never timed\n")
    site = project.build("--strict")
    found = {round(run["value"], -5): (run["subject"], text_of(site, run)) for run in site.runs}
    assert found == {
        1e5: ("First", "// first\n"),
        2e5: ("Second", "// second\n"),
        3e5: ("Second", "// not committed\n"),
    }
    assert all(run["code"]["filed"] for run in site.runs)


@pytest.mark.parametrize(
    ("rows", "why"),
    [
        ([timed("untracked")], "neither in git at that revision nor beside the results"),
        ([timed(revision="abc1234")], "neither in git at that revision nor beside the results"),
        ([timed(revision="v1"), timed(revision="v2")], "named by runs of several revisions"),
    ],
)
def test_add_files_no_code_that_it_cannot_tell_was_timed(project, rows, why):
    project.write("site.toml", RULE)
    commit(project, TILED, "First")
    project.write("kernels/untracked.cu", TILED)
    assert why in add(project, rows=rows).err
    assert not holds(project.records, "__global__")


def test_a_command_comes_from_the_row_then_add_then_a_rule(project):
    rule = 'command = "N=${n} ./bench {implementation} --n {n} {other}"'
    project.write("site.toml", f'[[source]]\nmatch = "*.jsonl"\n{rule}')
    project.rows(timed("ruled", n=4))
    added = add(
        project, "--command", f"make TOKEN={TOKEN}", rows=[timed(), timed("own", command="x")]
    )
    note = project.folder / added.out.strip() / "site-build-sitting.toml"
    assert tomllib.loads(note.read_text())["command"] == "make TOKEN=[hidden]"
    assert {run["implementation"]: run["command"] for run in project.build().runs} == {
        "ruled": "N=${n} ./bench ruled --n 4 {other}",
        "tiled": "make TOKEN=[hidden]",
        "own": "x",
    }


@pytest.mark.parametrize("added", [False, True])
def test_a_rule_gives_each_of_kernelbenchs_models_its_own_generated_kernels(project, added):
    pattern = "level_{level}_problem_{problem}_sample_{sample}_kernel.py"
    project.write(
        "site.toml", f'[[source]]\nmatch = "eval_results.json"\nsource_file = "{pattern}"'
    )
    results = kernelbench_eval()
    problem = next(iter(results))
    for model in ("alpha", "beta"):
        project.write(f"runs/{model}_level1/eval_results.json", results)
        name = pattern.format(level=1, problem=problem, sample=0)
        project.write(f"runs/{model}_level1/{name}", f"# by {model}")
    if added:
        assert project.run("add", "runs").status == 0
    site = project.build() if added else project.build("runs")
    shown = {(run["implementation"], text_of(site, run)) for run in site.runs if run["code"]}
    assert shown == {("alpha", "# by alpha"), ("beta", "# by beta")}


def test_a_site_that_is_read_again_keeps_its_code(project, tmp_path):
    project.record("k.cu", TILED)
    project.rows(timed(source_file="k.cu"))
    first = project.build()
    again = Project(tmp_path / "again").build(first.folder / "index.json")
    assert again.run["code"] == first.run["code"]
    assert tree(again.folder / "code").keys() == tree(first.folder / "code").keys()


def test_pick_gives_the_winners_code_and_no_other_sizes_command(project):
    project.write("site.toml", RULE + 'command = "./bench {implementation} {n}"')
    project.record("kernels/tiled.cu", TILED)
    about = {"revision": "v2", "subject": "Pack B"}
    project.rows(
        *(
            timed(name, scale * n, n, **about)
            for name, scale in (("tiled", 1), ("naive", 3))
            for n in (8, 16, 32, 64)
        )
    )
    page = f"_site/{project.build().runs[0]['code']['url']}"
    measured = project.run("pick", "softmax", "n=16").out
    assert f"Its code: kernels/tiled.cu, at {page}\nIts revision: v2 (Pack B)\n" in measured
    assert "Its command:\n  | ./bench tiled 16\n" in measured
    (estimated,) = project.run("pick", "softmax", "n=24", "--format=json").json["picks"]
    assert (estimated["code"]["url"], estimated["code"]["command"]) == (page, None)
    (line,) = csv.DictReader(project.run("pick", "softmax", "n=8", "--format=csv").out.splitlines())
    assert (line["code_url"], line["command"]) == (page, "./bench tiled 8")


def test_the_demo_has_the_code_of_every_run_that_the_project_timed(project):
    site = project.build("--strict", "--config", support.REPOSITORY / "site.toml")
    ours = [run for run in site.runs if run["sources"][0]["file"].startswith(("h100/", "cpu/"))]
    assert ours and all(run["code"]["filed"] for run in ours)
    assert "[hidden]" not in "".join({text_of(site, run) for run in ours})


def test_pick_gives_the_code_for_a_shape_whose_runs_were_not_published(project):
    project.write("site.toml", "workload_detail = 2\n" + RULE + 'command = "./bench {n}"')
    project.record("kernels/tiled.cu", TILED)
    project.rows(*(timed(scale=n, n=n) for n in range(1, 10)))
    published = {cohort["workload"]["parameters"]["n"] for cohort in project.build().cohorts}
    n = min(set(range(1, 10)) - published)
    (pick,) = project.run("pick", "softmax", f"n={n}", "--format=json").json["picks"]
    assert (pick["code"]["source_file"], pick["code"]["command"]) == ("kernels/tiled.cu", None)
