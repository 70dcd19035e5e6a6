// Fills an Altair spec with a view's rows and axes, in the page's colours.
"use strict";

{
  const { charts } = siteBuild;
  const DASHES = [
    [1, 0],
    [6, 3],
    [2, 2],
    [9, 3, 2, 3],
    [12, 4],
    [4, 5],
    [1, 4],
    [7, 2, 1, 2, 1, 2],
  ];
  // Paths, so that Vega and the key draw the same thing.
  const SHAPES = [
    "M1,0A1,1 0 1 1 -1,0A1,1 0 1 1 1,0Z",
    "M-.9,-.9H.9V.9H-.9Z",
    "M0,-1.2L1.2,.9H-1.2Z",
    "M0,-1.25L1.25,0L0,1.25L-1.25,0Z",
    "M-.4,-1.1H.4V-.4H1.1V.4H.4V1.1H-.4V.4H-1.1V-.4H-.4Z",
    "M0,1.2L1.2,-.9H-1.2Z",
    "M1.2,0L-.9,1.2V-1.2Z",
    "M-1.2,0L.9,1.2V-1.2Z",
  ];
  const SLOTS = [...SHAPES.keys()];
  const NARROW = 420;

  const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();
  const seriesColours = () => SLOTS.map((slot) => colour(`series-${slot}`));

  /** Each name's slot among the colours, dashes and shapes: the same on every page if it can be. */
  charts.keyFor = (names) => {
    const slots = names.map((name) => charts.colours.get(name));
    slots.forEach((slot, at) => {
      if (slot !== undefined && slots.indexOf(slot) === at) return;
      slots[at] = SLOTS.find((free) => !slots.includes(free)) ?? 0;
      if (slot === undefined) charts.colours.set(names[at], slots[at]);
    });
    return names.map((name, at) => ({ name, slot: slots[at] }));
  };

  const svg = (tag, attributes, ...children) => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  };

  /** How a slot is drawn. One that is undefined leaves a gap of the same width. */
  charts.swatch = (slot, marks = ["line", "point"]) => {
    const ink = seriesColours()[slot];
    const half = marks.includes("line") ? 13 : 6;
    const parts = {
      line: () =>
        svg("path", {
          d: "M-13,0H13",
          stroke: ink,
          "stroke-width": 1.75,
          "stroke-dasharray": DASHES[slot],
        }),
      point: () => svg("path", { d: SHAPES[slot], fill: ink, transform: "scale(4)" }),
    };
    const frame = {
      class: "swatch",
      width: 2 * half,
      viewBox: `${-half} -6 ${2 * half} 12`,
      "aria-hidden": true,
    };
    return svg("svg", frame, ...(ink ? marks.map((mark) => parts[mark]()) : []));
  };

  const configFor = (width) => ({
    aria: false,
    background: null,
    font: getComputedStyle(document.body).fontFamily,
    padding: 4,
    view: { stroke: null },
    mark: { color: colour("text") },
    line: { strokeWidth: 1.75 },
    axis: {
      labelColor: colour("muted"),
      titleColor: colour("muted"),
      gridColor: colour("line"),
      titleFontWeight: 400,
      labelFontSize: 11,
      labelPadding: 6,
      domain: false,
      ticks: false,
    },
    axisX: { titleLimit: width - 60 },
    axisY: { titleLimit: 300 },
    axisQuantitative: { tickCount: width < NARROW ? 4 : 6, labelOverlap: true, labelSeparation: 6 },
    style: {
      guide: { color: colour("range"), strokeDash: [3, 3] },
      upgrade: { stroke: colour("muted"), strokeWidth: 1 },
      limit: { color: colour("muted"), strokeWidth: 1.5 },
      label: { color: colour("muted"), fontSize: 11 },
      remark: { color: colour("text"), fontSize: 12 },
      fault: { color: colour("serious"), fontSize: 12 },
    },
  });

  /** Round ticks for a log axis, where Vega would draw a line at every digit. */
  const logTicks = ([low, high], most) => {
    const first = Math.floor(Math.log10(low));
    const decades = Array.from(
      { length: Math.ceil(Math.log10(high)) - first + 1 },
      (_, at) => first + at,
    );
    const choices = [[1, 1.5, 2, 3, 5, 7], [1, 2, 5], [1, 3], [1]].map((steps) =>
      decades
        .flatMap((d) => steps.map((step) => +`${step}e${d}`))
        .filter((v) => v >= low && v <= high),
    );
    const stride = Math.ceil(choices.at(-1).length / most);
    return (
      choices.find((ticks) => ticks.length <= most) ??
      choices.at(-1).filter((_, at) => at % stride === 0)
    );
  };

  const filledAxis = (channel, { subject, title, log, ticks, domain }, values, width) => {
    const shown =
      ticks ?? (log && logTicks(domain ?? charts.extent(values), width < NARROW ? 6 : 8));
    return {
      ...channel,
      title: [subject, title + (log ? ", log scale" : "")].filter(Boolean),
      scale: {
        ...channel.scale,
        type: log ? "log" : "linear",
        zero: log ? undefined : false,
        domain,
      },
      axis: {
        ...channel.axis,
        labelExpr: "format(datum.value, datum.value >= 1e6 ? '.3~s' : ',~r')",
        ...(shown && { values: shown, tickCount: 1000 }),
      },
    };
  };

  /** What a chart needs once it has left the page. The key's names are values, as the labels are. */
  const standalone = (title) => ({
    background: colour("page"),
    padding: 16,
    title: {
      ...title,
      anchor: "start",
      offset: 14,
      color: colour("text"),
      subtitleColor: colour("muted"),
      fontSize: 16,
    },
  });
  const legendOf = (key) => ({
    title: null,
    orient: "bottom",
    direction: "vertical",
    values: key.map(({ slot }) => slot),
    labelExpr: "names[datum.value]",
    labelLimit: 700,
    labelColor: colour("text"),
    labelFontSize: 12,
    symbolOpacity: 1,
    symbolStrokeWidth: 0,
  });

  /** With a `title`, it is for a file. */
  charts.specFor = (view, width, title) => {
    const series = (title && view.key) || [];
    const legend = series.length ? legendOf(series) : null;
    const tones = {
      plain: seriesColours()[0],
      better: colour("accent"),
      worse: colour("serious"),
      unconfirmed: colour("caution"),
      neutral: colour("range"),
      ...Object.fromEntries(seriesColours().map((ink, slot) => [`is-colour-${slot}`, ink])),
    };
    const ranges = { color: seriesColours(), shape: SHAPES, strokeDash: DASHES };
    const fill = (key, value) => {
      if (value?.field === "slot")
        return {
          ...value,
          legend: key === "strokeDash" ? null : legend,
          scale: { domain: SLOTS, range: ranges[key] },
        };
      if (value?.field === "tone")
        return { ...value, scale: { domain: Object.keys(tones), range: Object.values(tones) } };
      if (value?.title === "$labels") {
        const axis = {
          ...value.axis,
          values: Object.keys(view.labels).map(Number),
          tickCount: 1e6,
        };
        return { ...value, title: null, axis, scale: { ...value.scale, domain: view.x.domain } };
      }
      if (value?.title !== `$${key}`) return value;
      const values = Object.values(view.datasets).flatMap((rows) => rows.map((row) => row[key]));
      return filledAxis(value, view[key], values, width);
    };
    const spec = JSON.parse(JSON.stringify(charts.specs[view.spec]), fill);
    return {
      ...spec,
      ...(title && standalone(title)),
      width,
      height: view.height ?? spec.height,
      autosize: { type: "fit-x", contains: "padding" },
      config: configFor(width),
      datasets: { ...spec.datasets, ...view.datasets },
      // As a value, so that no label is ever read as an expression.
      params: [
        { name: "labels", value: view.labels ?? {} },
        { name: "names", value: Object.fromEntries(series.map(({ slot, name }) => [slot, name])) },
      ],
    };
  };
}
