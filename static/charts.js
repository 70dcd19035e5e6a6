// Fills the Altair specs with a figure's data. Vega loads only when a chart is about to be seen.
"use strict";

{
  const { element, settings } = siteBuild;
  const DASHES = [[1, 0], [6, 3], [2, 2], [9, 3, 2, 3], [12, 4], [4, 5], [1, 4], [7, 2, 1, 2, 1, 2]];
  const SHAPES = ["circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "triangle-right", "triangle-left"];
  const RANGE_FIELDS = ["value", "low", "high", "spreadLow", "spreadHigh", "minimum", "maximum"];
  const ERRORS_ONLY = 1;
  const drawn = new Map();
  const usualSlots = new Map();
  let specs, tooltip;

  siteBuild.receiveSpecs = (received) => (specs = received);

  const dataOf = (inFigure) => JSON.parse(inFigure.closest("figure").querySelector("script").textContent);
  const samplesOf = ({ base, exponent, steps }) => steps.map((step) => +((base + step) * 10 ** exponent).toPrecision(12));
  const cumulative = (run) =>
    run.cumulative ?? samplesOf(run).sort((a, b) => a - b).map((x, at, all) => [x, (at + 1) / all.length]);

  // Pages hold each figure's data once and compactly; these spread it into the specs' rows.
  const DATASETS = {
    range: ({ ranges, unit }) => ({
      rows: ranges.map(([name, value, ...spans]) => {
        const figures = [value, ...spans.flatMap((span) => span ?? [null, null])];
        const scaled = figures.map((x, at) => [RANGE_FIELDS[at], x && +(x / unit).toPrecision(6)]);
        return { name, ...Object.fromEntries(scaled) };
      }),
    }),
    cumulative: ({ runs }) => ({
      rows: runs.flatMap((run) => {
        const points = cumulative(run);
        return [[points[0][0], 0], ...points].map(([x, share]) => ({ name: run.name, x, share }));
      }),
      quantiles: runs.flatMap(({ name, quantiles }) => quantiles.map(([share, x]) => ({ name, x, share }))),
    }),
    sequence: ({ runs }) => ({
      rows: runs.flatMap((run) =>
        (run.order ?? [...samplesOf(run).entries()]).map(([at, y]) => ({ name: run.name, sample: at + 1, y })),
      ),
    }),
    // The sweep again, over the best at each size: on a log axis, close rivals share one line.
    relative: ({ rows, changes, better }) => {
      const best = new Map();
      const pick = better === "lower" ? Math.min : Math.max;
      for (const { x, y } of rows) if (y) best.set(x, pick(y, best.get(x) ?? y));
      const over = (value, x) => value && +(value / best.get(x)).toPrecision(4);
      const relative = ({ x, y, low, high }) => ({ y: over(y, x), low: over(low, x), high: over(high, x) });
      return { changes, rows: rows.map((row) => ({ ...row, ...relative(row) })) };
    },
    histogram: ({ runs }, number) => {
      const { start, width, counts } = runs[number].bins;
      return { rows: counts.map((samples, at) => ({ from: start + at * width, to: start + (at + 1) * width, samples })) };
    },
  };

  /** Each name's place among the colours, dashes and shapes: the same in every chart if it can be. */
  const slotsFor = (names) => {
    const slots = names.map((name) => usualSlots.get(name));
    slots.forEach((slot, at) => {
      if (slot !== undefined && slots.indexOf(slot) === at) return;
      slots[at] = Math.max(0, SHAPES.findIndex((_, free) => !slots.includes(free)));
      if (slot === undefined) usualSlots.set(names[at], slots[at]);
    });
    return slots;
  };

  const configFor = (width, slots, longest) => {
    const style = getComputedStyle(document.body);
    const colour = (name) => style.getPropertyValue(`--${name}`).trim();
    const series = slots.map((slot) => colour("series").split(/\s+/)[slot]);
    const text = { labelColor: colour("muted"), titleColor: colour("muted"), titleFontWeight: 400 };
    return {
      background: null,
      font: style.fontFamily,
      padding: 4,
      view: { stroke: null },
      range: { category: series, symbol: slots.map((slot) => SHAPES[slot]) },
      mark: { color: colour("text") },
      line: { strokeWidth: 1.75 },
      axis: { ...text, labelFontSize: 11, domain: false, ticks: false, labelPadding: 6, gridColor: colour("line"), labelLimit: width * 0.35 },
      axisQuantitative: { tickCount: width < 420 ? 4 : 6, labelOverlap: true, labelSeparation: 6 },
      legend: { ...text, labelColor: colour("text"), labelFontSize: 12, orient: "bottom", symbolSize: 130, symbolOpacity: 1, labelLimit: Math.min(width - 80, 320), columns: Math.max(1, Math.floor(width / (50 + 7 * Math.min(longest, 45)))) },
      style: {
        guide: { color: colour("range"), strokeDash: [3, 3] },
        label: { color: colour("muted"), fontSize: 10 },
        range: { color: colour("range") },
        spread: { color: colour("spread") },
        interval: { color: colour("interval") },
        bin: { color: series[0] },
      },
    };
  };

  /** Round ticks for a log axis, where Vega would draw a line at every digit. */
  const logTicks = (datasets, fields, most) => {
    const values = datasets.rows.flatMap((row) => fields.map((field) => row[field])).filter((v) => v > 0);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const first = Math.floor(Math.log10(low));
    const decades = Array.from({ length: Math.ceil(Math.log10(high)) - first + 1 }, (_, at) => first + at);
    const choices = [[1, 1.5, 2, 3, 5, 7], [1, 2, 5], [1, 3], [1]].map((steps) =>
      decades.flatMap((d) => steps.map((step) => +`${step}e${d}`)).filter((v) => v >= low && v <= high),
    );
    return choices.find((ticks) => ticks.length <= most) ?? choices.at(-1);
  };

  const specFor = (chart, width) => {
    const figure = chart.closest("figure");
    const kind = chart.dataset.chart;
    const data = dataOf(chart);
    const number = [...figure.querySelectorAll(`[data-chart="${kind}"]`)].indexOf(chart);
    const datasets = DATASETS[kind]?.(data, number) ?? { rows: data.rows, changes: data.changes ?? [] };
    const names = kind === "histogram" ? [data.runs[number].name] : [...new Set(datasets.rows.map((row) => row.name))];
    const slots = kind === "range" || kind === "paired" ? [0] : slotsFor(names);
    if (kind === "relative") {
      const log = datasets.rows.some(({ y }) => y && (y > 8 || y < 1 / 8));
      data.y = { title: "÷ the best shown at that size", log };
    }
    const fill = (key, value) => {
      const axis = { $x: data.x, $y: data.y }[value?.title];
      if (["color", "shape", "strokeDash"].includes(key) && value.field === "name") {
        return { ...value, scale: { domain: names, ...(key === "strokeDash" && { range: slots.map((slot) => DASHES[slot]) }) } };
      }
      if (!axis) return value;
      const log = axis.log && kind !== "histogram";
      const fields = kind === "range" ? RANGE_FIELDS : [value.title[1]];
      const values = axis.ticks ?? (log && logTicks(datasets, fields, width < 420 ? 5 : 8));
      const ticks = values && { values, tickCount: 1000 };
      return {
        ...value,
        title: axis.title + (log ? ", log scale" : ""),
        scale: { ...value.scale, type: log ? "log" : "linear", zero: log ? undefined : false },
        axis: { format: ",~r", labelExpr: "format(datum.value, datum.value >= 1e6 ? '.3~s' : ',~r')", ...ticks },
      };
    };
    const spec = JSON.parse(JSON.stringify(specs[kind === "relative" ? "sweep" : kind]), fill);
    if (kind === "range") spec.height = 30 * datasets.rows.length;
    const config = configFor(width, slots, Math.max(...names.map((name) => name?.length ?? 0)));
    const autosize = { type: "fit-x", contains: "padding" };
    return { ...spec, datasets: { ...spec.datasets, ...datasets }, width, autosize, config };
  };

  // Our own tooltip sets text only, so no name can become markup.
  const showTooltip = (handler, event, item, value) => {
    tooltip ??= document.body.appendChild(element("div", { class: "tooltip", role: "tooltip" }));
    tooltip.hidden = !value;
    if (!value) return;
    const lines = Object.entries(value).filter(([, text]) => !["null", "NaN"].includes(text));
    tooltip.textContent = lines.map(([key, text]) => (key === "name" ? text : `${key}: ${text}`)).join("\n");
    tooltip.style.left = `${Math.max(0, Math.min(event.clientX + 12, innerWidth - tooltip.offsetWidth - 20))}px`;
    tooltip.style.top = `${Math.min(event.clientY + 12, innerHeight - tooltip.offsetHeight)}px`;
  };

  const draw = async (chart) => {
    const width = chart.clientWidth;
    if (!width) return;
    const drawing = { width };
    drawn.set(chart, drawing);
    try {
      await Promise.all([siteBuild.load(settings.vega), siteBuild.load(settings.specs)]);
      // The syntax-tree interpreter and our own styles keep Vega inside the page's security policy.
      const options = { ast: true, defaultStyle: false, actions: false, renderer: "svg", tooltip: showTooltip, logLevel: ERRORS_ONLY };
      drawing.view = chart.view = (await vegaEmbed(chart, specFor(chart, width), options)).view;
    } catch (error) {
      chart.replaceChildren(element("p", { class: "footnote" }, `This chart could not be drawn. ${error.message}`));
      throw error;
    }
  };

  const visible = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        if (isIntersecting && !drawn.has(target) && !target.closest("details:not([open])")) draw(target);
      }
    },
    { rootMargin: "200px" },
  );
  const watch = (root) => {
    for (const chart of root.querySelectorAll(".chart")) {
      visible.unobserve(chart);
      visible.observe(chart);
    }
  };
  for (const multiples of document.querySelectorAll(".multiples")) {
    for (const { name, beyond } of dataOf(multiples).runs) {
      const note = beyond ? element("small", {}, ` +${beyond.toLocaleString("en")} beyond the axis`) : "";
      const chart = element("div", { class: "chart", "data-chart": "histogram", role: "img", "aria-label": "Histogram" });
      multiples.append(element("div", {}, element("p", {}, name, note), chart));
    }
  }
  watch(document);
  addEventListener("toggle", (event) => watch(event.target), true);

  /** Forgets stale drawings, so that each is made again when next seen. */
  const redraw = (isStale) => {
    for (const [chart, drawing] of drawn) {
      if (!isStale(chart, drawing)) continue;
      drawing.view?.finalize();
      drawn.delete(chart);
    }
    watch(document);
  };
  let settling;
  addEventListener("resize", () => {
    clearTimeout(settling);
    settling = setTimeout(redraw, 150, (chart, { width }) => chart.clientWidth !== width);
  });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => redraw(() => true));
}
