"""The pages' scripts, held to the same worlds as the commands."""

import pytest
from playwright.sync_api import expect

from site_builder.units import factor_of
from site_builder.words import CLOSE, compared
from tests.laws.worlds import BASELINE, seeds

SAME = ("basis", "clear", "lead", "caveat", "reason")


def rounded(figure):
    ends = [figure["value"], *(figure["range"] or ())]
    said = figure["implementation"], figure["basis"], figure["reason"], figure["doubts"]
    return *said, [end and float(f"{end:.9g}") for end in ends]


@seeds(share=0.6)
def test_your_shape_gives_the_answer_that_pick_does(lab, open_page):
    for sweep, environment in lab.sweeps.items():
        url = (lab.site.folder / lab.site.url(sweep[0])).as_uri()
        page = open_page(f"{url}?host={environment}#shape")
        if not page.locator("#shape").count():
            assert len({fact.n for fact in lab.world.facts if fact.kernel == sweep[0]}) == 1
            continue
        expect(page.locator("#shape b")).to_be_attached()
        for n, told in lab.picks[sweep].items():
            shown = page.evaluate(_ASK, n)
            assert [shown[key] for key in SAME] == [told[key] for key in SAME]
            assert shown["margin"] == pytest.approx(told["margin"])
            assert [*map(rounded, shown["figures"])] == [*map(rounded, told["implementations"])]
            assert all(own["implementation"] in shown["text"] for own in told["implementations"])


# Asks for a size, as a link does, and waits for the answer.
_ASK = """async (n) => {
  siteBuild.shape.answer = null;
  siteBuild.address.set({ n });
  const panel = document.getElementById("panel");
  panel.replaceChildren();
  dispatchEvent(new Event("choiceschange"));
  while (!panel.firstChild) await new Promise((done) => setTimeout(done));
  const text = document.querySelector("#panel").textContent;
  return { ...siteBuild.shape.answer, text };
}"""


@seeds(share=0.6)
def test_head_to_head_counts_what_the_other_pages_do(lab, open_page):
    for (host, software), environment in lab.whole_hosts.items():
        for name in sorted({fact.name for fact in lab.world.facts} - {BASELINE})[:2]:
            counts, mean = lab.truth.score(name, host, software)
            if not mean:
                continue
            url = (lab.site.folder / "head-to-head.html").as_uri()
            report = open_page(f"{url}?a={name}&b={BASELINE}&host={environment}").locator("#report")
            expect(report.locator(".record").first).to_be_visible()
            terms, numbers = (
                report.locator(f"section .record {tag}").all_inner_texts() for tag in ("dt", "dd")
            )
            shown = dict(zip(terms, map(int, numbers), strict=True))
            named = (f"{name} is faster", "No clear difference", f"{BASELINE} is faster")
            kinds = [f"{term} on" for term in (*named, f"{name} failed")]
            assert [shown.get(kind, 0) for kind in kinds] == list(counts.values())
            if factor_of(mean) >= CLOSE and shown[kinds[0]] + shown[kinds[2]]:
                expect(report.locator(".answer")).to_contain_text(compared(mean))
