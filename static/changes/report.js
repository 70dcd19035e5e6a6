// Shows a comparison of two revisions: one overall figure, and then each result by what became of it.
"use strict";

{
  const { element, words, versus, changes } = siteBuild;
  const ROWS_SHOWN = 10;
  const MOST_NAMED = 6;
  // In the order of the command's report. Those with a tone are news, and are unfolded.
  const OUTCOMES = [
    { outcome: "slower", title: "Worse", tone: "worse" },
    { outcome: "newly fails", title: "Newly fails", tone: "worse" },
    { outcome: "missing", title: "Missing" },
    { outcome: "accepted", title: "Accepted", tone: "neutral" },
    { outcome: "faster", title: "Better", tone: "better" },
    { outcome: "fixed", title: "Fixed", tone: "better" },
    { outcome: "no clear difference", title: "No clear difference" },
    { outcome: "too few samples", title: "Too few samples to judge" },
    { outcome: "left to the command", title: "Too tangled for this page: run site-build compare" },
    { outcome: "still fails", title: "Still fails" },
    { outcome: "not comparable", title: "Not comparable" },
    { outcome: "only in old", title: "Only in the old" },
    { outcome: "only in new", title: "Only in the new" },
  ];

  const gainOf = (ratio, metric) => (metric.better === "lower" ? 1 / ratio : ratio);
  const sizeOf = ({ ratio = 1 }) => Math.abs(Math.log(ratio));

  /** A mean has no interval to bear out a small difference. */
  function claim({ ratio, metric }, name, rival) {
    const tie = words.factorOf(ratio) < words.CLOSE;
    return words.claim(name, gainOf(ratio, metric), rival, metric, { tie });
  }

  /** If the baselines went the same way, the code may have had no part in it. */
  function ofTheMachine({ ratio, metric }, baselines) {
    const theirs = changes.overall(baselines).find((mean) => mean.metric.name === metric.name);
    if (!theirs || words.factorOf(theirs.ratio) < words.CLOSE || theirs.ratio > 1 !== ratio > 1)
      return "";
    return `The baselines moved too (${words.compared(gainOf(theirs.ratio, metric), metric)}), so the machine may be the cause. `;
  }

  function faults(findings) {
    const counted = (wanted, one, many) => {
      const count = findings.filter(({ outcome }) => outcome === wanted).length;
      return count && words.counted(count, one, many);
    };
    const parts = [
      counted("slower", "result is clearly worse", "results are clearly worse"),
      counted("newly fails", "result newly fails", "results newly fail"),
      counted("missing", "result is missing", "results are missing"),
    ].filter(Boolean);
    return parts.length ? `${words.listed(parts)}.` : "";
  }

  function answer(ours, baselines, [from, to]) {
    const [first, ...others] = changes.overall(ours);
    if (!first)
      return [
        element("b", {}, "There is no overall figure"),
        `: apart from any baselines, nothing was timed at both ${from.short} and ${to.short}. `,
        faults(ours),
      ];
    return [
      element("b", {}, `Overall, ${claim(first, to.short, from.short)}`),
      `, averaged over ${words.counted(first.results, "result")}. `,
      ofTheMachine(first, baselines),
      ...others.map((other) => `In ${other.metric.name}, ${claim(other, "it")}. `),
      faults(ours),
    ];
  }

  /** What the answer must not be taken to cover, as the command's report tells it. */
  function caveats(findings) {
    const looksSlower = ({ outcome, isJudged, ratio, timeline: { metric, threshold } }) =>
      outcome === "no clear difference" &&
      !isJudged &&
      words.isSpeed(metric) &&
      gainOf(ratio, metric) < 1 / (1 + threshold);
    const noisy = findings.filter(
      (finding) => !finding.timeline.isBaseline && looksSlower(finding),
    );
    const kernels = [...new Set(noisy.map(({ timeline }) => timeline.name))];
    const unjudged = findings.filter(({ isJudged }) => !isJudged).length;
    const software = [...new Set(findings.flatMap((finding) => finding.software))].sort();
    return [
      noisy.length &&
        `${words.counted(noisy.length, "result looks", "results look")} slower but ${words.TOO_NOISY}, in ${words.listed(kernels, MOST_NAMED)}.`,
      unjudged &&
        `${siteBuild.count(unjudged)} of ${words.counted(findings.length, "result")} could not be judged, so a slowdown there would go unseen.`,
      software.length &&
        `The software changed too, and may be the cause: ${words.listed(software, MOST_NAMED)}.`,
    ].filter(Boolean);
  }

  function described({ short, url, tags, subject, date }) {
    const name = element("code", {}, url ? element("a", { href: url }, short) : short);
    return [name, ` ${[...tags, subject].filter(Boolean).join(" · ")} (${date})`];
  }

  function valueCell(side, unit, label) {
    const cell = (kind, text) => element("td", { class: kind, "data-side": label }, text);
    if (side?.failure)
      return cell(
        "fail",
        side.value
          ? `${words.amount(side.value, unit)}, and ${side.failure.text}`
          : side.failure.text,
      );
    return cell(
      "",
      side?.value ? words.amount(side.value, unit) : element("small", {}, "not timed"),
    );
  }

  function table(findings, { revisions, telling }, tone) {
    const reach = versus.reachOf(findings.map(({ ratio = 1 }) => ratio));
    const rowOf = ({ timeline, before, after, ratio, note }) => {
      const { metric } = timeline;
      const detail = telling
        .map((part) => timeline[part])
        .filter(Boolean)
        .join(" · ");
      const gain = gainOf(ratio, metric);
      const change = ratio
        ? versus.ratioCell(words.compared(gain, metric), gain, reach, tone ?? "neutral")
        : element("td");
      if (note) change.append(element("small", {}, note));
      const values = [before, after].map((side, at) =>
        valueCell(side, metric.unit, revisions[at].short),
      );
      return element(
        "tr",
        {},
        versus.nameCell(timeline.name, timeline.link, detail),
        ...values,
        change,
      );
    };
    const isSpeed = ({ timeline }) => words.isSpeed(timeline.metric);
    const ordered = findings.toSorted((a, b) => isSpeed(b) - isSpeed(a) || sizeOf(b) - sizeOf(a));
    return versus.table(
      ["Kernel", ...revisions.map(({ short }) => short), "Change"],
      ordered,
      rowOf,
      { head: ROWS_SHOWN },
    );
  }

  function sections(findings, shown) {
    const byOutcome = siteBuild.groupBy(findings, ({ outcome }) => outcome);
    const present = OUTCOMES.filter(({ outcome }) => byOutcome.has(outcome));
    const hasNews = present.some(({ tone }) => tone);
    return present.map(({ outcome, title, tone }, number) => {
      const listed = byOutcome.get(outcome);
      const isOpen = hasNews ? Boolean(tone) : number === 0;
      return versus.fold(
        title,
        words.counted(listed.length, "result"),
        () => [table(listed, shown, tone)],
        isOpen,
      );
    });
  }

  function ofBaselines(findings, shown) {
    const isNews = ({ outcome }) => OUTCOMES.find((one) => one.outcome === outcome).tone;
    const finding = `${siteBuild.count(findings.filter(isNews).length)} of ${words.counted(findings.length, "result")} clearly changed`;
    return versus.fold("Baselines", finding, () => sections(findings, shown));
  }

  changes.report = (findings, revisions) => {
    const [from, to] = revisions;
    const ours = findings.filter(({ timeline }) => !timeline.isBaseline);
    const baselines = findings.filter(({ timeline }) => timeline.isBaseline);
    // What every row would repeat is said once.
    const parts = ["implementation", "workload", "machine"];
    const telling = parts.filter((part) =>
      findings.some(({ timeline }) => timeline[part] !== findings[0].timeline[part]),
    );
    const inCommon = parts
      .map((part) => !telling.includes(part) && findings[0]?.timeline[part])
      .filter(Boolean);
    const method = element("a", { href: "methods.html#two-revisions" }, "how it is judged");
    return [
      element("p", { class: "answer" }, ...answer(ours, baselines, revisions)),
      element(
        "p",
        { class: "meta" },
        "From ",
        ...described(from),
        " to ",
        ...described(to),
        ...inCommon.map((text) => ` · ${text}`),
        " · ",
        method,
      ),
      ...caveats(findings).map((text) => element("p", { class: "warning caution" }, text)),
      ...sections(ours, { revisions, telling }),
      baselines.length ? ofBaselines(baselines, { revisions, telling }) : "",
    ];
  };
}
