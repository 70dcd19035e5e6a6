"""What a database of sweeps holds: repeats, variants, zeros, and files that differ in columns."""

import io
import random

import pyarrow as pa
import pytest
from pyarrow import parquet

from tests.read.tables.reading import built, standings
from tests.support import by_name, codes

NAMED = 'kernel = "k"\nhardware = "NVIDIA L4"\n'


def as_parquet(header, rows):
    sink = io.BytesIO()
    columns = dict(zip(header.split(","), zip(*rows, strict=True), strict=True))
    parquet.write_table(pa.table(columns), sink, row_group_size=700)
    return sink.getvalue()


def as_csv(header, rows, suffix=""):
    return "\n".join([header, *(",".join(map(str, row)) + suffix for row in rows)])


def messages(site):
    return [found["message"] for found in site.diagnostics]


def messy_rows(seed, sizes):
    """Some timed up to seven times, some at zero, and some by two variants."""
    chance = random.Random(seed)
    rows = [
        (name, variant, m, window, dtype, chance.choice([0.0, *[time] * 15]))
        for name in "ab"
        for m in sizes
        for window in (0, 70_000)
        for dtype in ("fp16", "fp8")
        for variant in chance.choice([["x"], ["x"], ["y"], ["x", "y"]])
        for _ in range(chance.choice([1, 1, 1, 2, 2, 3, 7]))
        for time in [chance.uniform(5, chance.choice([5.2, 7, 15]))]
    ]
    chance.shuffle(rows)
    return rows


@pytest.mark.parametrize("seed", range(3))
def test_columns_give_the_site_that_rows_read_one_by_one_do(project, monkeypatch, seed):
    header, rows = "implementation,code,m,window,dtype,time_ms", messy_rows(seed, (-1, 3, 2**40))
    rule = f'{NAMED}columns = {{ code = "variant" }}\nstatuses = {{ "0" = "failed" }}'
    in_columns = built(project, as_parquet(header, rows), rule, "a.parquet").kernels
    monkeypatch.setattr("site_builder.read.tables.sweeps._is_a_sweep", lambda *_: False)
    assert in_columns == project.build().kernels
    runs = [run for cohort in in_columns[0]["cohorts"] for run in cohort["runs"]]
    assert {run["samples"] for run in runs} >= {None, 1, 2}


def test_repeats_give_their_median_and_are_told_once_for_all_files(project):
    for name in "ab":
        rows = [(name, 1, 4.0), (name, 2, 8.0), (name, 1, 6.0), (name, 3, 9.0), (name, 3, 9.5)]
        project.record(f"{name}.parquet", as_parquet("implementation,n,time_us", rows))
    project.write("site.toml", f'[[source]]\nmatch = "*"\n{NAMED}')
    site = project.build("--strict")
    run = by_name(site.cohorts[0])["a"]
    assert run["value"] == 5000 and {"noisy", "few-samples"} <= set(codes(run))
    assert messages(site) == [
        "rows that repeat an earlier one: 4. Runs whose repeats differ by over 10%: 2,"
        " in this and 1 more file"
    ]


def test_a_copy_of_repeats_in_another_order_is_one_run(project):
    rows = [("a", 1, 4.0), ("a", 1, 6.0), ("a", 2, 9.0), ("a", 3, 9.5)]
    project.record("a.csv", as_csv("implementation,n,time_us", rows))
    project.record("b.csv", as_csv("implementation,n,time_us", rows[::-1], " us"))
    project.write("site.toml", f'[[source]]\nmatch = "*"\n{NAMED}')
    assert len(project.build().runs) == 3


VARIANTS = as_csv(
    "implementation,source,n,time_ns",
    [
        *(("a", "usual", n, 5.5) for n in (1, 2)),
        *(("a", "rare", n, 3.5) for n in (2, 3)),
        ("a", "usual", 4, 5.5),
        *(("b", "theirs", n, 4.5) for n in (1, 2, 3)),
    ],
)


def test_a_variant_joins_the_name_only_where_it_tells_rows_apart(project):
    site = built(project, VARIANTS, f'{NAMED}columns = {{ source = "variant" }}')
    assert standings(site) == {
        "n=1": [("b", 4.5), ("a", 5.5)],
        "n=2": [("a (rare)", 3.5), ("b", 4.5), ("a", 5.5)],
        "n=3": [("a", 3.5), ("b", 4.5)],
        "n=4": [("a", 5.5)],
    }
    assert "source: rare" in site.page(site.url()).text
    (told,) = messages(site)
    assert told.endswith(': 1. Here, "source" is "rare"')


def test_setup_offers_a_variant_for_a_column_that_keeps_rivals_apart(project, answering):
    assert "because of" in messages(built(project, VARIANTS, NAMED))[0]
    assert answering("1").status == 0
    assert standings(project.build())["n=1"] == [("b", 4.5), ("a", 5.5)]


def test_what_a_rule_says_of_zero_holds_for_less_and_is_counted(project):
    rows = [("a", 1, "0"), ("a", 2, "0.00"), ("a", 3, "-0.5"), *(("b", n, 7.25) for n in (1, 2, 3))]
    rule = f'{NAMED}statuses = {{ "0" = "failed" }}'
    site = built(project, as_csv("implementation,n,time_ns", rows), rule)
    assert list(standings(site).values()) == [[("b", 7.25), ("a", "failed")]] * 3
    assert by_name(site.cohorts[2])["a"]["reason"] == "time_ns is -0.5"
    assert messages(site)[0] == "figures of zero or less, which a rule says are no results: 3"


@pytest.mark.parametrize("bad", [float("nan"), float("inf"), 1e30, 0.0])
def test_a_bad_figure_far_down_a_parquet_file_has_its_row(project, bad):
    rows = [("k", "a", n, bad if n == 2_345 else 1.25) for n in range(1, 3_000)]
    project.record("a.parquet", as_parquet("kernel,implementation,n,time_us", rows))
    assert project.error()["line"] == 2_345


def test_a_note_that_contradicts_its_folder_is_told_once(project):
    for folder, said in (("1.0", "1.0"), ("1.1", "unknown"), ("1.2", "1.3rc1")):
        rows = [("a", said, n, 2.5 * n) for n in (1, 2)]
        project.record(f"{folder}/a.csv", as_csv("implementation,version,n,time_us", rows))
    rule = f"path = '(?P<revision>[0-9.]+)/'\n{NAMED}columns = {{ version = \"note\" }}"
    project.write("site.toml", f"[[source]]\n{rule}")
    assert messages(project.build("--strict")) == [
        "rows that name another revision than their path or rule does: 4, in this and 1 more file."
        ' Here, "version" is "unknown", not "1.1"'
    ]


@pytest.fixture
def old_and_new(project):
    project.record("old.csv", "implementation,n,time_ns\nold,1,5.5\nold,2,6.5\n")
    new = "new,1,0,4.5,70.5\nnew,2,0,7.5,71.5\nnew,2,128,1.5,72.5"
    project.record("new.csv", f"implementation,n,window,time_ns,power\n{new}")
    return f'[[source]]\nmatch = "*.csv"\n{NAMED}columns = {{ power = "ignore" }}\n'


def test_setup_offers_a_default_for_a_parameter_that_older_files_lack(
    project, answering, old_and_new
):
    project.write("site.toml", old_and_new)
    told = project.build("--strict").diagnostics[0]
    assert told["file"].endswith("old.csv") and 'has no "window"' in told["message"]
    project.write("site.toml", old_and_new + told["rule"])
    assert "in place of each ?" in project.error()["message"]
    project.write("site.toml", old_and_new)
    assert "1) window = 0" in answering("1").out
    site = project.build("--strict")
    assert standings(site)["window=0, n=1"] == [("new", 4.5), ("old", 5.5)]
    assert len(site.cohorts) == 3 and not site.diagnostics


def test_a_column_to_leave_out_is_missed_only_if_no_file_has_it(project, old_and_new):
    project.write("site.toml", old_and_new.replace("power =", 'power = "ignore", pwoer ='))
    assert project.error("--strict")["message"].startswith('the rule names "pwoer", but')


def test_long_tables_are_asked_what_short_ones_are(project):
    """Only an excerpt of each is kept, and the files' excerpts must share workloads."""
    for seed, name in enumerate("ab"):
        sizes = random.Random(seed).sample(range(1, 2_501), 2_500)
        rows = [("k", name, f"{name}_gemm", n, 1.25) for n in sizes]
        project.record(f"{name}.parquet", as_parquet("kernel,implementation,code,n,time_us", rows))
    assert project.error("--strict")["message"].startswith("rivals are not ranked against each")
