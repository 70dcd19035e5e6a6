"""Real histories tell the changes that are known to be in them, and few others."""


def test_the_two_real_changes_on_the_h100(h100_site):
    found = h100_site.json("changes.json")["changes"]

    def sizes(kernel, revision):
        return {
            int(change["workload"].partition("n=")[2].partition(",")[0]): change["change"]
            for change in found
            if change["kernel"].startswith(kernel)
            and (change["implementation"], change["after"]["revision"]) == ("Triton", revision)
        }

    rmsnorm, matmul = sizes("rmsnorm", "r07"), sizes("matmul", "r13")
    assert 0.65 < rmsnorm[16384] < 0.75 and rmsnorm[256] < 0 and rmsnorm[1024] < 0
    assert len(matmul) == 4 and all(0.29 < size < 0.44 for size in matmul.values())
    assert len(found) <= 3 + 4 + 2
    assert "on 4 of 4 workloads between r12 and r13" in h100_site.page("changes.html").text


def test_an_index_of_real_data_gives_the_same_results(project, december_site):
    assert project.build(december_site.folder / "index.json").kernels == december_site.kernels


def test_a_history_from_github_action_benchmark_needs_no_rule(julia_site):
    found = julia_site.json("changes.json")["changes"]
    assert len({cohort["host"] for cohort in julia_site.cohorts}) == 1
    assert all("/compare/" in c["commits_url"] for c in found if c["kind"] == "step")
    construct = [c["after"]["revision"][:7] for c in found if "array/construct " in c["text"]]
    assert "eb45b2c" in construct


def test_the_changes_page_opens_with_what_is_still_slower_and_the_whole(julia_site):
    opening = julia_site.page("changes.html").text.partition("Every change")[0]
    assert "35 benchmarks are slower now" in opening and "array/broadcast: 2.7× slower" in opening
    assert "2025-04-24 CUDA.jl latency/import" in opening and "of 56 benchmarks" in opening


def test_a_series_that_flips_between_two_levels_is_not_called_slower(julia_site):
    found = julia_site.json("changes.json")["changes"]
    flipping = [c for c in found if "gpu_to_gpu" in c["text"] and c["direction"] == "worse"]
    assert [change["status"] for change in flipping] == ["recovered"]


def test_two_real_revisions_give_their_own_figures(project, shared, julia_site):
    own = {
        (k["name"], r["revision"]): r["value"]
        for k in julia_site.kernels
        for c in k["cohorts"]
        for r in c["runs"]
    }
    old, new = (
        next(rev for _, rev in own if rev.startswith(short)) for short in ("dc8985b", "b07cf99")
    )
    words = shared / "data/cuda-jl-history", f"--from={old}", f"--to={new}", "--format=json"
    results = project.run("compare", *words).json["results"]
    shown = [(r["old"]["value"], r["new"]["value"]) for r in results]
    assert shown == [(own[r["kernel"], old], own[r["kernel"], new]) for r in results] != []
