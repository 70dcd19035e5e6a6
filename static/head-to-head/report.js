// Shows a comparison: the answer, a scatter, the sorted ratios and the failures.
"use strict";

{
  const { element, charts, headToHead } = siteBuild;
  const { amount } = charts;
  const ROWS_AT_EACH_END = 5;
  const FAILURES_SHOWN = 8;
  const ROWS_AT_A_TIME = 500;
  const OPEN_SECTIONS = 3;
  const RESULTS = new Map([
    [1, { word: "win", plural: "wins", tone: "better" }],
    [0, { word: "tie", plural: "ties", tone: "neutral" }],
    [-1, { word: "loss", plural: "losses", tone: "worse" }],
  ]);

  const whole = (count) => count.toLocaleString("en");
  const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
  const times = (ratio) => `${ratio >= 0.1 && ratio < 10 ? ratio.toFixed(2) : charts.number(ratio, ratio < 1 ? 2 : 3)}×`;
  const toneOf = ({ result }) => RESULTS.get(result)?.tone ?? "plain";
  const caution = (text) => element("p", { class: "warning caution" }, text);
  const titleOf = ({ metric: { name, statistic, unit }, protocol, outdated }) => {
    const quantity = ["reported", "single", "unspecified", "value", "median"].includes(statistic) ? name : `${statistic} ${name}`;
    return [unit === "ns" ? quantity : `${quantity} (${unit})`, protocol, outdated && "since measured again with other software"].filter(Boolean).join(" · ");
  };

  /** Always the first side over the second, as the ratios below it are. */
  const answer = ({ mean, metric }, { labels: [first, second], implementation }) => {
    const factor = element("b", {}, times(mean));
    const virtue = metric.unit === "ns" || metric.better === "higher" ? "fast" : `light on ${metric.name}`;
    if (implementation === undefined) return [`${first} is `, factor, ` as ${virtue} as ${second}`];
    return [`${implementation} was `, factor, ` as ${virtue} on ${first} as on ${second}`];
  };

  const coverage = ({ pairs, total, noun, unmatched }, { labels, implementation }) => {
    const bare = pairs.filter(({ runs }) => !runs.every((run) => run.hasInterval)).length;
    const only = implementation === undefined ? "only by" : "only on";
    return [
      `Geometric mean on ${whole(pairs.length)} of ${counted(total, noun)}`,
      ...unmatched.map((count, side) => count && `${whole(count)} measured ${only} ${labels[side]}`),
      bare && implementation === undefined && `${bare === pairs.length ? "no intervals" : `${whole(bare)} without intervals`}, so a small lead may be noise`,
    ].filter(Boolean).join("; ") + ".";
  };

  /** Wins, ties and losses of the first side, and each side's failures. */
  const tally = ({ pairs, failures }, { labels, implementation }) => {
    const results = [...RESULTS].map(([result, { plural, tone }]) => [plural, pairs.filter((pair) => pair.result === result).length, tone]);
    const failed = labels.map((label, side) => [`failed: ${label}`, failures.filter(({ runs }) => runs[side]?.failure).length, "failure"]);
    const counts = [...(implementation === undefined && pairs.length ? results : []), ...failed.filter(([, count]) => count)];
    const figure = ([name, count, tone]) => element("div", { class: tone }, element("dt", {}, name), element("dd", {}, whole(count)));
    return counts.length ? element("dl", { class: "totals tally", "aria-label": `The record of ${labels[0]}` }, ...counts.map(figure)) : "";
  };

  const scatter = ({ pairs, metric, noun }, { labels }) => {
    const [unit, size] = charts.displayUnit(charts.extent(pairs.flatMap(({ runs }) => runs.map(({ value }) => value)))[0], metric.unit);
    const rows = pairs.map((pair) => ({
      y: pair.runs[0].value / size,
      x: pair.runs[1].value / size,
      tone: toneOf(pair),
      title: pair.cohort.name,
      notes: [[times(pair.ratio), RESULTS.get(pair.result)?.word].filter(Boolean).join(", a "), pair.cohort.detail],
      link: pair.links[0],
    }));
    const caption = `A point for each ${noun}. ${metric.better === "lower" ? "Below" : "Above"} the line, ${labels[0]} has the better ${metric.name}.`;
    return charts.figure("versus", `The ${metric.name} of ${labels[0]} against that of ${labels[1]}`, { names: labels, quantity: `${metric.name} (${unit})`, unit, rows }, caption);
  };

  const nameCell = ({ cohort, links }) => element("td", {}, element("a", { href: links[0] ?? links[1] }, cohort.name), " ", element("small", {}, cohort.detail));
  const valueCell = ({ runs, links }, side, unit, label) => {
    const run = runs[side];
    const cell = (kind, ...children) => element("td", { class: kind, "data-side": label }, ...children);
    if (!run) return cell("", element("small", {}, "not run"));
    if (run.failure) return cell("fail", run.failure);
    const doubt = run.doubted ? [" ", element("span", { class: "tag serious" }, "doubted")] : [];
    return cell("", element("a", { href: links[side] }, amount(run.value, unit)), ...doubt);
  };

  /** A table of the first `head` and last `tail` entries, with a button for those between. */
  const table = (kind, headings, entries, rowOf, head, tail) => {
    const end = entries.length - tail > head + 2 ? entries.length - tail : head;
    const body = element("tbody", {}, ...entries.slice(0, head).map(rowOf));
    let shown = head;
    if (end > head) {
      const button = element("button", { type: "button" });
      const gap = element("tr", { class: "gap" }, element("td", { colspan: headings.length }, button));
      const relabel = () => (button.textContent = end - shown > ROWS_AT_A_TIME ? `Show ${ROWS_AT_A_TIME} more of the other ${whole(end - shown)}` : `Show the other ${whole(end - shown)}`);
      button.onclick = () => {
        const rows = entries.slice(shown, Math.min(shown + ROWS_AT_A_TIME, end)).map(rowOf);
        shown += rows.length;
        gap.before(...rows);
        rows[0].querySelector("a").focus();
        if (shown < end) relabel();
        else gap.remove();
      };
      relabel();
      body.append(gap);
    }
    body.append(...entries.slice(end).map(rowOf));
    return element("table", { class: kind }, element("thead", {}, element("tr", {}, ...headings.map((text) => element("th", {}, text)))), body);
  };

  const ratios = ({ pairs, metric }, { labels }) => {
    const reach = Math.max(Math.log(1.25), ...[pairs[0], pairs.at(-1)].map(({ ratio }) => Math.abs(Math.log(ratio))));
    const rowOf = (pair) => {
      const bar = element("span", { class: `${toneOf(pair)} ${pair.ratio >= 1 ? "ahead" : "behind"}` });
      bar.style.width = `${(50 * Math.abs(Math.log(pair.ratio))) / reach}%`;
      const result = element("small", {}, RESULTS.get(pair.result)?.word ?? "");
      const ratio = element("td", {}, element("b", {}, times(pair.ratio)), " ", result, element("div", { class: "balance" }, bar));
      return element("tr", {}, nameCell(pair), ...labels.map((label, side) => valueCell(pair, side, metric.unit, label)), ratio);
    };
    return table("ratios", ["Kernel", ...labels, "Ratio"], pairs, rowOf, ROWS_AT_EACH_END, ROWS_AT_EACH_END);
  };

  const failureList = ({ failures, metric }, { labels }) => {
    const rowOf = (one) => element("tr", {}, nameCell(one), ...labels.map((label, side) => valueCell(one, side, metric.unit, label)));
    return [
      element("h3", {}, "Failures ", element("small", {}, "outside the mean")),
      table("failures", ["Kernel", ...labels], failures, rowOf, FAILURES_SHOWN, 0),
    ];
  };

  /** Unknown is never "the same", so what neither host records is named too. */
  const differences = (hosts, labels) => {
    const facts = hosts.map(({ hardware, label, software, details }) => new Map(Object.entries({ ...details, ...software, hardware, host: label })));
    const names = [...new Set(["hardware", "host", ...facts.flatMap((own) => [...own.keys()])])];
    const rows = names.filter((name) => facts[0].get(name) !== facts[1].get(name)).map((name) => [name, ...facts.map((own) => own.get(name) || "not recorded")]);
    const silent = labels.filter((_, side) => !Object.keys(hosts[side].software).length);
    const note = silent.length ? ` Software is not recorded for ${silent.length > 1 ? "either host" : silent[0]}, so it may differ too.` : "";
    const line = ([name, ...values]) => [element("dt", {}, name), element("dd", {}, values.join(" against "))];
    return [
      element("p", { class: "footnote" }, `This is not a ranking: anything that differs between the two hosts may be the cause.${note}`),
      element("dl", { class: "facts differences", "aria-label": "What differs" }, ...rows.flatMap(line)),
    ];
  };

  const instead = ({ instead: sound }) => {
    const link = sound && element("a", { href: sound.link }, `${sound.hosts[0].name} against ${sound.hosts[1].name}`);
    return sound ? element("p", { class: "instead" }, "A pair that can be compared is ", link, `: ${times(sound.mean)}.`) : "";
  };

  const section = (comparison, sides, number) => {
    const { pairs, failures, noun, otherInputs } = comparison;
    const suspects = pairs.filter(({ cohort }) => cohort.suspect).length;
    const unrecorded = sides.implementation === undefined ? 0 : pairs.filter(({ cohort }) => !cohort.hasWorkload).length;
    const doubted = pairs.filter(({ runs }) => runs.some((run) => run.doubted)).length;
    const heading = element("h2", {}, ...(otherInputs ? ["These hosts probably ran other inputs, so there is no ratio to give"] : pairs.length ? answer(comparison, sides) : [`No ${noun} where both passed`]), " ", element("small", {}, titleOf(comparison)));
    const body = [
      otherInputs ? caution(`${counted(suspects, "kernel")} of these record no workload, and differ over five times between hosts of one model. These two differ on them far more than on the rest.`) : "",
      number === 0 ? instead(sides) : "",
      pairs.length && !otherInputs ? element("p", { class: "meta" }, coverage(comparison, sides)) : "",
      tally(comparison, sides),
      ...(sides.hosts && number === 0 ? differences(sides.hosts, sides.labels) : []),
      unrecorded ? caution(`The workload is not recorded for ${counted(unrecorded, "kernel")}, so the two hosts may have run different sizes.`) : "",
      doubted ? caution(`The mean includes ${counted(doubted, noun)} with a run marked doubted, which carries a serious warning.`) : "",
      pairs.length ? element("div", { class: "evidence" }, scatter(comparison, sides), ratios(comparison, sides)) : "",
      ...(failures.length ? failureList(comparison, sides) : []),
    ];
    if (number < OPEN_SECTIONS) return element("section", {}, heading, ...body);
    if (failures.length) heading.append(" ", element("span", { class: "tag serious" }, `${whole(failures.length)} with failures`));
    return element("details", {}, element("summary", {}, heading), ...body);
  };

  /** `sides` has the two `labels`; and the `implementation` and two `hosts`, if it spans hosts. */
  headToHead.report = (comparisons, sides) => {
    const isShown = ({ pairs, failures }) => pairs.length || failures.length;
    const sections = comparisons.filter(isShown).map((comparison, number) => section(comparison, sides, number));
    const apart = comparisons.filter((comparison) => !isShown(comparison)).map((comparison) => {
      const counts = comparison.unmatched.map((count, side) => count && `${counted(count, comparison.noun)} for ${sides.labels[side]}`);
      return element("li", {}, `${titleOf(comparison)}: ${counts.filter(Boolean).join(", and ")}`);
    });
    return [
      ...(sections.length ? sections : [element("h2", {}, "These two have no kernel, workload, protocol and metric in common"), instead(sides)]),
      ...(apart.length ? [element("h3", {}, "Not paired ", element("small", {}, "the other side has no run with the same protocol, timer, settings and metric")), element("ul", { class: "footnote" }, ...apart)] : []),
    ];
  };
}
