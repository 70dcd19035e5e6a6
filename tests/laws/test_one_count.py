"""Law 6 in a long sweep, where one cohort stands for all that are alike."""

import random
import re

import pytest

from tests.support import Page, Project

RULES = '[[source]]\nmatch = "*.csv"\nhost = "lab"\n'
L4 = "NVIDIA L4"
BADGES = 'badges = ["gemm", "NVIDIA L4", { kernel = "gemm", workload = "n=77" }]'


def write_sweep(project, seed, suite, stray=L4):
    """Rivals that lead in turns, come close, skip sizes and fail, at a size that may be 0.

    Some runs of each were on the device `stray`, under the same label.
    """
    dice = random.Random(seed)
    lines = ["kernel,suite,hardware,implementation,n,window,dtype,time_us,status"]
    for n in range(1, 161):
        for window, dtype in ((0, "fp16"), (64, "fp8")):
            for name, factor in (("a", 1), ("b", 1.01), ("c", 1.5)):
                time = f"{n * factor * dice.choice([0.6, 1, 1, 1.7]) + dice.random() / 9:.5f}"
                ending = ",timeout" if dice.random() < 0.15 else f"{time},passed"
                device = stray if n % 4 == 0 and dice.random() < factor / 3 else L4
                if dice.random() > 0.1:
                    lines.append(f"gemm,{suite},{device},{name},{n},{window},{dtype},{ending}")
    lines += [f"scan,{suite},{L4},{name},1,0,fp16,{n},passed" for name, n in (("a", 3), ("b", 2))]
    project.record("sweep.csv", "\n".join(lines))


def without_links(table):
    place = table["columns"].index("cohort")
    return table | {"rows": [row[:place] + row[place + 1 :] for row in table["rows"]]}


def without_lists(page):
    """Of workloads that are alike, a list names the first. Its heading counts them all."""
    lists = r'<ul class="solved">.*?</ul>|(?<=</summary>)\s*<ul>.*?</ul>|Listed here.*?</p>'
    text = Page(re.sub(lists, "", page.html, flags=re.DOTALL)).text
    return text.replace("a sample of the runs as CSV", "all runs as CSV")


@pytest.mark.parametrize(
    ("seed", "baseline", "suite", "stray"),
    [(1, "", "", L4), (2, 'baseline = ["b"]', "s", L4), (3, 'baseline = ["b"]', "", "NVIDIA T4")],
)
def test_workload_detail_changes_no_count_and_no_mean(tmp_path, seed, baseline, suite, stray):
    sites = []
    for name, detail in (("whole", ""), ("thin", "workload_detail = 3")):
        project = Project(tmp_path / name)
        project.write("site.toml", f"{BADGES}\n{detail}\n{baseline}\n{RULES}")
        write_sweep(project, seed, suite, stray)
        asked = ([], ["--where=n=77", "--where=n=78", "--where=n=5"], ["--where=dtype=fp8"])
        sites.append((project.build(), [project.run("show", *words).out for words in asked]))
    (whole, listed), (thin, listed_thin) = sites
    gemm = thin.kernel("gemm")
    assert len(gemm["cohorts"]) < 30 < 290 < gemm["slim_cohorts"]
    assert gemm["warnings"] == whole.kernel("gemm")["warnings"]
    assert listed == listed_thin and thin.summary["runs"] == whole.summary["runs"]
    table = f"kernels/{gemm['id']}.workloads.json"
    assert without_links(thin.json(table)) == without_links(whole.json(table))

    pages = {path.relative_to(whole.folder).as_posix() for path in whole.folder.rglob("*.html")}
    across = sorted(page for page in pages if not page.startswith("kernels/gemm"))
    assert len(across) > 10 and all(listed)
    if suite:
        assert thin.json("leaderboard.json") == whole.json("leaderboard.json")
    is_split = any("timed on different GPUs" in whole.page(page).text for page in across)
    assert is_split == (stray != L4)
    for page in across:
        assert without_lists(thin.page(page)) == without_lists(whole.page(page)), page
    for badge in (whole.folder / "badges").iterdir():
        assert (thin.folder / "badges" / badge.name).read_bytes() == badge.read_bytes()
    answers = [
        re.findall(
            r"\d+ of \d+ (?:compared )?workloads|[\d.]+× \w+(?: than \w+)? on average",
            site.page(site.url("gemm")).text,
        )
        for site in (whole, thin)
    ]
    assert answers[0] == answers[1] != []
