"""No summary on the site built from all the real data disagrees with the evidence it links to.

The evidence is each kernel's JSON, from which this works out who is ahead by itself.
"""

import re
from collections import Counter, defaultdict
from html import unescape
from statistics import geometric_mean

import pytest

from tests.support import Page

_BAR = re.compile(r'data-machine="(\w+)">.*?aria-label="Of ([\d,]+) \w+: ([^"]+)"', re.S)
_ROW = re.compile(
    r'<tr><td><a href="../kernels/([^."]+).html\?gpu=([^"#&]+)(?:#(\w+)|&[^"]+)">.*?'
    r'<td[^>]*>([^<]*)<td class="by" data-value="[^"]*">(?:<b>([\d.,]+)× [^<]*</b> )?([^<\n]*)'
)


def number(text):
    return float(text.replace(",", "").removesuffix("×"))


def contenders(cohort):
    """Each implementation's middle run, best first."""
    runs = defaultdict(list)
    for run in sorted((r for r in cohort["runs"] if r["rank"]), key=lambda r: r["behind"]):
        runs[run["implementation"]].append(run)
    return sorted((own[len(own) // 2] for own in runs.values()), key=lambda run: run["behind"])


def leader(cohort):
    found = contenders(cohort)
    clear = found[1:] and cohort["verdict"]["kind"] != "tie" and found[1]["behind"] >= 1.02
    return found[0]["implementation"] if clear else None


@pytest.fixture(scope="module")
def settings(everything_site):
    """The kernel and the cohort of each that shares a host, a protocol and a metric."""
    found = defaultdict(list)
    for kernel in everything_site.kernels:
        for c in kernel["cohorts"]:
            found[
                c["environment"]["id"], c["protocol"]["id"], str(c["metric"]), c["outdated"]
            ].append((kernel["id"], c))
    return found


def pages(site, pattern):
    return [(path.name, path.read_text("utf-8")) for path in site.folder.glob(pattern)]


def test_cards_count_what_their_hosts_results_show(everything_site, settings):
    tallies = defaultdict(list)
    for (host, *_), own in settings.items():
        contested = [cohort for _, cohort in own if contenders(cohort)[1:]]
        tallies[host].append((len(contested), Counter(filter(None, map(leader, contested)))))
    texts = pages(everything_site, "index.html") + pages(everything_site, "hardware/*.html")
    bars = [bar for _, html in texts for bar in _BAR.findall(html)]
    assert len(bars) > 15
    for host, total, label in bars:
        named = Counter(
            {name: int(n) for name, n in re.findall(r"(.+?) (\d+)(?:, |$)", unescape(label))}
        )
        assert named.total() == number(total)
        del named["others"], named["too close to call"]
        assert any(
            contested == number(total) and all(led[name] == n for name, n in named.items())
            for contested, led in tallies[host]
        )


def test_each_row_of_a_hardware_page_has_the_leader_and_margin_of_its_cohorts(
    everything_site, settings
):
    cohorts = {cohort["id"]: cohort for own in settings.values() for _, cohort in own}
    by_kernel = defaultdict(lambda: defaultdict(list))
    for key, own in settings.items():
        for kernel_id, cohort in own:
            by_kernel[kernel_id, cohort["hardware"]][key].append(cohort)
    texts = [
        html for name, html in pages(everything_site, "hardware/*.html") if "family-" not in name
    ]
    rows = [found for html in texts if 'class="leads"' in html for found in _ROW.findall(html)]
    assert len(rows) > 3000
    for kernel_id, hardware, cohort_id, name, margin, evidence in rows:
        if cohort_id:
            assert leader(cohorts[cohort_id]) == (unescape(name) if margin else None)
            assert not margin or number(margin) == pytest.approx(
                contenders(cohorts[cohort_id])[1]["behind"], rel=0.05
            )
        elif margin:
            wins = re.search(r"wins ([\d,]+)", evidence)
            count = number(wins[1]) if wins else None
            options = by_kernel[kernel_id, hardware].values()
            assert number(margin) >= 1.02
            assert any(_bears_out(own, unescape(name), count, number(margin)) for own in options)


def _bears_out(cohorts, name, count, margin):
    ratios = defaultdict(list)
    for behind in ({r["implementation"]: r["behind"] for r in contenders(c)} for c in cohorts):
        for rival in behind.keys() - {name} if name in behind else ():
            ratios[rival].append(behind[rival] / behind[name])
    means = [geometric_mean(own) for own in ratios.values()]
    led = sum(leader(cohort) == name for cohort in cohorts)
    most = max(Counter(filter(None, map(leader, cohorts))).values(), default=0)
    is_counted_rightly = led < most if count is None else led == count
    return is_counted_rightly and any(mean == pytest.approx(margin, rel=0.1) for mean in means)


def test_a_ranking_counts_the_best_cells_of_the_table_beside_it(everything_site):
    checked = 0
    for _, html in pages(everything_site, "kernels/*.html"):
        openings = dict(
            re.findall(r'(?s)<section class="opening[^>]*data-shows="(\d+)"(.*?)</section>', html)
        )
        for opening, body in re.findall(
            r'(?s)data-shows="(\d+)"><summary><h2>Over (.*?)</table>', html
        ):
            matrix = openings[opening]
            # Some matrices leave rows out.
            if (
                number(body.partition(" ")[0]) == matrix.count("<tr data-cohort")
                and "<th>First" not in matrix
            ):
                counts = re.findall(r'<td class="number">([\d,]+)(?=\s*(?:<|$))', body)
                assert sum(map(number, counts)) == matrix.count('<td class="best">')
                checked += 1
    assert checked > 100


def test_a_boards_count_opens_a_list_with_that_count(everything_site):
    totals = {
        (name, anchor): number(total)
        for name, html in pages(everything_site, "leaderboard.*.html")
        for anchor, total in re.findall(
            r'<h3 class="band" id="([^"]+)">[^<]*<small>([\d,]+) ', html
        )
    }
    boards = "".join(html for _, html in pages(everything_site, "leaderboard*.html"))
    counts = re.findall(r'<a href="(leaderboard\.\w{8}\.[^"#]+)#([^"]+)">([\d,]+)</a>', boards)
    assert len(counts) > 200 and "suspect-workload" not in Page(boards).text
    assert [found for found in counts if totals[found[:2]] != number(found[2])] == []


def test_every_run_links_to_itself(everything_site):
    for _, html in pages(everything_site, "kernels/*.html"):
        assert re.findall(r'<tr id="([^"]+)"', html) == re.findall(
            r'<tr id="[^>]+><td><a href="#([^"]+)"', html
        )
