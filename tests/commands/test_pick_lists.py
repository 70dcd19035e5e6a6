"""`pick` totals a list for each implementation, and asks for all that it lacks at once."""

import csv
import io
import shlex
from itertools import product

import pytest

from tests.support import Project, row

SIZES = (64, 128, 256, 512, 1024)
MACHINES = {
    "h100_sxm": "NVIDIA H100 80GB HBM3",
    "lab": "NVIDIA H100 PCIe",
    "lab-2": "NVIDIA L4",
}
MODEL = "kernel,calls,n\nsoftmax,10,64\nsoftmax,2,384\nrope,1,128\nconv,1,64\n"


def results():
    for (host, hardware), m, n, dtype, layout in product(
        MACHINES.items(), SIZES, SIZES, ("bfloat16", "fp8"), ("nt", "tn")
    ):
        parameters = {"m": m, "n": n, "dtype": dtype, "layout": layout}
        yield row(time_us=m * n, kernel="gemm", parameters=parameters, host=host, hardware=hardware)
    times = {
        "softmax": {"whole": 3, "slow": 5, "part": 1, "wrong": 2},
        "rope": {"whole": 1, "slow": 2, "wrong": 1},
    }
    where = {"host": "lab-2", "hardware": "NVIDIA L4"}
    for kernel, scales in times.items():
        for (name, scale), n in product(scales.items(), SIZES):
            yield row(name, time_us=scale * n, kernel=kernel, parameters={"n": n}, **where)
    yield row("wrong", time_us=1, parameters={"n": 2048}, correct=False, **where)
    yield row("broken", status="oom", parameters={"n": 64}, **where)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("lists"))
    project.rows(*results())
    project.build()
    project.write("model.csv", MODEL)
    return project


def run_example(project, error):
    (line,) = [line for line in error.splitlines() if "site-build pick" in line]
    return project.run(*shlex.split(line)[1:])


def test_each_implementation_has_a_total_and_only_the_same_rows_are_ordered_by_time(built):
    totals = built.run("pick", "--workloads=model.csv", "--format=json").json["implementations"]
    softmax = 10 * 64 + 2 * 384
    assert [(t["implementation"], t["group"], t["covered"], t["value"]) for t in totals] == [
        ("whole", 1, 3, pytest.approx(1e3 * (3 * softmax + 128))),
        ("slow", 1, 3, pytest.approx(1e3 * (5 * softmax + 256))),
        ("wrong", 1, 3, pytest.approx(1e3 * (2 * softmax + 128))),
        ("part", 2, 2, pytest.approx(1e3 * softmax)),
        ("broken", 3, 0, None),
    ]
    whole, _, wrong, part, broken = totals
    assert (whole["basis"], whole["estimated"]) == ("estimated", 1)
    assert whole["range"][0] < whole["value"] < whole["range"][1]
    assert whole["best"] == pytest.approx(1e3 * (softmax + 128))
    assert (whole["shared"]["covered"], whole["shared"]["value"]) == (
        2,
        pytest.approx(3e3 * softmax),
    )
    assert "wrong-elsewhere" in wrong["doubts"]
    assert [gap["picks"] for gap in part["uncovered"]] == [[2], [3]]
    assert "out of" in broken["uncovered"][0]["reason"]


def test_the_text_keeps_totals_over_different_rows_apart(built):
    text = built.run("pick", "--workloads=model.csv").out
    totals = " ".join(text[text.index("With one implementation") :].split())
    told = [
        "On 3 of 4 workloads, against ~1.54 ms with the best of each:",
        "| whole ~4.35 ms 2.8× slower 1 estimated",
        "| wrong ~2.94 ms 1.92× slower gave wrong output",
        "On 2 of 4 workloads",
        "On none: broken.",
        "On 2 that all of those cover",
        "| part 1 workload it has no result for that kernel on this machine: rope n=128",
    ]
    places = [totals.index(words) for words in told]
    assert places == sorted(places)


def test_totals_are_a_table_of_their_own_in_csv(built):
    text = built.run("pick", "--workloads=model.csv", "--format=csv", "--totals").out
    lines = {line["implementation"]: line for line in csv.DictReader(io.StringIO(text))}
    assert list(lines) == ["whole", "slow", "wrong", "part", "broken"]
    part = lines["part"]
    assert (part["covered"], part["of"], part["basis"]) == ("2", "4", "estimated")
    assert "rope n=128" in part["uncovered"] and "conv n=64" in part["uncovered"]


def test_all_that_is_missing_is_asked_at_once_with_a_command_that_answers(built):
    outcome = built.run("pick", "gemm", "m=96", "--format=json")
    assert outcome.status == 1 and '"gemm" needs a machine, dtype, layout and n' in outcome.err
    error = " ".join(outcome.err.split())
    for told in (*MACHINES, "dtype bfloat16 and fp8", "layout nt and tn", "n 64 to 1024"):
        assert told in error
    (pick,) = run_example(built, outcome.err).json["picks"]
    assert (pick["basis"], pick["parameters"]["m"]) == ("estimated", 96)


def test_a_size_that_only_another_machine_varies_is_named_too(project):
    project.rows(
        *(
            row(time_us=n * dim, parameters={"n": n, "dim": dim, "beams": 1}, host=host)
            for host, dims in (("first", [128]), ("second", [64, 128]))
            for n, dim in product(SIZES, dims)
        )
    )
    project.build()
    error = project.run("pick", "softmax").err
    assert "dim 128 in the example, and others" in " ".join(error.split())
    assert "beams" not in error
    assert run_example(project, error.replace("--host first", "--host second")).status == 0


def test_no_machine_is_asked_for_if_none_has_that_choice(built):
    outcome = built.run("pick", "gemm", "dtype=fp4")
    assert "dtype=fp4 was not measured; there is bfloat16 and fp8" in outcome.out


@pytest.mark.parametrize(("typed", "size"), [("1k", 1024), ("0.5K", 512), ("2M", 2**21)])
def test_a_size_may_be_a_multiple_of_1024_as_on_the_page(built, typed, size):
    (pick,) = built.run("pick", "rope", f"n={typed}", "--format=json").json["picks"]
    assert pick["parameters"]["n"] == size


def test_a_workload_with_many_parameters_is_folded_and_widens_no_other_row(project):
    many = {f"parameter_number_{at}": at + 1 for at in range(9)}
    project.rows(row(time_us=1, kernel="long", parameters=many), row(time_us=2, kernel="short"))
    project.build()
    project.write("model.csv", "kernel\nlong\nshort\n")
    text = project.run("pick", "--workloads=model.csv").out
    assert all(f"{name}={value}" in text for name, value in many.items())
    assert max(len(line) for line in text.splitlines() if line.startswith("  |")) < 100


def test_machines_may_spell_a_number_type_differently(project):
    spellings = {"first": "bfloat16", "second": "torch.bfloat16"}
    project.rows(*(row(time_us=1, parameters={"dtype": s}, host=h) for h, s in spellings.items()))
    project.build()
    assert "needs a machine" in project.run("pick", "softmax", "dtype=bf16").err


def test_a_list_is_told_all_that_it_lacks_and_each_thing_once(built):
    built.write("gaps.csv", "kernel,m,n\ngemm,64,\ngemm,96,\nrope,,big\n")
    error = built.run("pick", "--workloads=gaps.csv").err
    assert error.count("several machines") == 1 and "gaps.csv:4: n should be" in error
    assert 'gaps.csv:2: "gemm" needs dtype, layout and n, here and on 1 more row' in error
    assert "several machines" not in run_example(built, error).err


@pytest.mark.parametrize(
    ("option", "host"),
    [
        ("--host=H100 SXM", "h100_sxm"),
        ("--host=H100_SXM", "h100_sxm"),
        ("--hardware=h100_sxm", "h100_sxm"),
        ("--host=h100 pcie", "lab"),
        ("--host=lab", "lab"),
        ("--host=l4", "lab-2"),
    ],
)
def test_a_host_has_plain_names(built, option, host):
    words = "gemm", "m=64", "n=64", "dtype=fp8", "layout=nt", option, "--format=json"
    assert built.run("pick", *words).json["picks"][0]["host"] == host


def test_an_ambiguous_host_lists_its_candidates_and_an_unknown_one_lists_all(built):
    words = "pick", "gemm", "m=64", "n=64", "dtype=fp8", "layout=nt"
    error = built.run(*words, "--host=h100").err
    assert '"h100_sxm"' in error and '"lab"' in error and "lab-2" not in error
    assert all(host in built.run(*words, "--host=b200").out for host in MACHINES)


def test_a_machines_whole_name_never_stands_for_another_machine_in_a_list(built):
    built.write("two.csv", "kernel,m,n,dtype,layout\ngemm,64,64,fp8,nt\nrope,,64,,\n")
    picks = built.run("pick", "--workloads=two.csv", "--host=lab", "--format=json").json["picks"]
    assert [pick["host"] for pick in picks] == ["lab", None]


@pytest.mark.parametrize(
    ("typed", "meant"), [("sofmax", "softmax"), ("fused_rope", "rope"), ("matmull", "gemm")]
)
def test_a_miss_suggests_kernels(built, typed, meant):
    assert f"the nearest is {meant}" in built.run("pick", typed).err


def test_it_names_the_version_that_counted(project):
    project.rows(
        *(row(time_us=n, parameters={"n": n}, revision="0.5.9") for n in SIZES),
        *(row(time_us=n / 2, parameters={"n": n}, revision="0.5.10") for n in SIZES[:4]),
    )
    project.build()
    assert "| a 0.5.10  32.0 µs" in project.run("pick", "softmax", "n=64").out
    project.write("model.csv", "kernel,n\nsoftmax,96\nsoftmax,1024\n")
    report = project.run("pick", "--workloads=model.csv", "--format=json").json
    counted = [pick["implementations"][0]["revision"] for pick in report["picks"]]
    assert counted == ["0.5.10", "0.5.9"]
    assert report["implementations"][0]["revision"] == "0.5.10, 0.5.9"
    table = project.run("pick", "--workloads=model.csv", "--format=csv").out
    assert [line["revision"] for line in csv.DictReader(io.StringIO(table))] == counted
