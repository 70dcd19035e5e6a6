import json
import os
import struct
import tomllib

import pytest

from tests.machines import Machine, git
from tests.read.examples import (
    EXAMPLES,
    cuda_graph,
    file_of,
    kernelbench,
    kernelbench_eval,
    lines,
    nvbench,
    plain,
)
from tests.serving import serving
from tests.support import by_name, row, tree

NOTE = "site-build-sitting.toml"
H100 = "NVIDIA H100 80GB HBM3"
AMD = [{"asic": {"market_name": "AMD Instinct MI300X"}, "driver": {"version": "6.10.5"}}]


@pytest.fixture(autouse=True)
def machine(tmp_path_factory, monkeypatch):
    made = Machine(tmp_path_factory.mktemp("machine") / "bin", monkeypatch)
    made.tool("nvidia-smi", f"{H100}, 580.65.06\n{H100}, 580.65.06")
    return made


def add(project, *words):
    outcome = project.run("add", *words)
    assert outcome.status == 0, outcome.err
    return project.folder / outcome.out.strip()


def note(folder):
    return tomllib.loads((folder / NOTE).read_text())


def commit(folder):
    folder.mkdir(exist_ok=True)
    git(folder, "init", "-q")
    (folder / "kernel.cu").write_text("// fast")
    git(folder, "add", "kernel.cu")
    git(folder, "commit", "-qm", "A kernel")
    return git(folder, "rev-parse", "HEAD")


def test_it_keeps_the_file_unchanged_and_notes_what_is_known_only_now(project):
    head = commit(project.folder)
    original = project.write("out.json", [row(hardware=None)])
    folder = add(project, "out.json", "--host", "lab", "--software", "torch=2.9.1")
    assert (folder / "out.json").read_bytes() == original.read_bytes()
    assert note(folder)["committed_at"] == "2026-03-01T01:00:00+00:00"

    site = project.build("--strict")
    assert (site.run["revision"], site.run["observed_at"][:16]) == (head, "2026-03-01T02:00")
    environment = site.cohort["environment"]
    assert (site.cohort["host"], environment["hardware_name"]) == ("lab", H100)
    assert environment["software"] == {"driver": "580.65.06", "torch": "2.9.1"}
    assert site.summary["files_passed_over"] == []


@pytest.mark.parametrize("example", EXAMPLES, ids=file_of)
def test_every_format_reads_as_it_did_before_it_was_added(project, example):
    example.add_to(project)
    project.records.rename(project.folder / "out")
    before = project.build("out")
    add(project, "out", "--revision", "v7", "--strict")
    after = project.build("--strict")

    def figures(site):
        return sorted(
            (run["implementation"], run["status"], run["value"] or 0) for run in site.runs
        )

    assert figures(after) == figures(before)
    assert all(run["observed_at"] and run["revision"] for run in after.runs)


@pytest.mark.parametrize("runners", [[None] * 3, ["fv-az1-2", "runnervmf4ws1", "3f2a9c1b7d4e"]])
def test_without_a_label_nights_on_one_device_are_one_timeline(project, machine, runners):
    for night, runner in enumerate(runners, start=1):
        machine.night(night)
        add(project, project.write(f"job-{night}/out.json", [row(scale=night, host=runner)]))
    site = project.build("--strict")
    assert site.cohort["host"] == "NVIDIA L4" and len(site.runs) == 3


def test_a_machines_own_name_is_kept_unless_a_label_is_given(project):
    project.write("out.json", [row(host="lab1")])
    add(project, "out.json")
    add(project, "out.json", "--host", "lab2")
    assert {cohort["host"] for cohort in project.build().cohorts} == {"lab1", "lab2"}


@pytest.mark.parametrize(
    ("output", "hardware", "software"),
    [
        (json.dumps(AMD), "AMD Instinct MI300X", {"driver": "6.10.5"}),
        ("WARNING: no group\n" + json.dumps({"gpu_data": AMD}), "AMD Instinct MI300X", None),
        ("ERROR: no driver", "AMD EPYC 7763 64-Core Processor", {}),
    ],
)
def test_without_nvidia_it_asks_amd_and_then_the_cpu(project, machine, output, hardware, software):
    machine.tool("nvidia-smi", "NVIDIA-SMI has failed", status=9)
    machine.tool("amd-smi", output)
    add(project, project.write("out.json", [row(hardware=None)]))
    environment = project.build().cohort["environment"]
    assert environment["hardware_name"] == hardware and software in (None, environment["software"])


def test_it_never_guesses_between_two_kinds_of_gpu(project, machine):
    machine.tool("nvidia-smi", f"{H100}, 580.1\nNVIDIA L4, 580.1")
    project.write("out.json", [row(hardware=None)])
    assert "--hardware" in project.run("add", "out.json").err and not project.records.exists()
    add(project, "out.json", "--hardware", "NVIDIA L4")
    assert project.build().cohort["environment"]["software"] == {"driver": "580.1"}


def test_the_device_that_a_file_names_wins_and_it_says_so(project):
    outcome = project.run("add", project.write("out.json", [row()]), "--hardware", "T4")
    assert "--hardware has no effect" in outcome.err
    assert project.build().cohort["environment"]["hardware_name"] == "NVIDIA L4"


def test_a_file_from_another_device_does_not_take_this_ones_driver(project):
    add(project, project.write("out.json", [row()]))
    assert project.build().cohort["environment"]["software"] == {}


def test_a_readme_that_show_has_updated_is_no_change_to_the_code(project):
    code = project.folder / "code"
    project.write("code/README.md", "Before")
    commit(code)
    git(code, "add", "README.md")
    project.write("code/README.md", "After")
    project.write("out.json", [row()])
    assert "modified" not in note(add(project, "out.json", "--code", "code"))["revision"]


def test_the_revision_may_come_from_another_checkout_and_says_when_it_was_modified(project):
    head = commit(project.folder / "code")
    project.write("out.json", [row()])
    assert note(add(project, "out.json", "--code", "code"))["revision"] == head
    project.write("code/kernel.cu", "// faster")
    project.write("out.json", [row(scale=2)])
    assert note(add(project, "out.json", "--code", "code"))["revision"] == f"{head} (modified)"
    project.write("out.json", [row(scale=3)])
    git(project.folder / "code", "tag", "v1")
    tagged = note(add(project, "out.json", "--code", "code", "--revision", "v1"))
    assert (tagged["revision"], tagged["committed_at"][:10]) == ("v1", "2026-03-01")


def test_one_bad_file_stops_it_with_nothing_written(project):
    project.write("good.json", [row()])
    project.write("out/bad.json", [row(samples_us=[-1])])
    before = tree(project.folder)
    outcome = project.run("add", "good.json", "out/bad.json")
    assert outcome.status == 1 and "error: out/bad.json:" in outcome.err
    assert tree(project.folder) == before and not project.records.exists()


def test_the_rule_that_it_prints_holds_for_every_later_sitting(project, machine):
    project.write("out/a.csv", "kernel,implementation,time\nk,a,5\n")
    printed = project.run("add", "out/a.csv").err.replace('"?"', '"ms"').splitlines()
    project.write("site.toml", "\n".join(line for line in printed if line.startswith("    ")))
    for night in (1, 2):
        machine.night(night)
        add(project, project.write("out/a.csv", f"kernel,implementation,time\nk,a,{night}\n"))
    assert len(project.build("--strict").runs) == 2


def test_it_never_overwrites_and_says_when_results_are_stale(project, machine):
    project.write("out.json", [row()])
    first = tree(add(project, "out.json"))
    assert "already" in project.run("add", "out.json").err
    machine.night(2)
    add(project, project.write("out.json", [row(scale=2)]))
    assert first in [tree(folder) for folder in project.records.iterdir()]
    machine.night(3)
    os.utime(project.folder / "out.json", (0, 0))
    assert "filed before" in project.run("add", project.folder / "out.json").err
    assert len(list(project.records.iterdir())) == 2


@pytest.mark.parametrize("path", ["content/records/rows.jsonl", ".", "missing.json", "empty"])
def test_it_refuses_what_is_no_new_result(project, path):
    project.rows(row())
    (project.folder / "empty").mkdir()
    assert project.run("add", path).status == 1 and len(tree(project.folder)) == 1


@pytest.mark.parametrize("name", [".benchmarks/Linux/0001.csv", "out.log", "out.tmp"])
def test_a_name_that_builds_pass_over_is_read_all_the_same(project, name):
    add(project, project.write(name, "kernel,implementation,time_us\nk,a,5\n"))
    assert project.build("--strict").run["value"] == 5000


def test_nvbench_samples_come_along(project):
    data = [{"name": "filename", "value": str(project.folder / "out/cub.json-bin/0.bin")}]
    summary = {"tag": "nv/json/bin:nv/cold/sample_times", "data": data}
    project.write("out/cub.json", nvbench(plain, summary))
    samples = project.write("out/cub.json-bin/0.bin", struct.pack("<3f", 4e-6, 6e-6, 5e-6))
    add(project, "out/cub.json")
    samples.unlink()
    assert 3 in [len(run["sample_values"] or ()) for run in project.build("--strict").runs]


def test_cuda_graph_samples_bring_their_metadata_and_no_other_neighbour(project):
    records = cuda_graph()
    project.write("out/meta.jsonl", lines([line for line in records if "kind" in line]))
    project.write("out/samples.jsonl", lines([line for line in records if "kind" not in line]))
    project.write("out/other.json", [row()])
    assert [*tree(add(project, "out/samples.jsonl") / "out")] == ["meta.jsonl", "samples.jsonl"]
    assert H100 not in str(project.build("--strict").index["hardware"])


def test_kernelbench_keeps_the_names_in_its_paths_and_meets_its_baseline(project):
    baseline = project.write("results/timing/box/baseline_time_torch.json", kernelbench())
    evaluated = project.write("runs/my-model_level1/eval_results.json", kernelbench_eval())
    add(project, baseline, evaluated)
    (cohort,) = project.build().kernel("Scan")["cohorts"]
    assert by_name(cohort)["my-model"]["speedup"] == 2.5


def test_the_preview_notices_a_corrected_note(project):
    file = add(project, project.write("out.json", [row()]), "--host", "lab") / NOTE
    with serving(project) as preview:
        first = preview.state()["site"]
        project.write(file, file.read_text().replace('"lab"', '"the-shed"'))
        preview.wait_until(lambda state: state["site"] != first)
        assert b"the-shed" in preview.get("runs.csv")[1]


def test_the_note_is_data_that_is_checked_and_followed(project):
    folder = add(project, project.write("out.json", [row()]), "--host", "lab")
    file = folder / NOTE
    project.write(file, file.read_text().replace('"lab"', '"shed"'))
    assert project.build(folder / "out.json").cohort["host"] == "shed"
    project.write(file, 'observed_at = "soon"')
    assert project.error()["file"].endswith(NOTE)


def test_its_copy_holds_nothing_private_and_reads_to_the_same_runs(project):
    token = "ghp_" + "a1B2" * 9
    log = f"GITHUB_TOKEN={token} failed in /home/ada/k.cu; write to ada@example.org"
    original = project.write("out.json", [row(), row("b", status="failed", error=log)])
    before = original.read_bytes()
    outcome = project.run("add", "out.json")
    filed = b"".join(tree(project.records).values()).decode()
    assert token not in filed and "ada" not in filed and "replaced" in outcome.err
    assert original.read_bytes() == before
    assert [run["value"] for run in project.build("--strict").runs] == [100_050, None]


@pytest.mark.parametrize("appended", [True, False], ids=["one log", "a file a night"])
def test_only_what_is_new_is_filed(project, machine, appended):
    head, lines = "kernel,implementation,time_us\n", ""
    for night in range(1, 10):
        machine.night(night)
        line = f"k,a,{(10 if night < 7 else 15) + night / 100}\n"
        lines += line
        project.write(
            "out/log.csv" if appended else f"out/{night}.csv", head + (lines if appended else line)
        )
        add(project, "out", "--revision", f"r{night}")
    site = project.build("--strict")
    (change,) = site.json("changes.json")["changes"]
    assert (len(site.runs), change["after"]["revision"]) == (9, "r7")


def test_commits_of_results_are_no_revisions_and_the_branch_and_tags_are_noted(project):
    head = commit(project.folder)
    git(project.folder, "checkout", "-qb", "tuning")
    git(project.folder, "tag", "v2")
    for scale in (1, 2):
        noted = note(add(project, project.write("out.json", [row(scale=scale)])))
        assert (noted["revision"], noted["branch"], noted["tags"]) == (head, "tuning", ["v2"])
        git(project.folder, "add", "content")
        git(project.folder, "commit", "-qm", "Results")


def test_a_commit_that_was_tagged_after_its_night_is_found_by_its_tag(project):
    commit(project.folder)
    for number, scale in enumerate((1, 3)):
        git(project.folder, "commit", "-qm", f"Change {number}", "--allow-empty")
        add(project, project.write("out.json", [row(scale=scale)]))
        git(project.folder, "tag", f"v{number}")
    outcome = project.run("compare", project.records, "--from=v0", "--to=v1", "--format=json")
    assert outcome.json["counts"] == {"slower": 1}


def test_a_checkout_that_git_refuses_stops_it(project, machine, monkeypatch):
    commit(project.folder)
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    outcome = project.run("add", project.write("out.json", [row()]))
    assert outcome.status == 1 and "dubious ownership" in outcome.err


def test_a_display_card_beside_an_amd_gpu_is_not_taken_for_it(project, machine):
    machine.tool("nvidia-smi", "NVIDIA T400, 580.1")
    machine.tool("amd-smi", json.dumps(AMD))
    assert "--hardware" in project.run("add", project.write("o.json", [row(hardware=None)])).err


def test_a_mig_slice_is_not_the_whole_card(project, machine):
    listing = f"GPU 0: {H100} (UUID: GPU-1)\\n  MIG 1g.10gb Device 0: (UUID: MIG-2)"
    machine.script("nvidia-smi", f'[ "$1" = -L ] && printf "{listing}" || echo "{H100}, 580.1"')
    add(project, project.write("out.json", [row(hardware=None)]))
    assert project.build().cohort["environment"]["hardware_name"] == f"{H100} MIG 1g.10gb"


def test_what_a_killed_add_left_is_cleared(project):
    project.record(".adding-0123/out.json", [row(scale=9)])
    folder = add(project, project.write("out.json", [row()]))
    assert list(project.records.iterdir()) == [folder]
