// The panel for a shape that has none built: an estimate, or a workload of a dense sweep.
// It has the parts and the words of templates/kernel/panel.html.
"use strict";

{
  const { element, shape, words } = siteBuild;
  const NO_WINNER = "No clear winner";
  const MOST_TICKS = 5;

  const tags = new Map(Object.entries(JSON.parse(document.getElementById("shape").dataset.tags)));

  shape.tagOf = (code) => tags.get(code) ?? code.replaceAll("-", " ");

  shape.afterPaint = () =>
    new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

  shape.svg = (tag, attributes, ...children) => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  };
  const { svg } = shape;
  const caveat = (text, severity = "caution") =>
    element("p", { class: `caveat ${severity}` }, text);
  const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1).replace(/\.$/, "")}.`;

  /** The bold head, and the rest. */
  function verdictOf({ basis, lead, margin, figures, reason, caveat: doubt }, metric) {
    if (basis === "none") return ["No estimate", `: ${reason}.`];
    const [best, next] = figures.map(({ implementation }) => implementation);
    const by = margin ? `, ${words.against(margin, next, metric)}` : "";
    const quantity = metric.unit === "ns" ? "time" : metric.name;
    const extreme = metric.better === "lower" ? "lowest" : "highest";
    if (lead === "clear") return [`${best} ${words.isBest(metric)}`, `${by}.`];
    if (lead === "alone") return [`Only ${best} has a result here`, "."];
    const isLevel = lead === "close" || (lead === "reported" && margin < words.CLOSE);
    if (isLevel) return [NO_WINNER, `: ${best} and ${next} are level, within 2%.`];
    if (lead === "reported") {
      const head = `${best} has the ${extreme} reported ${quantity}`;
      return [head, `${by}. The figures have no error bars, so a small lead may be noise.`];
    }
    const why = doubt ?? "the best are too close to tell apart";
    return [NO_WINNER, `: ${best} has the ${extreme} ${quantity}, but ${why}.`];
  }

  /** From zero, with round ticks. */
  function scaleFor(figures, metricUnit) {
    const top = Math.max(...figures.map(({ value, range }) => range?.[1] ?? value)) * 1.06;
    const [unit, size] = siteBuild.charts.displayUnit(figures[0].value, metricUnit);
    const magnitude = 10 ** Math.floor(Math.log10(top / size / MOST_TICKS));
    const step = [1, 2, 5, 10].map((m) => m * magnitude).find((s) => top / size / s <= MOST_TICKS);
    const ticks = Array.from({ length: Math.floor(top / size / step) + 1 }, (_, at) => at * step);
    return { unit, size, ticks, at: (value) => `${((100 * value) / top).toFixed(1)}%` };
  }

  function rivalOf({ implementation, revision, basis, value, range }, { unit, size, at }, toneOf) {
    const figure = `${range ? "≈ " : ""}${words.figure(value / size)} ${unit} `;
    const ends = range?.map((end) => words.figure(end / size)).join("–") ?? "";
    const label = element(
      "p",
      {},
      element("b", {}, implementation, ...(revision ? [" ", element("small", {}, revision)] : [])),
      " ",
      element("span", {}, figure, element("small", {}, ends)),
    );
    const bar = range ? svg("line", { class: "interval", x1: at(range[0]), x2: at(range[1]) }) : "";
    const mark = svg(
      "svg",
      { class: "mark" },
      bar,
      svg("circle", { class: "value", cx: at(value), r: 5 }),
    );
    return element(
      "div",
      { class: `rival ${basis} ${toneOf(implementation)}` },
      label,
      mark,
      element("small"),
    );
  }

  function plotOf(figures, { metric, toneOf }) {
    if (!figures.length) return [];
    const scale = scaleFor(figures, metric.unit);
    const ticks = scale.ticks.flatMap((tick) => {
      const x = scale.at(tick * scale.size);
      return [
        svg("line", { x1: x, x2: x, y2: "100%" }),
        svg("text", { x, y: "100%" }, siteBuild.charts.number(tick)),
      ];
    });
    const plot = element(
      "div",
      { class: "plot" },
      ...figures.map((figure) => rivalOf(figure, scale, toneOf)),
      svg("svg", { class: "scale", "aria-hidden": true }, ...ticks),
      element("small", { class: "unit" }, `${scale.unit} · ${metric.better} is better`),
    );
    const key = "A hatched bar is the 90% range of an estimate, which nobody measured.";
    return figures.some(({ range }) => range)
      ? [plot, element("p", { class: "footnote" }, key)]
      : [plot];
  }

  /** Those with no figure for one reason are named together. */
  function doubtsOn(figures) {
    const lacking = shape.groupBy(
      figures.filter(({ value }) => !value),
      ({ reason }) => reason,
    );
    const absent = [...lacking].map(([reason, own]) => {
      const names = own.map(({ implementation }) => implementation).join(", ");
      return element("p", { class: "absent" }, element("b", {}, names), `: ${reason}`);
    });
    const doubted = figures.filter(
      ({ value, reason, doubts }) => value && (reason || doubts.length),
    );
    const told = doubted.map(({ implementation, reason, doubts }) =>
      caveat(`${implementation}: ${reason ?? words.listed(doubts.map(shape.tagOf), 9)}`),
    );
    return [...told, ...absent];
  }

  function neighboursOf({ basis, neighbours }, { metric, linkTo }) {
    if (basis === "measured") {
      const { cohort } = shape.fieldsOf(neighbours[0]);
      return cohort
        ? [element("p", { class: "panel-links" }, element("a", { href: `#${cohort}` }, "Its runs"))]
        : [];
    }
    const links = neighbours.map((row) => {
      const { name, value, lead } = shape.fieldsOf(row);
      const [link, title] = linkTo(row);
      const doubt = ["clear", "reported", "alone"].includes(lead) ? "" : ", no clear winner";
      const led = value ? `${name} ${words.amount(value, metric.unit)}${doubt}` : "no result";
      link.append(`${title || "the one workload"} (${led})`);
      return link;
    });
    const lead = basis === "estimated" ? "Between the measured " : "Nearest measured: ";
    return [element("p", { class: "footnote neighbours" }, lead, ...links)];
  }

  /** A built panel knows only what was measured there. */
  function estimatesBeside({ figures, caveat: doubt }, metric) {
    const told = figures
      .filter(({ basis }) => basis === "estimated")
      .map(
        ({ implementation, value }) => `${implementation} ≈ ${words.amount(value, metric.unit)}`,
      );
    if (!told.length) return [];
    return [
      caveat(`Estimated from other sizes: ${words.listed(told)}. ${doubt ? sentence(doubt) : ""}`),
    ];
  }

  shape.panelFor = (answer, context) => {
    const { basis, figures, neighbours } = answer;
    const { metric, where, notes, remarks } = context;
    const [head, rest] = verdictOf(answer, metric);
    const at = element(
      "span",
      { class: "at" },
      `${basis === "estimated" ? "Estimated at" : "At"} ${where || "this workload"}`,
    );
    const nodes = [
      element("p", { class: "finding" }, at, " ", element("b", {}, head), rest),
      ...plotOf(
        figures.filter(({ value }) => value),
        context,
      ),
      ...doubtsOn(figures),
      ...[...notes, ...remarks].map((note) => caveat(note)),
      ...neighboursOf(answer, context),
    ];
    const isMeasured = basis === "measured";
    return {
      nodes,
      cohort: isMeasured ? shape.fieldsOf(neighbours[0]).cohort : null,
      additions: isMeasured
        ? [...notes.map((note) => caveat(note)), ...estimatesBeside(answer, metric)]
        : [],
    };
  };
}
