"""`site-build setup`, with a terminal and without."""

import io
import tomllib

import pytest

from tests.read.tables.reading import standings

HEADER = "framework,version,op_name,m,latency\n"


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def answering(project, monkeypatch):
    def run(*answers, words=()):
        monkeypatch.setattr("sys.stdin", Terminal("".join(f"{one}\n" for one in answers)))
        return project.run("setup", *words)

    return run


@pytest.fixture
def frameworks(project):
    project.record("alpha.csv", f"{HEADER}alpha,1.2,gemm,64,0.5\nalpha,1.2,gemm,128,1.0\n")
    project.record("beta.csv", f"{HEADER}beta,0.9,gemm,64,0.4\nbeta,0.9,gemm,128,0.8\n")


@pytest.mark.usefixtures("frameworks")
def test_it_asks_once_for_a_header_and_keeps_the_comments(project, answering):
    before = '# Ours.\ntitle = "Index"  # shown\n'
    settings = project.write("site.toml", before)
    # The unit has no default, so the first Enter is asked again.
    outcome = answering("", "us", "", "NVIDIA L4", "", "")
    assert outcome.status == 0 and outcome.out.count("What is the unit") == 1
    assert "alpha      1.2      gemm     64   0.5" in outcome.out
    assert "#1 beta 400 µs and #2 alpha 500 µs" in outcome.out
    assert settings.read_text().startswith(before)
    assert standings(project.build("--strict"))["m=64"] == [("beta", 400), ("alpha", 500)]
    assert "No question is open" in answering().err


@pytest.mark.usefixtures("frameworks")
def test_with_no_terminal_it_prints_the_rule_and_writes_nothing(project, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    outcome = project.run("setup")
    (rule,) = tomllib.loads(outcome.out)["source"]
    assert (rule["match"], rule["unit"]) == (["alpha.csv", "beta.csv"], "?")
    assert not (project.folder / "site.toml").exists()


@pytest.mark.usefixtures("frameworks")
def test_answers_that_end_early_write_nothing(project, answering):
    assert answering("ms").status == 1
    assert not (project.folder / "site.toml").exists()


def test_each_answer_shows_its_winner(project, answering):
    project.write("gemm.csv", "n,naive_ms,tiled_ms,memcpy_ms\n8,9,2,1\n")
    said = answering("3", "", words=["gemm.csv"]).out
    assert "#1 tiled 2.00 ms and #2 naive" in said and "#1 memcpy 1.00 ms" in said
    assert project.build("gemm.csv", "--strict").cohort["runs"][0]["implementation"] == "memcpy"


def test_each_file_may_be_an_implementation(project, answering):
    project.record("slow.csv", "n,time_ns\n8,2\n")
    project.record("quick.csv", "n,time_ns\n8,1\n")
    assert answering("2", "", "scan").status == 0
    site = project.build("--strict")
    assert (site.kernel()["name"], standings(site)) == (
        "scan",
        {"n=8": [("quick", 1), ("slow", 2)]},
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_settings_saved_on_windows_stay_readable(project, answering, encoding):
    project.record("a.csv", "kernel,implementation,time\nk,a,5\n")
    project.write("site.toml", 'title = "Índice"\r\n'.encode(encoding))
    assert answering("ms", "").status == 0
    assert project.build("--strict").index["title"] == "Índice"


def test_a_diagnostic_gives_the_command_for_its_own_paths(project):
    project.write("my runs/a.csv", "kernel,implementation,time\nk,a,5\n")
    assert "`site-build setup 'my runs'`" in project.error("my runs")["remedy"]
    assert "`site-build setup 'my runs/a.csv'`" in project.run("add", "my runs/a.csv").err


@pytest.mark.parametrize(("choice", "kernels"), [(1, ["Reduction", "Transpose"]), (2, ["README"])])
def test_headings_may_name_kernels_and_either_answer_settles_it(
    project, answering, choice, kernels
):
    table = "| impl | gpu | Time (ms) |\n|-|-|-|\n| v3 | L4 | 1.2 |\n| v4 | L4 | 0.9 |\n"
    project.write("README.md", f"## Reduction\n{table}\n## Transpose\n{table}")
    assert project.run("check", "README.md", "--strict").status == 1
    assert answering(choice, words=["README.md"]).status == 0
    index = project.build("README.md", "--strict").index
    assert [kernel["name"] for kernel in index["kernels"]] == kernels


def test_a_table_in_html_is_named_as_unread(project):
    project.write("a.md", "Times\n\n<table>\n<tr><td>naive</td><td>1,048.5</td></tr>\n</table>")
    assert "a.md:4: a table in HTML is not read" in project.run("check", "a.md").err


def test_a_mistyped_command_is_told(project):
    outcome = project.run("chekc")
    assert outcome.status == 2 and "Did you mean `site-build check`?" in outcome.err


def test_keys_that_are_number_types_are_offered_as_rivals(project, monkeypatch):
    times = {"fp32": {"us": 4.5}, "fp8": {"us": 1.5}}
    project.record("gemm.json", {"shapes": {"8x8": times, "16x16": times}})
    monkeypatch.setattr("sys.stdin", io.StringIO())
    assert '"key 2": fp32 and fp8' in project.run("setup").out
