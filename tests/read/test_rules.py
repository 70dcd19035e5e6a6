"""`[[source]]` rules say what a file leaves unsaid."""

import pytest

from tests.read.examples import kernelbench, kernelbench_eval, table, triton
from tests.support import by_name, codes, row


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("softmax/plot.csv", table(triton())),
        ("a.csv", "kernel,implementation,time\nk,a,5\n"),
        ("a.csv", "kernel,time_us\na,5\n"),
    ],
)
def test_the_rule_that_an_error_prints_mends_it(project, name, content):
    project.record(name, content)
    rule = project.error()["rule"]
    assert all(line in project.run("check").err for line in rule.splitlines())
    project.write("site.toml", rule.replace('unit = "?"', 'unit = "ms"'))
    assert project.build("--strict").runs


def test_missing_hardware_builds_with_a_warning_until_a_rule_names_it(project):
    project.rows(row(hardware=None))
    assert "unknown-hardware" in codes(project.build("--strict").cohort)

    project.write("site.toml", '[[source]]\nmatch = "*.jsonl"\nhardware = "NVIDIA L4"')
    assert project.build().cohort["environment"]["hardware_name"] == "NVIDIA L4"


def test_a_file_wins_over_a_rule_and_a_later_rule_over_an_earlier(project):
    project.rows(row())
    rules = ['hardware = "T4"\nhost = "first"\ncredit = "Our lab"', 'host = "second"']
    project.write("site.toml", "".join(f'[[source]]\nmatch = "*"\n{rule}\n' for rule in rules))
    site = project.build()
    assert (site.cohort["host"], site.index["hardware"][0]["name"]) == ("second", "NVIDIA L4")
    assert "Data: Our lab" in site.page().text


def test_a_rule_that_matches_nothing_is_reported(project):
    project.rows(row())
    project.write("site.toml", '[[source]]\nmatch = "gone/*.csv"\nunit = "ms"')
    assert "gone/*.csv" in project.build().diagnostics[0]["message"]
    assert project.error("--strict")["field"] == "source[0]"


def test_rules_for_other_records_do_not_fail_the_check_of_one_file(project):
    project.write("site.toml", '[[source]]\nmatch = "gone/*.csv"\nunit = "ms"')
    assert project.run("check", "--strict", project.rows(row())).status == 0


def test_a_slow_pattern_is_refused(project):
    runs = [{"name": f"{'a' * 60}!{n}", "real_time": 1, "time_unit": "us"} for n in range(200)]
    project.record("a.json", {"context": {}, "benchmarks": runs})
    project.write("site.toml", "[[source]]\nmatch = '*'\npattern = '^(?P<kernel>(a|aa)+)$'")
    assert all("takes too long" in error["message"] for error in project.errors())


@pytest.mark.filterwarnings("ignore:Possible nested set")
@pytest.mark.parametrize(
    ("pattern", "kernel"),
    [
        ("(?P<kernel>f{e})", "f{e}"),
        ("(?P<kernel>[[:alpha:]]+)", "a]"),
        ("(?P<kernel>(?:(?:x{999}){999})?g{1,2}h{,2}{?)", "gg{"),
    ],
)
def test_a_pattern_means_what_it_does_in_python(project, pattern, kernel):
    run = {"name": "BM_f{e}_a]_gg{", "real_time": 1, "time_unit": "us"}
    project.record("a.json", {"context": {}, "benchmarks": [run]})
    project.write("site.toml", f"[[source]]\nmatch = '*'\npattern = '{pattern}'")
    assert project.build().kernel()["name"] == kernel


def test_a_pattern_splits_a_benchmarks_name(project):
    times = {"BM_softmax_naive/1024": 8, "BM_softmax_fused/1024/min_time:0.5": 2}
    rows = [{"name": name, "real_time": time} for name, time in times.items()]
    project.record("a.json", {"context": {}, "benchmarks": rows})
    pattern = r"BM_(?P<kernel>[a-z]+)_(?P<implementation>[a-z]+)/(?P<n>\d+)"
    project.write(
        "site.toml", f"[[source]]\nmatch = '*'\nbaseline = 'naive'\npattern = '{pattern}'"
    )
    site = project.build()
    assert (site.kernel()["name"], site.cohort["workload"]["parameters"]) == (
        "softmax",
        {"n": 1024},
    )
    assert by_name(site.cohort)["fused"]["speedup"] == 4


def test_generated_kernels_join_the_baseline_in_their_folder(project):
    project.record("box/baseline_time_torch.json", kernelbench())
    project.record("box/my-model_level1.json", kernelbench_eval())
    (cohort,) = project.build().kernel("Scan")["cohorts"]
    assert by_name(cohort)["my-model"]["speedup"] == 2.5


def test_a_rate_keeps_its_unit_and_direction(project):
    project.record("a.csv", "N,slow (GB/s),fast (GB/s)\n256.0,100.0,400.0\n")
    cohort = project.build().cohort
    assert (cohort["metric"]["unit"], cohort["runs"][0]["implementation"]) == ("GB/s", "fast")


def test_a_column_that_leaves_every_run_alone_is_reported(project):
    project.record("a.csv", "kernel,implementation,n,block,time_us\nk,a,8,32,5\nk,b,8,64,6\n")
    error = project.error("--strict")
    assert '"block"' in error["message"]
    project.write("site.toml", error["rule"])
    assert len(project.build().cohort["runs"]) == 2
