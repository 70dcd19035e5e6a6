"""Who is fastest on a kernel, as a row of a table."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import urlencode

from site_builder import words
from site_builder.analysis.scoreboard.leads import KernelLead
from site_builder.analysis.scoreboard.overall import Ranking
from site_builder.analysis.summaries import count_of
from site_builder.model import Kernel, Metric
from site_builder.pages.flags import flag_words, flags_of
from site_builder.published.warning import Code
from site_builder.units import amount, counted, listed, shortened

_DETAIL_LENGTH = 90


class Sortable(NamedTuple):
    text: str = ""
    value: str = ""


class KernelRow(NamedTuple):
    # From the kernels' folder.
    link: str
    name: str
    detail: str
    leaders: str
    # `4.0× faster` or `level`, and then of whom and on how much.
    lead: Sortable
    basis: str
    best: Sortable
    peak: Sortable
    # (severity, text)
    tags: list[tuple[str, str]]
    is_contested: bool


def kernel_row(lead: KernelLead, hardware_id: str, said: Collection[Code] = ()) -> KernelRow:
    """`said` holds the warnings that stand above the table."""
    first = lead.cohorts[0]
    link, best = f"{first.kernel_id}.html?gpu={hardware_id}", Sortable()
    detail = detail_of(first.kernel)
    if count_of(lead.cohorts) == 1:
        link = f"{link}#{first.id}" if first.whole else first.link
        detail = shortened(first.workload, _DETAIL_LENGTH) or detail
        if first.leaders and (value := first.outcomes[0].value):
            best = Sortable(amount(value, first.metric.unit), f"{value:.6g}")
    else:
        link += _setting_query(first.host_id, first.metric)
    return KernelRow(
        link=link,
        name=first.kernel.name,
        detail=detail,
        leaders="depends on the workload" if lead.more_often_ahead else listed(lead.leaders, 2),
        lead=_lead(lead),
        basis=_basis(lead),
        best=best,
        peak=_peak(lead),
        tags=_tags(lead, said),
        is_contested=lead.is_contested,
    )


def kernel_rows(
    leads: Sequence[KernelLead], hardware_id: str, said: Collection[Code]
) -> list[KernelRow]:
    """Rows that would read the same are told apart by their suites."""
    rows = [kernel_row(lead, hardware_id, said) for lead in leads]
    titles = Counter((row.name, row.detail) for row in rows)
    for at, row in enumerate(rows):
        if titles[row.name, row.detail] > 1:
            parts = leads[at].cohorts[0].kernel.suite, row.detail
            rows[at] = row._replace(detail=", ".join(filter(None, parts)))
    return rows


@lru_cache(maxsize=1024)
def _setting_query(host_id: str, metric: Metric) -> str:
    """So that the kernel's page opens on the results that the row is of."""
    return "&" + urlencode({"host": host_id, "metric": metric.name})


def detail_of(kernel: Kernel) -> str:
    """A kernel that is known only by its number has that for a name already."""
    return "" if kernel.name.lower() == kernel.detail.replace(",", "") else kernel.detail


def row_flags(lead: KernelLead) -> list[Code]:
    return [*flags_of(lead.cohorts), "no-interval"] if lead.is_reported else flags_of(lead.cohorts)


def _lead(lead: KernelLead) -> Sortable:
    if not lead.margin or lead.more_often_ahead:
        return Sortable()
    return Sortable(words.compared(lead.margin, lead.cohorts[0].metric), f"{lead.margin:.4g}")


def _basis(lead: KernelLead) -> str:
    first, ranking = lead.cohorts[0], lead.ranking
    if not lead.is_contested:
        return _without_a_rival(lead)
    if not ranking:
        gain = first.lead or 1
        return f"than {lead.runner_up}" if lead.margin else words.compared(gain, tie=True)
    workloads = counted(ranking.workloads, "workload")
    if not lead.leaders:
        return _unranked(ranking)
    if len(lead.leaders) > 1:
        return f"too close to call over {workloads}"
    best = ranking.rows[0]
    if lead.margin and (most := lead.more_often_ahead):
        average = words.claim(best.implementation, lead.margin, lead.runner_up, first.metric)
        wins = f"{most.implementation} wins most often ({most.ahead:,} of {workloads})"
        return f"{wins}, but {average} on average"
    won = f"wins {best.ahead:,} of {workloads}"
    return f"than {lead.runner_up} on average; {won}" if lead.margin else won


def _unranked(ranking: Ranking) -> str:
    why = "no rank, as rivals share too few workloads"
    first, second = sorted(ranking.rows, key=lambda row: -row.ahead)[:2]
    if first.ahead == second.ahead:
        return why
    return f"{why}; {first.implementation} wins {first.ahead:,} of {ranking.workloads:,}"


def _without_a_rival(lead: KernelLead) -> str:
    if any(cohort.verdict == "setup" for cohort in lead.cohorts):
        return words.SETUP_COST
    if not lead.leaders:
        return "no result"
    tried = {outcome.name for cohort in lead.cohorts for outcome in cohort.outcomes}
    return "the only one that passed" if lead.failed and len(tried) > 1 else "no rival"


def _tags(lead: KernelLead, said: Collection[Code]) -> list[tuple[str, str]]:
    tags = [("serious", f"{lead.failed:,} failed")] if lead.failed else []
    if lead.wrong:
        tags.append(("serious", f"wrong output: {listed(lead.wrong, 2)}"))
    if lead.doubted:
        tags.append(("serious", words.in_doubt(lead.doubted)))
    return tags + [("caution", _flag(lead, code)) for code in row_flags(lead) if code not in said]


def _flag(lead: KernelLead, code: Code) -> str:
    """One noisy workload does not make a sweep noisy."""
    flagged = count_of(cohort for cohort in lead.cohorts if code in cohort.flags)
    is_of_some = 0 < flagged < count_of(lead.cohorts)
    return flag_words(code) + (f" on {counted(flagged, 'workload')}" if is_of_some else "")


def _peak(lead: KernelLead) -> Sortable:
    if not lead.peaks:
        return Sortable()
    low, high = lead.peaks[0], lead.peaks[-1]
    span = "–".join(dict.fromkeys([_percent(low.share), _percent(high.share)]))
    label = high.label if low.label == high.label else "peak"
    return Sortable(f"{span}% of {label}", f"{high.share:.4f}")


def _percent(share: float) -> str:
    return f"{100 * share:.0f}" if share >= 0.01 else f"{100 * share:.1f}"
