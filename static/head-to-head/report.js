// Shows a comparison: the answer, its tally, a scatter beside the sorted ratios, and the failures.
"use strict";

{
  const { element, words, charts, versus, headToHead } = siteBuild;
  const ROWS_AT_EACH_END = 4;
  const FAILURES_SHOWN = 8;
  const MOST_POINTS = 5000;
  const COLOURS = new Map(JSON.parse(document.getElementById("report").dataset.colours));

  const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
  const wordsFor = ({ ratio, result }, metric) =>
    words.compared(ratio, metric, { tie: result === 0 });

  /** The colour that each side has on every page, unless both have the same. */
  function tonesOf({ labels }) {
    const first = COLOURS.get(labels[0]) ?? Number(COLOURS.get(labels[1]) === 0);
    const second = COLOURS.get(labels[1]) ?? first;
    return [first, second === first ? Number(first === 0) : second].map(
      (slot) => `is-colour-${slot}`,
    );
  }

  /** A pair has its winner's colour. */
  const toneOf = ({ result }, sides) => (result ? tonesOf(sides)[result > 0 ? 0 : 1] : "neutral");

  function bar(parts) {
    const segments = parts
      .filter(({ count }) => count)
      .map(({ tone, count }) => {
        const segment = element("span", { class: tone });
        segment.style.flexGrow = count;
        return segment;
      });
    return element("div", { class: "shares" }, ...segments);
  }

  function correctnessBars({ correct, tried }, sides) {
    const rowOf = (label, side) => [
      element("span", {}, label),
      bar([
        { tone: tonesOf(sides)[side], count: correct[side] },
        { tone: "rest", count: tried - correct[side] },
      ]),
      element("span", {}, `${siteBuild.count(correct[side])} of ${siteBuild.count(tried)}`),
    ];
    return element("div", { class: "correctness" }, ...sides.labels.flatMap(rowOf));
  }

  /** On how many each side is better and has failed, under the picture of the answer. */
  function tally(comparison, sides) {
    const [{ pairs, failures, metric }, { labels, implementation }] = [comparison, sides];
    const better = (side) =>
      `${labels[side]} ${words.isSpeed(metric) ? "is" : "uses"} ${words.comparative(metric)} on`;
    const results = [
      [1, better(0)],
      [0, "No clear difference on"],
      [-1, better(1)],
    ].map(([result, name]) => ({
      name,
      tone: toneOf({ result }, sides),
      count: pairs.filter((pair) => pair.result === result).length,
    }));
    const failed = labels.map((label, side) => ({
      name: `${label} failed on`,
      tone: "failure",
      count: failures.filter(({ runs }) => runs[side]?.failure).length,
    }));
    const judged = implementation === undefined && pairs.length ? results : [];
    const entries = [...judged, ...failed.filter(({ count }) => count)];
    const entry = ({ name, tone, count }) =>
      element(
        "div",
        { class: tone },
        element("dt", {}, name),
        element("dd", {}, siteBuild.count(count)),
      );
    const list = entries.length ? element("dl", { class: "record" }, ...entries.map(entry)) : "";
    if (comparison.correctnessFirst) return [correctnessBars(comparison, sides), list];
    return [pairs.length > 1 && judged.length ? bar(judged) : "", list];
  }

  /** Evenly through them, from the first to the last. */
  function sampleOf(pairs) {
    if (pairs.length <= MOST_POINTS) return pairs;
    const step = (pairs.length - 1) / (MOST_POINTS - 1);
    return Array.from({ length: MOST_POINTS }, (_, at) => pairs[Math.round(at * step)]);
  }

  function scatter({ pairs: all, metric, noun }, sides) {
    const [{ labels }, pairs] = [sides, sampleOf(all)];
    const [least] = charts.extent(pairs.flatMap(({ runs }) => runs.map(({ value }) => value)));
    const [unit, size] = charts.displayUnit(least, metric.unit);
    const rows = pairs.map((pair) => ({
      y: pair.runs[0].value / size,
      x: pair.runs[1].value / size,
      tone: toneOf(pair, sides),
      title: pair.cohort.name,
      notes: [wordsFor(pair, metric), pair.cohort.detail],
      link: pair.cohorts[0].link,
    }));
    const which =
      pairs === all
        ? `each ${noun}`
        : `${siteBuild.count(pairs.length)} of the ${words.counted(all.length, noun)}, spread evenly by difference`;
    const caption = `A point for ${which}. ${metric.better === "lower" ? "Below" : "Above"} the line, ${labels[0]} does better.`;
    const data = { names: labels, quantity: `${metric.name} (${unit})`, unit, rows };
    return charts.figure(
      "versus",
      `The ${metric.name} of ${labels[0]} against that of ${labels[1]}`,
      data,
      caption,
    );
  }

  function valueCell(run, link, unit, label) {
    const cell = (kind, ...children) =>
      element("td", { class: kind, "data-side": label }, ...children);
    if (!run) return cell("", element("small", {}, "not run"));
    if (run.failure) return cell("fail", run.failure);
    const doubt = run.doubted
      ? [" ", element("span", { class: "tag serious" }, words.IN_DOUBT)]
      : [];
    return cell("", element("a", { href: link }, words.amount(run.value, unit)), ...doubt);
  }

  const cellsOf = ({ cohort, runs, cohorts }, metric, labels) => [
    versus.nameCell(cohort.name, cohort.link, cohort.detail),
    ...labels.map((label, side) => valueCell(runs[side], cohorts[side]?.link, metric.unit, label)),
  ];

  function pairTable(comparison, sides) {
    const [{ pairs, metric }, { labels }] = [comparison, sides];
    const reach = versus.reachOf(pairs.map(({ ratio }) => ratio));
    const rowOf = (pair) =>
      element(
        "tr",
        {},
        ...cellsOf(pair, metric, labels),
        versus.ratioCell(wordsFor(pair, metric), pair.ratio, reach, toneOf(pair, sides)),
      );
    return versus.table(["Kernel", ...labels, "Difference"], pairs, rowOf, {
      head: ROWS_AT_EACH_END,
      tail: ROWS_AT_EACH_END,
    });
  }

  function kernelTable({ kernels, metric }, sides) {
    const reach = versus.reachOf(kernels.map(({ mean }) => mean));
    const rowOf = ({ id, name, pairs, mean }) => {
      const isTie = pairs.every(({ result }) => result === 0);
      const result = pairs.some((pair) => pair.result) ? Math.sign(mean - 1) : 0;
      const doubted = pairs.filter(({ runs }) => runs.some((run) => run.doubted)).length;
      const detail = [words.counted(pairs.length, "workload"), doubted && words.inDoubt(doubted)];
      const text = words.compared(mean, metric, { tie: isTie });
      return element(
        "tr",
        {},
        versus.nameCell(name, `kernels/${id}.html`, detail.filter(Boolean).join(", ")),
        versus.ratioCell(text, mean, reach, toneOf({ result }, sides)),
      );
    };
    const ends = { head: ROWS_AT_EACH_END, tail: ROWS_AT_EACH_END };
    return versus.table(["Kernel", `${sides.labels[0]}, on average`], kernels, rowOf, ends);
  }

  /** The two ends of a long list of workloads would show only a kernel or two. */
  function evidence(comparison, sides) {
    const { pairs, kernels } = comparison;
    const plain = () => [element("div", { class: "ratios" }, pairTable(comparison, sides))];
    if (pairs.length === 1) return plain();
    const isByKernel = kernels.length > 1 && pairs.length > kernels.length + 2 * ROWS_AT_EACH_END;
    const table = (isByKernel ? kernelTable : pairTable)(comparison, sides);
    return [
      element("div", { class: "evidence ratios" }, scatter(comparison, sides), table),
      isByKernel ? versus.fold("Each workload", "from the best to the worst", plain) : "",
    ];
  }

  function failureList({ failures, pairs, metric, noun }, { labels }) {
    const rowOf = (one) => element("tr", {}, ...cellsOf(one, metric, labels));
    const table = () => [
      element(
        "div",
        { class: "failures" },
        versus.table(["Kernel", ...labels], failures, rowOf, { head: FAILURES_SHOWN }),
      ),
    ];
    return versus.fold(
      "Failures",
      words.counted(failures.length, noun) + (pairs.length ? ", outside the average" : ""),
      table,
      true,
    );
  }

  function body(comparison, sides) {
    const method = element("a", { href: "methods.html#head-to-head" }, "how it is counted");
    return [
      element("p", { class: "meta" }, headToHead.coverage(comparison, sides), " · ", method),
      ...tally(comparison, sides),
      ...headToHead
        .cautions(comparison, sides)
        .map((text) => element("p", { class: "warning caution" }, text)),
      ...(comparison.pairs.length ? evidence(comparison, sides) : []),
      comparison.failures.length ? failureList(comparison, sides) : "",
    ];
  }

  /** Unknown is never "the same", so what neither host records is named too. */
  function differences({ hosts, labels }) {
    const facts = hosts.map(
      ({ hardware, label, software, details }) =>
        new Map(Object.entries({ hardware, machine: label, ...details, ...software })),
    );
    const names = [...new Set(facts.flatMap((known) => [...known.keys()]))];
    const differing = names.filter((name) => facts[0].get(name) !== facts[1].get(name));
    const described = differing.map(
      (name) =>
        `${name} (${facts.map((known) => known.get(name) || "not recorded").join(" against ")})`,
    );
    const silent = labels.filter((_, side) => !Object.keys(hosts[side].software).length);
    const note = silent.length
      ? ` Software is not recorded for ${silent.length > 1 ? "either" : silent[0]}.`
      : "";
    return element(
      "p",
      { class: "footnote" },
      `This is not a ranking, since any difference may be the cause: ${words.listed(described, described.length)}.${note}`,
    );
  }

  function instead({ hosts, comparison, link }) {
    const pair = element("a", { href: link }, `${hosts[0].name} against ${hosts[1].name}`);
    return element(
      "p",
      { class: "instead" },
      "A pair that can be compared is ",
      pair,
      `: ${words.compared(comparison.mean, comparison.metric)}.`,
    );
  }

  function unpaired(comparisons, { labels }) {
    const itemOf = (comparison) => {
      const counts = comparison.triedAlone.map(
        (count, side) => count && `${words.counted(count, comparison.noun)} for ${labels[side]}`,
      );
      return element(
        "li",
        {},
        `${headToHead.measureOf(comparison)}: ${counts.filter(Boolean).join(", and ")}`,
      );
    };
    return versus.fold("Not paired", "the other side was not timed in the same way", () => [
      element("ul", { class: "footnote" }, ...comparisons.map(itemOf)),
    ]);
  }

  /** The fullest comparison is the answer, and each other measure is a fold that gives its own. */
  headToHead.report = ([first, ...others], sides) => {
    const [finding, rest] = headToHead.answer(first, sides);
    const shown = others.filter(({ tried, failures }) => tried || failures.length);
    const apart = others.filter((comparison) => !shown.includes(comparison));
    const foldOf = (comparison) => {
      const title =
        capitalised(comparison.metric.name) + (comparison.outdated ? ", with older software" : "");
      return versus.fold(title, headToHead.answer(comparison, sides).join(""), () =>
        body(comparison, sides),
      );
    };
    const [coverage, ...figures] = body(first, sides);
    const opening = [
      element("p", { class: "answer" }, element("b", {}, finding), rest),
      coverage,
      sides.instead ? instead(sides.instead) : "",
      sides.hosts ? differences(sides) : "",
    ];
    return [
      element("section", {}, ...opening, ...figures),
      ...shown.map(foldOf),
      apart.length ? unpaired(apart, sides) : "",
    ];
  };
}
