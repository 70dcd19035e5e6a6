"""The body of a hardware page: a fold for each set of results, with its kernels and standings."""

from collections.abc import Iterator, Sequence
from itertools import count

from markupsafe import Markup

from site_builder import words
from site_builder.analysis.across_kernels.overview import Overview
from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.scoreboard.boards import Board
from site_builder.analysis.scoreboard.majority import Majority
from site_builder.analysis.scoreboard.result_sets import ResultSet
from site_builder.pages import findings
from site_builder.pages.chart_data import profile_chart
from site_builder.pages.flags import common_flags
from site_builder.pages.kernel_rows import kernel_rows, row_flags
from site_builder.pages.paging import Block, Page, chunks, joined
from site_builder.pages.standings import (
    coverage,
    league_id,
    listed_standings,
    outcome_lists,
    standing_row,
)

# These keep the page to a few screens. The rest is a click away.
_LEAGUES_SHOWN = 3
_STANDINGS_SHOWN = 6
_KERNELS_SHOWN = 10
_KERNELS_SHOWN_ALONE = 30
_LEAGUES_IN_A_FOLD = 10
_MOST_ACROSS_A_LABEL = 10
_MOST_PEAK_NOTES = 4


class HostBlocks:
    def __init__(self, page: Page, overview: Overview, majority: Majority) -> None:
        """The page's answer is of `majority`, whose widest set of results is first and open."""
        self._page, self._overview, self._majority = page, overview, majority
        self._fragment = page.renderer.fragment
        self._main = majority.machines[0]
        machines = overview.machines(self._main.host.hardware.id)
        self._hosts = [host for hosts in machines for host in hosts]
        self._has_several_machines = len(machines) > 1
        self._upgraded = {hosts[0].label for hosts in machines if len(hosts) > 1}
        # By league, what its counts link to.
        self.outcomes: dict[str, object] = {}

    def blocks(self) -> Iterator[Block]:
        folds = [fold for host in self._hosts for fold in self._host(host)]
        folds.sort(key=lambda fold: (fold[0] is not self._main, fold[0].outdated))
        return (block for _, block in folds)

    def _host(self, host: KnownHost) -> Iterator[tuple[ResultSet, Block]]:
        table_keys = (f"{host.id}-{number}" for number in count())
        sets = self._overview.result_sets(host)
        for place, results in enumerate(sets):
            is_main, title = results is self._main, self._title(results, sets)
            finding = findings.of_results(results)
            leagues = [self._league(own, results, next(table_keys)) for own in results.leagues]
            shown, key = leagues[:_LEAGUES_SHOWN], f"{host.id}-fastest{place or ''}"
            is_alone = len(self._hosts) == 1 and is_main
            kernels_shown = _KERNELS_SHOWN_ALONE if is_alone else _KERNELS_SHOWN
            html = self._fragment(
                "hardware/results.html",
                results=results,
                anchor="" if place else host.id,
                title=title,
                is_main=is_main,
                finding=None if is_main and len(self._majority.machines) == 1 else finding,
                kernels=self._kernels(results, key, kernels_shown, finding),
                leagues=joined(shown),
                across_label=_across_label(results) if results.counts else [],
            )
            rows = 2 + min(len(results.kernels), kernels_shown) / 3
            yield results, _around(shown, html, rows, [key] if place else [host.id, key])
            for more in chunks(leagues[_LEAGUES_SHOWN:], _LEAGUES_IN_A_FOLD):
                values = {"title": title, "count": len(more), "leagues": joined(more)}
                html = self._fragment("hardware/more_leagues.html", **values)
                yield results, _around(more, html, 1)

    def _title(self, results: ResultSet, sets: Sequence[ResultSet]) -> str:
        """Only what tells it from the page's other folds."""
        host, parts = results.host, []
        if self._has_several_machines:
            parts.append(host.label)
        if host.label in self._upgraded:
            parts += [f"{name} {version}" for name, version in host.software]
        if len({other.metric for other in sets}) > 1:
            title = results.metric.title
            parts.append(title if parts else title[:1].upper() + title[1:])
        if len({other.protocol for other in sets}) > 1:
            parts.append(words.harness_name(results.protocol))
        return " · ".join(parts) or "Kernels"

    def _league(self, league: Board, results: ResultSet, key: str) -> Block:
        renderer = self._page.renderer
        standings = listed_standings(league)
        rows = [standing_row(own, league, results, renderer) for own in standings]
        # The baseline's row is never the one that is cut off.
        if league.of_baseline:
            rows.insert(min(len(rows), _STANDINGS_SHOWN) - 1, rows.pop())
        table = self._page.table(
            "tables/standings.html",
            key,
            f"Implementations on {_setting(results)}",
            rows,
            shown=_STANDINGS_SHOWN,
            league=league,
            has_failures=any(standing.results["failed"] for standing in standings),
        )
        anchor = league_id(results, league)
        chart = profile_chart(league) if league.metric.is_speed else None
        self.outcomes[anchor] = outcome_lists(league, renderer.colours)
        html = self._fragment(
            "hardware/league.html",
            id=anchor,
            league=league,
            first=next((row for row in rows if row.mean and not row.is_baseline), None),
            table=table,
            unlisted=len(league.everyone) - len(standings),
            chart=chart,
        )
        weight = 2 + min(len(rows), _STANDINGS_SHOWN)
        return Block(html, weight + (chart.rows if chart else 0), anchors=[anchor, key])

    def _kernels(
        self, results: ResultSet, key: str, shown: int, finding: findings.Finding
    ) -> Markup:
        leads = sorted(results.kernels, key=lambda lead: not lead.is_contested)
        is_contested = results.leads.contested > 0
        common = common_flags([row_flags(lead) for lead in leads])
        is_reported = results.leads.is_reported
        said = {*common, "no-interval"} if is_reported else set(common)
        if findings.NO_ERROR_BARS in finding.caveats:
            common.pop("no-interval", None)
        rows = kernel_rows(leads, results.host.hardware.id, said)
        table = self._page.table(
            "tables/leads.html",
            key,
            f"Kernels on {_setting(results)}",
            rows,
            shown=shown,
            first_column=_leaders_heading(results, is_contested, is_reported),
            has_leaders=is_contested or len({row.leaders for row in rows}) > 1,
            has_leads=is_contested or any(row.tags or row.basis != "no rival" for row in rows),
            has_best=any(row.best.text for row in rows),
            has_peak=any(row.peak.text for row in rows),
            metric=results.metric,
        )
        notes = {peak.note: None for lead in leads for peak in lead.peaks if peak.note}
        return self._fragment(
            "hardware/kernels.html",
            table=table,
            common=common,
            kernels=len(rows),
            suspect=results.kernels_flagged("suspect-workload"),
            peak_notes=list(notes)[:_MOST_PEAK_NOTES],
        )


def _setting(results: ResultSet) -> str:
    return f"{results.host.label}: {results.metric.title}, {words.harness_name(results.protocol)}"


def _leaders_heading(results: ResultSet, is_contested: bool, is_reported: bool) -> str:
    if not is_contested:
        return "Implementation"
    if is_reported and results.metric.is_speed:
        return "Best reported"
    return words.superlative(results.metric).capitalize()


def _across_label(results: ResultSet) -> list[tuple[str, int]]:
    """Each sentence, with how many doubted runs it rests on."""
    return [
        (f"{claim} on average, {coverage(score, league)}", score.doubted)
        for league, score in results.across_label.split_scores[:_MOST_ACROSS_A_LABEL]
        for claim in [
            words.claim(score.name, score.geomean or 1, league.baseline or "", league.metric)
        ]
    ]


def _around(inner: Sequence[Block], html: str, rows: float, anchors: Sequence[str] = ()) -> Block:
    """A block that holds others. `rows` and `anchors` are its own."""
    within = [anchor for block in inner for anchor in block.anchors]
    return Block(html, rows + sum(block.rows for block in inner), anchors=[*anchors, *within])
