"""What folder and file names hold: a rule's `path`, and the advice that leads to one."""

import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from site_builder.config import toml_table
from tests.read.examples import kernelbench_eval, table, triton
from tests.support import Project, by_name, row

COMMITS = ["0a62700", "1c07943-v0.6.4", "4444fdf"]


def rule(project, *lines):
    project.write("site.toml", "\n".join(["[[source]]", *lines]))


def google(time, **context):
    timed = {"name": "BM_copy/64", "real_time": time, "time_unit": "us"}
    return {"context": context, "benchmarks": [timed]}


def advice(site):
    return [found for found in site.diagnostics if "look like" in found["message"]]


def about_rules(site):
    return [found for found in site.diagnostics if found["file"] == "site.toml"]


def hosts(site):
    return sorted({cohort["host"] for cohort in site.cohorts})


@pytest.mark.parametrize(
    "lines",
    [
        ["path = '(?P<revision>[0-9a-f]{7})'"],
        ["path = '^(?P<revision>[^/-]+)'"],
        ["match = '*/bench.json'", "path = '(?P<revision>[^/-]+)[^/]*/bench'"],
        ["match = '**/*.json'", r"path = 'history/(?P<revision>\w+)'"],
        [r"path = '^history/(?P<revision>\w+)'"],
    ],
)
def test_a_folder_that_gives_the_revision_stops_being_the_host(project, lines):
    for index, commit in enumerate(COMMITS):
        project.write(f"history/{commit}/bench.json", [row(scale=1 + index), row(hardware="T4")])
    rule(project, *lines)
    site = project.build("history", "--strict")
    assert hosts(site) == ["NVIDIA L4", "T4"] and about_rules(site) == advice(site) == []
    assert {run["revision"] for run in site.runs} == {commit[:7] for commit in COMMITS}


@pytest.mark.parametrize("layout", ["{host}/{day}", "{day}/{host}", "{host}-{day}", "{day}_{host}"])
def test_what_else_the_folders_say_still_tells_machines_apart(project, layout):
    for host in ("lab1", "lab2"):
        for day in ("2026-03-01", "2026-03-02"):
            project.rows(row(), name=f"{layout.format(host=host, day=day)}/rows.jsonl")
    rule(project, r"path = '(?P<observed_at>\d{4}-\d\d-\d\d)'")
    site = project.build("--strict")
    assert hosts(site) == ["lab1", "lab2"]
    assert {run["observed_at"][:10] for run in site.runs} == {"2026-03-01", "2026-03-02"}


def test_a_path_gives_the_host_hardware_implementation_and_level(project):
    for name, time in (("ours", 4), ("theirs", 8)):
        project.record(f"box/L4/{name}/bench.json", google(time))
    project.record("box/L4/model/3/eval_results.json", kernelbench_eval())
    groups = r"^(?P<host>\w+)/(?P<hardware>\w+)/(?P<implementation>\w+)/(?P<level>\d)?"
    rule(project, f"path = '{groups}'")
    site = project.build()
    (cohort,) = site.kernel("BM_copy")["cohorts"]
    assert [*by_name(cohort)] == ["ours", "theirs"] and hosts(site) == ["box"]
    assert cohort["environment"]["hardware_name"] == "NVIDIA L4"
    assert "Level 3" in str(site.index["kernels"])


def test_the_folders_above_the_input_give_nothing(project):
    project.rows(row())
    rule(project, "path = '(?P<revision>[^/]+)/(?:content/records/)?rows'")
    assert "matches no file" in project.error("--strict")["message"]


def test_a_rule_gives_what_the_file_does_not(project):
    project.rows(row(), row("b", revision="v1"))
    rule(project, "match = '*'", "revision = 'v2'", "observed_at = 2026-03-01")
    runs = by_name(project.build("--strict").cohort)
    assert (runs["a"]["revision"], runs["b"]["revision"]) == ("v2", "v1")
    assert runs["a"]["observed_at"].startswith("2026-03-01")


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("path = '(?P<commit>.+)'", "has the group commit"),
        ("path = '(?P<revision>.+'", "regular expression"),
        ("path = '(?P<revision>(a{999}){999})'", "multiply"),
        ("path = '(?P<revision>(a|aa)+)b'", "takes too long"),
        ("path = '(?P<level>a+)'", "for the level"),
        ("path = '(?P<observed_at>a+)'", "should be a date"),
        ("host = 'ci'", "`match` or `path`"),
    ],
)
def test_a_bad_path_is_refused(project, line, complaint):
    project.rows(row(), name="a" * 80 + "cb.jsonl")
    rule(project, line)
    assert complaint in project.error()["message"]


def test_files_that_a_path_misses_are_reported(project):
    project.rows(row(), name="abc1234/rows.jsonl")
    project.rows(row("b"), name="latest/rows.jsonl")
    rule(project, "match = '*.jsonl'", "path = '(?P<revision>[0-9a-f]{7})'")
    (found,) = about_rules(project.build("--strict"))
    assert found["field"] == "source[0].path" and "latest/rows.jsonl" in found["message"]


def test_a_setting_that_every_file_overrides_is_reported(project):
    project.record("a.json", google(4, host_name="box"))
    rule(project, "match = '*.json'", "host = 'ci'", "hardware = 'L4'", "implementation = 'ours'")
    (found,) = about_rules(project.build("--strict"))
    assert (found["level"], found["field"]) == ("info", "source[0].host")
    assert '"box"' in found["message"] and "[hosts]" in found["remedy"]

    project.record("b.json", google(5))
    assert about_rules(project.build()) == []


@pytest.mark.parametrize(
    "names",
    [
        [f"{commit}/bench.json" for commit in COMMITS],
        [f"bench_2026-03-0{day}.json" for day in (1, 2, 3)],
        [f"2026030{day}.json.gz" for day in (1, 2, 3)],
        [f"nightly (gpu) 2026030{day}-0200/bench.json" for day in (1, 2, 3)],
        [f"2026-03-01T0{hour}-00-00Z_abc123{hour}/bench.json" for hour in (1, 2, 3)],
        [f"000{n}_{commit}.json" for n, commit in enumerate(COMMITS)],
        [f"bench-{1772323200 + day * 86400}.json" for day in (1, 2, 3)],
        [f"v1.{minor}.0/bench.json" for minor in (1, 2, 3)],
    ],
    ids=lambda names: names[0],
)
def test_the_rule_printed_for_stamped_names_makes_one_timeline(project, names):
    for time, name in enumerate(names, start=5):
        project.record(name, google(time))
    (found,) = advice(project.build("--strict"))
    project.write("site.toml", found["rule"])
    site = project.build("--strict")
    assert advice(site) == [] and len(by_name(site.cohort)) == 1
    assert len({(run["revision"], run["observed_at"]) for run in site.runs}) == 3


def test_dated_tables_are_one_kernel_after_the_printed_rule(project):
    for day in (1, 2):
        project.record(f"softmax-2026-03-0{day}.csv", table(triton()))
    rule(project, "match = '*.csv'", "unit = 'ms'", "parameters = ['N']")
    (found,) = advice(project.build())
    rule(project, "match = '*.csv'", "unit = 'ms'", "parameters = ['N']", found["rule"])
    assert project.build().kernel()["name"] == "softmax"


@pytest.mark.parametrize(
    "labels",
    [
        ["runner-1a", "runner-2b"],
        ["fv-az123-456", "fv-az9-12"],
        ["3f2a9c1b7d4e", "91b7d4e3f2a9"],
        ["gpu-xk2lp", "gpu-bq9zt", "gpu-mmw4r", "gpu-a7cde", "gpu-zzr5h"],
    ],
    ids=lambda labels: labels[0],
)
def test_the_alias_printed_for_runners_makes_one_host(project, labels):
    for day, label in enumerate(labels, start=1):
        project.record(f"{day}.json", [row(scale=day, host=label, observed_at=f"2026-03-0{day}")])
    project.rows(row(host="workstation1"))
    (found,) = advice(project.build("--strict"))
    project.write("site.toml", found["rule"])
    site = project.build("--strict")
    assert hosts(site) == ["ci", "workstation1"] and advice(site) == []


def test_one_rule_is_printed_for_all_the_nights_that_it_mends(project):
    for day in (1, 2, 3):
        project.record(f"bench_2026-03-0{day}.json", google(day))
    (found,) = (d for d in project.build().diagnostics if "hardware" in d["message"])
    project.write("site.toml", found["rule"])
    assert [model["name"] for model in project.build().index["hardware"]] == ["your device"]


def test_the_machines_of_a_lab_are_not_taken_for_runners(project):
    project.rows(*(row(host=f"node-{n}", observed_at="2026-03-01") for n in range(6)))
    assert advice(project.build()) == []


def test_a_printed_rule_matches_its_own_file_whatever_the_name(project):
    for name, title in (("a[1] it's.csv", "time"), ("a1 it's.csv", "latency")):
        project.record(name, f"kernel,implementation,{title}\nk,a,5\n")
    first, second = (error["rule"] for error in project.errors())
    assert tomllib.loads(first) != tomllib.loads(second)
    project.write("site.toml", second.replace('"?"', '"ms"'))
    assert project.error()["rule"] == first


PIECES = ["(?P<revision>", "(?P<observed_at>", "(?P<level>", "(?P<host>", "(?:", "(?=", ")", ")"]
PIECES += [*".*+?|/^$a-", "[^/]", r"\d", r"\w", "{7}", "{2,}", "(?i)", "[[:alpha:]]", "{e<=1}"]
inside = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)


@given(st.tuples(inside, st.sampled_from(PIECES[:4]), inside, st.just(")"), inside).map("".join))
@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_any_path_is_followed_or_refused_with_a_remedy(tmp_path_factory, pattern):
    project = Project(tmp_path_factory.mktemp("paths"))
    project.record("lab-a1b2c3d/l2/bench_2026-03-01.json", google(5))
    rule(project, f"path = '{pattern}'")
    report = project.run("check", "--format=json").json
    refusals = [found for found in report["diagnostics"] if found["level"] == "error"]
    assert all(found["remedy"] and found["file"] for found in refusals)
    assert refusals or report["summary"]["runs"] == 1


@given(st.dictionaries(st.text(), st.text() | st.lists(st.text(), max_size=2), max_size=3))
def test_any_text_survives_being_printed_in_a_rule(values):
    printed = toml_table("[[source]]", {"columns": values})
    assert tomllib.loads(printed) == {"source": [{"columns": values}]}
    assert all(line.isprintable() for line in printed.split("\n"))
