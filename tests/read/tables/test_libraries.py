"""What kernel libraries' own harnesses write, each of which builds with no rule."""

import pytest

from tests.read.examples import flashinfer_csv, helion, table
from tests.read.tables.reading import built, standings
from tests.support import by_name


def test_tritonbench_fails_wrong_output_and_has_no_footer(project):
    report = (
        "(M, N);hw_roofline;aten-latency;fused-speedup;fused-accuracy;fused-latency\n"
        "(8, 16);900.0;0.002;2.0;1.0;0.001\n"
        "(8, 32);900.0;0.004;4.0;0.0;0.001\n"
        "(8, 64);900.0;0.008;CUDA OOM;;\n"
        "average;900.0;0.0047;3.0;0.5;0.001\n"
    )
    assert standings(built(project, report)) == {
        "M=8, N=16": [("fused", 1000), ("aten", 2000)],
        "M=8, N=32": [("aten", 4000), ("fused", "incorrect_numerical")],
        "M=8, N=64": [("aten", 8000), ("fused", "resource_exceeded")],
    }


def test_flashinfer_keeps_apart_what_only_its_command_tells_apart(project):
    first = flashinfer_csv()[0]
    both = first | {"repro_command": f"{first['repro_command']} --both_layouts", "median_time": 0.5}
    site = built(project, table([first, both]))
    assert standings(site) == {
        "m=64": [("cudnn", 12_500)],
        "m=64, both_layouts=true": [("cudnn", 500_000)],
    }


def test_flashinfer_s_own_sample(project, shared):
    site = project.build(shared / "data/flashinfer-csv", "--strict")
    assert [site.summary[key] for key in ("runs", "kernels", "failures")] == [111, 43, 0]
    assert sum(len(by_name(cohort)) > 1 for cohort in site.cohorts) == 7


def test_helion_s_times_follow_from_its_speed_ups(project):
    site = built(project, helion(), name="helion.json")
    assert standings(site) == {
        "shape=(8, 8)": [("helion", 250_000), ("triton", 500_000), ("baseline", 1e6)],
        "shape=(16, 16)": [("helion", 1e6), ("baseline", 2e6), ("triton", "incorrect_numerical")],
    }
    assert site.cohorts[0]["runs"][0]["speedup"] == pytest.approx(4)


def test_helion_s_older_files_rank_by_speed_up(project):
    older = [record for record in helion() if "latency" not in record["metric"]["name"]]
    site = built(project, older, name="helion.json")
    assert standings(site)["shape=(8, 8)"] == [("helion", 4), ("triton", 2)]
