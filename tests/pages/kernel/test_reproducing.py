from tests.pages.kernel.reading import texts
from tests.support import row


def timed(name, scale=1, **fields):
    return row(name, scale, parameters={"n": 1}, host="lab", software={"CUDA": "13"}, **fields)


def test_it_gives_what_rivals_share_once_and_the_rest_by_name(project):
    project.write("site.toml", 'repository = "https://github.com/lab/gemm"')
    project.record("site-build-code/a.cu", "// a")
    commit = {"revision": "0123456789abcdef", "subject": "Pack <b>B</b>"}
    project.rows(
        timed("cuBLAS", 0.5, **commit, command="./bench"),
        timed("a", **commit, command="./bench", source_file="a.cu"),
        timed("b", status="timeout", **commit, command="./bench <b> && true"),
    )
    site = project.build("--strict")
    page = site.page()
    assert texts(page, ".reproducing dd") == [
        "a a.cu · in its repository",
        "0123456 Pack <b>B</b>",
        "cuBLAS and a ./bench",
        "b ./bench <b> && true",
        "CUDA 13",
        "NVIDIA L4 · lab",
    ]
    assert "a's code" in texts(page, ".panel-links a")
    (code,) = (run["code"] for run in site.runs if run["code"])
    assert {
        f"../{code['url']}",
        "https://github.com/lab/gemm/commit/0123456789abcdef",
        "https://github.com/lab/gemm/blob/0123456789abcdef/a.cu",
    } <= set(page.values("href"))


def test_code_that_was_not_filed_is_not_passed_off_as_what_was_timed(project):
    project.record("a.cu", "// a")
    project.rows(timed("a", source_file="a.cu"))
    page = project.build().page()
    assert "a's code, as it is now" in texts(page, ".panel-links a")
    assert "may have changed since it was timed" in texts(page, ".reproducing")[0]


def test_an_earlier_run_links_to_its_own_version(project):
    for day in (1, 2):
        project.record(f"{day}/site-build-code/a.cu", f"// day {day}")
        run = timed("a", source_file="a.cu", observed_at=f"2026-03-0{day}")
        project.rows(run, name=f"{day}/rows.jsonl")
    site = project.build()
    pages = {f"../{run['code']['url']}" for run in site.runs}
    assert len(pages) == 2 and pages <= set(site.page().values("href"))


def test_records_that_do_not_say_how_they_were_made_get_no_fold(project):
    project.rows(timed("a"), timed("b"))
    assert "How to reproduce" not in project.build().page().text
