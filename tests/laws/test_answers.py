"""The laws that every answer obeys, over random worlds. docs/guarantees.md states them."""

import random
import re
from collections import Counter

import pytest
from bs4 import BeautifulSoup

from tests.laws.reference import where
from tests.laws.worlds import BASELINE, HOSTS, seeds

MICROSECOND = 1e3


def place_of(entry, kernel):
    return kernel, entry["host"], int(entry["workload"].removeprefix("n="))


def changes_of(lab):
    """Each with its place."""
    names = {kernel["id"]: kernel["name"] for kernel in lab.site.index["kernels"]}
    changes = lab.site.json("changes.json")["changes"]
    return [(place_of(change, names[change["kernel"]]), change) for change in changes]


def comparisons(lab, seed):
    """Of a few pairs of revisions: the two, and each result with its place."""
    revisions = sorted({fact.revision for fact in lab.truth.followed})
    dice = random.Random(seed)
    for _ in range(2 if len(revisions) > 1 else 0):
        old, new = sorted(dice.sample(revisions, 2))
        words = lab.project.records, f"--from={old}", f"--to={new}", "--format=json"
        for result in lab.project.run("compare", *words).json["results"]:
            yield old, new, place_of(result, result["kernel"]), result


def soup(lab, url):
    return BeautifulSoup((lab.site.folder / url).read_text("utf-8"), "html.parser")


def figures(pick):
    return {own["implementation"]: own for own in pick["implementations"]}


# 1. Own figures.


@seeds()
def test_each_side_of_two_revisions_is_that_revisions_own_figure(lab, seed):
    for old, new, place, result in comparisons(lab, seed):
        values = []
        for side, revision in ((result["old"], old), (result["new"], new)):
            if side and side["value"]:
                own = lab.truth.own_figure(place, result["implementation"], revision)
                assert side["revision"] == revision
                assert side["value"] == pytest.approx(own * MICROSECOND)
                values.append(side["value"])
        if result["change"] is not None:
            assert result["change"] == pytest.approx(values[1] / values[0] - 1)


@seeds()
def test_two_revisions_never_disagree_with_the_changes_page(lab, seed):
    for old, new, place, result in comparisons(lab, seed):
        name, verdict, change = result["implementation"], result["verdict"], result["change"]
        between = [
            c
            for at, c in changes_of(lab)
            if (at, c["implementation"]) == (place, name) and c["change"]
            if c["after"]["revision"] >= old and c["before"]["revision"] <= new
        ]
        if verdict in ("slower", "faster") and not between:
            is_short = len(lab.truth.history(place, name)) < 6
            assert is_short or "no lasting change" in result["note"]
        if len(between) == 1 and change and abs(change) > 0.06:
            (told,) = between
            lies_between = old <= told["before"]["revision"] < told["after"]["revision"] <= new
            is_whole = old < told["after"]["revision"] and told["before"]["revision"] < new
            if lies_between and is_whole and told["kind"] == "step" and change * told["change"] > 0:
                assert verdict == ("slower" if change > 0 else "faster")


@seeds()
def test_now_is_of_the_newest_measurements(lab):
    for place, change in changes_of(lab):
        newest = [fact.value for fact in lab.truth.history(place, change["implementation"])[-3:]]
        if change["now"]:
            assert min(newest) * 0.9999 <= change["now"] / MICROSECOND <= max(newest) * 1.0001


@seeds()
def test_a_measured_pick_gives_what_was_measured_at_that_shape(lab):
    for (kernel, host, software), picks in lab.picks.items():
        for place in lab.truth.places(kernel, host, software):
            truth = {f.name: f.value * MICROSECOND for f in lab.truth.ranked(place, software)}
            pick = picks[place[2]]
            shown = {n: f["value"] for n, f in figures(pick).items() if f["basis"] == "measured"}
            assert shown == pytest.approx(truth)
            assert pick["basis"] == ("measured" if truth else "none")


# 2. Nobody is missing.


@seeds()
def test_a_pick_names_every_implementation_with_a_figure_or_a_reason(lab):
    for (kernel, host, _), picks in lab.picks.items():
        for pick in picks.values():
            names = [own["implementation"] for own in pick["implementations"]]
            assert sorted(names) == sorted(lab.truth.names(kernel, host))
            assert all(own["value"] or own["reason"] for own in pick["implementations"])


@seeds()
def test_a_ranking_names_every_implementation_of_its_setting(lab):
    for (kernel, host, software), environment in lab.sweeps.items():
        timed = where(lab.world.facts, kernel=kernel, host=host, software=software)
        for section in rankings(lab, kernel, environment):
            assert all(fact.name in section.get_text() for fact in timed)


def rankings(lab, kernel, environment):
    sections = (
        table.find_parent("section")
        for table in soup(lab, lab.site.url(kernel))("table", "overall")
    )
    return [own for own in sections if own.select(f'a[href*="host={environment}"]')]


# 3. One verdict.


@seeds()
def test_a_lead_is_clear_only_where_the_cohorts_verdict_is(lab):
    for (kernel, host, software), picks in lab.picks.items():
        for n, pick in picks.items():
            sizes = [near["parameters"]["n"] for near in pick["neighbours"]]
            winners = {lab.truth.clear_winner((kernel, host, at), software) for at in sizes}
            if pick["clear"]:
                assert winners == {pick["best"]}
                best, *rest = (
                    (f for f in pick["implementations"] if f["range"])
                    if pick["basis"] == "estimated"
                    else [None]
                )
                assert all(best["range"][1] < own["range"][0] for own in rest)
            elif sizes == [n] and winners != {None}:
                assert pick["caveat"], "a clear verdict is withheld only for a stated reason"


@seeds()
def test_the_site_gives_the_verdict_that_the_runs_do(lab):
    for kernel in lab.site.kernels:
        for cohort in kernel["cohorts"] if kernel["suite"] == "ops" else ():
            place = kernel["name"], cohort["host"], cohort["workload"]["parameters"]["n"]
            software = cohort["environment"]["software"]["torch"]
            if lab.sweeps.get((*place[:2], software)):
                is_clear = bool(lab.truth.clear_winner(place, software))
                assert (cohort["verdict"]["kind"] == "clear") == is_clear


@seeds()
def test_paired_rounds_give_a_pick_their_own_verdict(lab):
    if lab.world.rounds:
        (pick,) = lab.project.run("pick", "rmsnorm", "--format=json").json["picks"]
        ratios = sorted(base / new for base, new in lab.world.rounds)
        agree = ratios[0] > 1 or ratios[-1] < 1
        assert pick["clear"] == (agree and not 1 / 1.02 < ratios[3] < 1.02)


@seeds()
def test_a_badge_counts_only_clear_wins(lab):
    for kernel, host, software in lab.sweeps:
        if claim := re.match(r"(\w+)[\w ,]* fastest on (\d+) of", lab.badge(kernel, host)):
            places = lab.truth.places(kernel, host, software)
            wins = Counter(lab.truth.clear_winner(place, software) for place in places)
            assert wins[claim[1]] == int(claim[2])


# 4. Wrong is wrong everywhere.


@seeds()
def test_wrong_code_has_no_figure_in_any_history_or_comparison(lab, seed):
    for place, change in changes_of(lab):
        for side in (change["before"], change["after"]):
            if side["value"]:
                assert lab.truth.own_figure(place, change["implementation"], side["revision"])
    for _, new, place, result in comparisons(lab, seed):
        runs = where(lab.truth.followed, place=place, name=result["implementation"], revision=new)
        if any(map(lab.truth.is_wrong, runs)):
            assert result["verdict"] in ("newly fails", "still fails", "only in new")


@seeds()
def test_no_estimate_rests_on_wrong_output(lab):
    for (kernel, host, software), picks in lab.picks.items():
        for n, pick in picks.items():
            for name in (own["implementation"] for own in pick["implementations"] if own["range"]):
                places = lab.truth.places(kernel, host, software)
                states = {
                    p[2]: state for p in places if (state := lab.truth.state(p, name, software))
                }
                around = max(at for at in states if at <= n), min(at for at in states if at >= n)
                assert not any(isinstance(states[at], str) for at in around)


@seeds()
def test_code_that_is_wrong_anywhere_says_so_and_ranks_below_the_rest(lab):
    for sweep, environment in lab.sweeps.items():
        wrong = lab.truth.wrong_code(*sweep)
        for pick in lab.picks[sweep].values():
            alike = [
                f for f in pick["implementations"] if f["value"] and f["basis"] == pick["basis"]
            ]
            marks = [own["implementation"] in wrong for own in alike]
            assert marks == sorted(marks) and not (pick["clear"] and pick["best"] in wrong)
            assert marks == ["wrong output" in (own["reason"] or "") for own in alike]
        for section in rankings(lab, sweep[0], environment):
            text = section.select_one("tbody").decode()
            ranks = {
                name: int(rank) for rank, name in re.findall(r"<tr[^>]*><td>(\d+)<td>(\w+)", text)
            }
            right = [rank for name, rank in ranks.items() if name not in wrong]
            assert all(ranks[name] > max(right, default=0) for name in wrong & ranks.keys())
        badge = lab.badge(*sweep[:2])
        places = lab.truth.places(*sweep)
        states = [lab.truth.state(place, name, sweep[2]) for name in wrong for place in places]
        is_still_run = any(state not in (None, "stale", "skipped") for state in states)
        assert not is_still_run or badge == "no result" or "wrong output" in badge


# 6. One count.


@seeds()
def test_wins_failures_and_means_are_the_same_wherever_they_appear(lab):
    boards = lab.site.json("leaderboard.json")["boards"]
    for host, software in lab.whole_hosts:
        url = lab.site.hardware_url(HOSTS[host])
        for name in {fact.name for fact in lab.world.facts} - {BASELINE}:
            counts, mean = lab.truth.score(name, host, software)
            if not mean:
                continue
            (row,) = (
                r
                for b in boards
                if b["host"] == host
                for r in b["rows"]
                if r["implementation"] == name
            )
            assert row["geomean"] == pytest.approx(mean)
            assert row["timed"] == counts["win"] + counts["tie"] + counts["loss"]
            assert row["attempted"] - row["correct"] == counts["failed"]
            (line,) = (r for r in standings(lab, url) if r.td.get_text().split()[0] == name)
            assert score_in(line) == (Counter(counts), pytest.approx(mean, rel=0.05))
            if link := line.td.a:
                lines = standings(lab, link["href"].removeprefix("../"))
                (again,) = (r for r in lines if url in r.td.a["href"])
                assert score_in(again) == score_in(line)


def standings(lab, url):
    return [row for row in soup(lab, url).select("tr") if row.select_one("td.mean")]


def score_in(row):
    counts = Counter(
        {
            cell["class"][-1].removeprefix("is-"): int(cell.get_text())
            for cell in row.select("td.count")
        }
    )
    factor, _, way = row.select_one("td.mean").get_text().partition("× ")
    return counts, float(factor.replace(",", "")) ** (1 if way == "faster" else -1) if way else 1
