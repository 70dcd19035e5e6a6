import pytest

from tests.machines import Machine, git
from tests.read.examples import action_benchmark, flashinfer_csv, paired, table
from tests.support import Project, by_name, row, tree

TOKEN = "hf_" + "a1B2" * 8 + "cd"


@pytest.fixture(autouse=True)
def machine(tmp_path_factory, monkeypatch):
    return Machine(tmp_path_factory.mktemp("machine") / "bin", monkeypatch)


def test_a_row_gives_all_three_and_none_moves_its_id(project):
    project.rows(row(revision="v1", parameters={"n": 1}))
    bare = project.build().run
    about = {"subject": "Tile it\n\nMore.", "command": ["./b", "a b"], "source_file": "k/a.cu"}
    project.rows(row(revision="v1", parameters={"n": 1}, **about))
    run = project.build("--strict").run
    assert (run["subject"], run["command"], run["source_file"]) == (
        "Tile it",
        "./b 'a b'",
        "k/a.cu",
    )
    assert run["id"] == bare["id"]


def test_a_column_stays_a_parameter_until_the_rule_that_is_offered_gives_it_its_role(project):
    project.record("t.csv", "kernel,implementation,n,time_us,command\nk,a,1,5,./a\nk,a,2,9,./a\n")
    site = project.build("--strict")
    assert site.cohorts[0]["workload"]["parameters"] == {"n": 1, "command": "./a"}
    (offer,) = (found["rule"] for found in site.diagnostics if "command" in found["message"])
    project.write("site.toml", offer)
    site = project.build("--strict")
    assert site.cohorts[0]["workload"]["parameters"] == {"n": 1}
    assert {run["command"] for run in site.runs} == {"./a"}


def test_add_notes_the_subject_and_tags_of_the_commit_without_its_secrets(project):
    git(project.folder, "init", "-q")
    git(project.folder, "commit", "-q", "--allow-empty", "-m", f"Pack B, für {TOKEN}\n\nWhy.")
    git(project.folder, "tag", "v2")
    project.write("out.json", [row()])
    assert project.run("add", "out.json").status == 0
    run = project.build("--strict").run
    assert (run["subject"], run["tags"]) == ("Pack B, für [hidden]", ["v2"])
    assert not any(TOKEN.encode() in content for content in tree(project.records).values())


def test_runs_of_one_revision_share_its_subject_but_other_kernels_keep_theirs(project):
    project.rows(
        row("a", revision="v1", subject="Naive"),
        row("b", revision="v1", parameters={}),
        row("a", revision="v1", subject="Online", kernel="attention"),
    )
    site = project.build()
    subjects = {k["name"]: [r["subject"] for r in k["cohorts"][0]["runs"]] for k in site.kernels}
    assert subjects == {"softmax": ["Naive", "Naive"], "attention": ["Online"]}


def test_github_action_benchmark_gives_the_first_line_of_each_message(project):
    project.record("data.json", action_benchmark())
    site = project.build()
    assert {run["subject"] for run in site.runs} == {"Night 1", "Night 2"}
    assert not any(b"Private words" in content for content in tree(site.folder).values())


def test_flashinfer_gives_its_repro_command(project):
    project.record("results.csv", table(flashinfer_csv()))
    commands = {run["command"] for run in project.build().runs}
    assert all(command.startswith("python3 flashinfer_benchmark.py --") for command in commands)


def test_a_paired_report_gives_each_variant_its_own_command(project):
    project.record("report.json", paired())
    commands = {name: run["command"] for name, run in by_name(project.build().cohort).items()}
    assert commands == {"baseline": "baseline/bench llm 0", "candidate": "candidate/bench llm 0"}


def test_a_command_keeps_its_lines_and_loses_what_is_private(project):
    typed = "cd /home/ann/gemm\nWANDB_API_KEY=hunter2x ./bench --password \\\n s3cretpw --n 4"
    project.write("out.json", [row(command=typed)])
    assert project.run("add", "out.json").status == 0
    site = project.build()
    shown = "cd …/gemm\nWANDB_API_KEY=[hidden] ./bench --password [hidden] --n 4"
    assert site.run["command"] == shown
    for content in (*tree(project.records).values(), *tree(site.folder).values()):
        assert not any(word in content for word in (b"hunter2x", b"s3cretpw", b"/home/ann"))


def test_a_command_given_as_words_is_filed_as_it_is_shown(project):
    project.write(
        "out.json", [row(parameters={}, command=["curl", "-u", "ann:hunter2x", "localhost"])]
    )
    assert project.run("add", "out.json").status == 0
    assert project.build().run["command"] == "curl -u [hidden] localhost"
    assert not any(b"hunter2x" in content for content in tree(project.records).values())


def test_a_site_that_is_read_again_keeps_subjects_of_compacted_sittings_too(project, tmp_path):
    nights = ({"revision": f"v{n}", "observed_at": f"2026-03-0{n}"} for n in (1, 2))
    project.rows(
        *(
            row(**night, parameters={}, subject=f"Go {night['revision']}", command="b")
            for night in nights
        )
    )
    project.write("site.toml", "history_detail = 1")
    again = Project(tmp_path / "again").build(project.build().folder / "index.json")
    found = [(run["subject"], run["command"]) for run in again.runs]
    assert found == [("Go v2", "b"), ("Go v1", None)]
