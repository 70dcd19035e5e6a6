// Draws each chart when it is about to be seen. Vega and static/charts/ load only then.
//
// `charts.views` spreads a figure's compact data into a view. A view names its Altair `spec`, and
// gives its `datasets`, its axes `x` and `y`, its `key`, and the `tip` for each of its `targets`.
"use strict";

{
  const { element, settings } = siteBuild;
  const ERRORS_ONLY = 1;
  const LOG_FROM = 8;
  const NANOSECONDS = new Map([
    ["s", 1e9],
    ["ms", 1e6],
    ["µs", 1e3],
    ["ns", 1],
  ]);
  const charts = { views: {} };
  siteBuild.charts = charts;
  const drawn = new Map();
  const parsed = new WeakMap();

  siteBuild.receiveSpecs = (specs, scripts, colours) =>
    Object.assign(charts, { specs, scripts, colours: new Map(colours) });

  /** With this many significant digits, or all of the whole ones. */
  charts.number = (value, digits = 4) =>
    value.toLocaleString(
      "en",
      value >= 10 ** digits ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: digits },
    );

  /** The unit that suits a value given in `unit`, and how many of `unit` it holds. */
  charts.displayUnit = (value, unit) => {
    if (!NANOSECONDS.has(unit)) return [unit, 1];
    const [name, size] = [...NANOSECONDS].find(
      ([, least]) => value * NANOSECONDS.get(unit) >= least,
    ) ?? ["ns", 1];
    return [name, size / NANOSECONDS.get(unit)];
  };

  charts.amount = (value, unit) => {
    const [name, size] = charts.displayUnit(value, unit);
    return `${charts.number(value / size)} ${name}`;
  };

  charts.percent = (share) => `${charts.number(share * 100, share < 0.1 ? 2 : 3)}%`;
  charts.needsLog = ([low, high]) => high / low >= LOG_FROM;

  /** The least and greatest, passing over gaps. */
  charts.extent = (values) => {
    const known = values.filter((value) => value > 0);
    return [
      known.reduce((a, b) => Math.min(a, b), Infinity),
      known.reduce((a, b) => Math.max(a, b), 0),
    ];
  };

  const dataOf = (figure) => {
    if (!parsed.has(figure))
      parsed.set(figure, JSON.parse(figure.querySelector("script").textContent));
    return parsed.get(figure);
  };

  /** One key serves every drawing in a figure. It is HTML so that long names wrap. */
  const addKey = (figure, view) => {
    if (!view.key?.length || figure.querySelector(".chart-key")) return;
    const entries = view.key.map(({ name, slot }) =>
      element("li", {}, charts.swatch(slot, view.marks), name),
    );
    figure.querySelector(".views").before(element("ul", { class: "chart-key" }, ...entries));
  };

  charts.viewOf = (chart, width) => {
    const [figure, kind] = [chart.closest("figure"), chart.dataset.chart];
    const number = [...figure.querySelectorAll(`[data-chart="${kind}"]`)].indexOf(chart);
    return charts.views[kind](dataOf(figure), number, width, chart);
  };

  /** The syntax-tree interpreter and our own styles keep Vega inside the page's security policy. */
  charts.embed = (box, spec) =>
    window.vegaEmbed(box, spec, {
      ast: true,
      defaultStyle: false,
      actions: false,
      renderer: "svg",
      tooltip: false,
      hover: false,
      logLevel: ERRORS_ONLY,
    });

  const draw = async (chart) => {
    const width = chart.clientWidth;
    if (!width) return;
    const drawing = { width };
    drawn.set(chart, drawing);
    try {
      const ours = siteBuild
        .load(settings.specs)
        .then(() => Promise.all(charts.scripts.map((path) => siteBuild.load(path))));
      await Promise.all([siteBuild.load(settings.vega), ours]);
      const view = charts.viewOf(chart, width);
      const label = chart.getAttribute("aria-label");
      addKey(chart.closest("figure"), view);
      chart.view = (await charts.embed(chart, charts.specFor(view, width))).view;
      drawing.view = chart.view;
      // Vega puts its own label in place of ours. The numbers are in the tables.
      chart.setAttribute("aria-label", label);
      chart.querySelector("svg").setAttribute("aria-hidden", "true");
      charts.addTooltip(chart, view);
      charts.offerToSave(chart);
    } catch (error) {
      chart.replaceChildren(
        element("p", { class: "footnote" }, `This chart could not be drawn. ${error.message}`),
      );
      throw error;
    }
  };

  const visible = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        if (isIntersecting && !drawn.has(target) && !target.closest("details:not([open])"))
          draw(target);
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

  /** Forgets stale drawings, so that each is made again when next seen. */
  const redraw = (isStale) => {
    for (const [chart, drawing] of drawn) {
      if (!isStale(chart, drawing)) continue;
      drawing.view?.finalize();
      drawn.delete(chart);
      chart.closest("figure").querySelector(".chart-key")?.remove();
    }
    watch(document);
  };
  charts.redraw = redraw;

  /** A figure for a script to add to the page, as templates/charts/figure.html would write it. */
  charts.figure = (kind, label, data, caption) => {
    redraw((chart) => !chart.isConnected && chart.view);
    const chart = element("div", {
      class: "chart",
      "data-chart": kind,
      role: "img",
      "aria-label": label,
    });
    const figure = element(
      "figure",
      {},
      element("div", { class: "views" }, element("div", {}, chart)),
      element("figcaption", {}, caption),
    );
    parsed.set(figure, data);
    visible.observe(chart);
    return figure;
  };

  /** The rivals' quantiles side by side, so that none has to be hunted for on its curve. */
  const addQuantiles = (figure) => {
    const { runs, unit } = dataOf(figure);
    const shares = [
      ...new Set(runs.flatMap(({ quantiles }) => quantiles.map(([share]) => share))),
    ].sort();
    const cell = (tag, text) => element(tag, { class: "number" }, text);
    const quantileAt = (quantiles, share) => new Map(quantiles).get(share);
    const head = element(
      "tr",
      {},
      element("th", {}, "Implementation"),
      ...shares.map((share) => cell("th", `p${Math.round(share * 100)}`)),
    );
    const rows = runs.map(({ name, quantiles }) => {
      const values = shares.map((share) => quantileAt(quantiles, share));
      return element(
        "tr",
        {},
        element("th", { scope: "row" }, name),
        ...values.map((value) => cell("td", value ? charts.amount(value, unit) : "–")),
      );
    });
    figure
      .querySelector(".views")
      .after(
        element(
          "table",
          { class: "quantiles" },
          element("thead", {}, head),
          element("tbody", {}, ...rows),
        ),
      );
  };

  /** Of a figure's views, shows the one whose button was pressed. */
  const chooseMeasure = ({ target }) => {
    if (!target.matches(".measures button")) return;
    for (const button of target.parentElement.children)
      button.setAttribute("aria-pressed", button === target);
    for (const chart of target.closest("figure").querySelectorAll(".chart"))
      chart.parentElement.hidden = chart.dataset.chart !== target.value;
  };

  document.querySelectorAll(".samples-chart").forEach(addQuantiles);
  addEventListener("click", chooseMeasure);
  siteBuild.address.onBack(() => redraw((chart) => chart.matches(".timeline > .chart")));
  watch(document);
  addEventListener("toggle", (event) => watch(event.target), true);
  let settling;
  addEventListener("resize", () => {
    clearTimeout(settling);
    settling = setTimeout(
      redraw,
      150,
      (chart, { width }) => chart.clientWidth && chart.clientWidth !== width,
    );
  });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => redraw(() => true));
}
