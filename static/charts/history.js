// The view of one timeline.
"use strict";

{
  const { address, charts, element } = siteBuild;
  const { amount } = charts;
  const LONG = 40;
  const AROUND = 15;

  const interval = (low, high, unit) =>
    high ? `95% interval ${amount(low, unit)} to ${amount(high, unit)}` : "";
  const moment = (minutes) =>
    new Date(minutes * 60_000).toISOString().slice(0, 16).replace("T", " ");

  /** A tick names the revision and the day of its sitting, or its time if all are on one day. */
  const sittingLabels = (rows, width) => {
    const byCommit = rows.every(({ committed }) => committed !== null);
    const when = (row) => (byCommit ? row.committed : row.measured);
    const days = new Set(rows.map((row) => when(row) && moment(when(row)).slice(0, 10)));
    const [first, count] = [rows[0].x, Math.min(rows.length, Math.max(2, Math.floor(width / 105)))];
    const labels = {};
    for (let tick = 0; tick < count; tick++) {
      const row = rows.find(
        ({ x }) => x >= first + Math.round((tick * (rows.at(-1).x - first)) / (count - 1 || 1)),
      );
      const date =
        when(row) &&
        (days.size > 1 ? moment(when(row)).slice(0, 10) : `${moment(when(row)).slice(11)} UTC`);
      labels[row.x] = [
        row.revision.length > 14 ? `${row.revision.slice(0, 13)}…` : row.revision,
        date,
      ].filter(Boolean);
      if (!labels[row.x].length) labels[row.x] = [`${row.x + 1}`];
    }
    return labels;
  };

  /** The first and last sitting to show: those around the change or in the range that the address names. */
  const rangeOf = (chart, timeline) => {
    const last = timeline.points.at(-1)[0];
    if (`#${chart.parentElement.id}` !== location.hash) return [0, last];
    const change = timeline.changes.find(([, index]) => String(index) === address.get("change"));
    const asked = /^(\d+)-(\d+)$/.exec(address.get("sittings"));
    const [from, to] = asked
      ? [asked[1] - 1, asked[2] - 1]
      : change
        ? [change[0] - AROUND, change[1] + AROUND]
        : [0, last];
    const shown = timeline.points.filter(([x]) => from <= x && x <= to);
    return shown.length > 1 ? [shown[0][0], shown.at(-1)[0], change?.[1]] : [0, last];
  };

  /** Two menus under a long timeline, for its first and last sitting. */
  const offerRange = (chart, all, range) => {
    const parent = chart.parentElement;
    const menus = ["From", "to"].map((label, end) => {
      const menu =
        parent.querySelectorAll(".range select")[end] ??
        element("select", { "aria-label": `${label} rerun` });
      const name = ({ x, revision, measured, committed }) =>
        [(committed ?? measured) && moment(committed ?? measured).slice(0, 10), revision]
          .filter(Boolean)
          .join(" ") || `${x + 1}`;
      menu.replaceChildren(
        ...all
          .filter(({ x }) => (end ? x > range[0] : x < range[1]))
          .map((point) => new Option(name(point), point.x + 1)),
      );
      menu.value = range[end] + 1;
      return menu;
    });
    const choose = (sittings) => {
      address.set({ sittings, change: "" }, { hash: parent.id });
      charts.redraw((other) => other.matches(".timeline > .chart"));
    };
    const whole =
      parent.querySelector(".range button") ??
      element("button", { type: "button", class: "button" }, "All");
    whole.hidden = range[0] === all[0].x && range[1] === all.at(-1).x;
    whole.onclick = () => choose("");
    for (const menu of menus)
      menu.onchange = () => choose(menus.map(({ value }) => value).join("-"));
    if (!parent.querySelector(".range"))
      parent.append(
        element("p", { class: "range" }, "From ", menus[0], " to ", menus[1], " ", whole),
      );
  };

  const history = ({ sittings, timelines }, at, width, chart) => {
    const timeline = timelines[at];
    const unit = timeline.value.title;
    const all = timeline.points.map(([x, sitting, y = null, low = null, high = null]) => {
      const [revision, measured, committed] = sittings[sitting];
      return { x, y, low, high, revision, measured, committed, tone: y ? "plain" : "worse" };
    });
    const [from, to, singledOut] = rangeOf(chart, timeline);
    const within = ({ x }) => from - 1 < x && x <= to;
    const points = all.filter(within);
    if (
      all.length > LONG ||
      points.length < all.length ||
      chart.parentElement.querySelector(".range")
    )
      offerRange(chart, all, [from, to]);
    const rows = points.filter(({ y }) => y);
    const [notes, upgrades] = [new Map(timeline.notes), new Map(timeline.upgrades)];
    const every = timeline.changes.map(([last, index, tone, text, link]) => {
      return {
        last,
        index,
        text,
        link,
        tone: singledOut === undefined || singledOut === index ? tone : "neutral",
      };
    });
    // A drift, or a step that could lie between several points, is a band.
    const changes = every
      .filter(({ last, index }) => last === index - 1)
      .map((change) => ({ ...change, x: change.index - 0.5 }))
      .filter(within);
    const spans = every
      .filter(({ last, index }) => last < index - 1 && last < to && index > from)
      .map((change) => ({
        ...change,
        x: Math.max(change.last, from),
        end: Math.min(change.index, to),
      }));
    const levels = timeline.levels
      .filter(([start, end]) => start <= to && end > from)
      .map(([start, end, first, final]) => {
        const at = (x) =>
          first * (final / first) ** Math.min(Math.max((x - start) / (end - 1 - start || 1), 0), 1);
        const [left, right] = [Math.max(start, from) - 0.5, Math.min(end, to + 1) - 0.5];
        return { x: left, end: right, y: at(left), final: at(right), at };
      });
    // Without a least height, noise of 0.1% would fill the panel and look like a change.
    const [low, high] = rows.length
      ? charts.extent([...rows, ...levels].flatMap(({ y, final }) => [y, final]))
      : [1, 1];
    const margin = Math.max(1, Math.sqrt(1.2 / (high / low)));
    const tip = ({ x }) => {
      const point = points.find((other) => other.x === x);
      const [level, change] = [
        levels.find((one) => one.x < x && x < one.end),
        every.find((one) => one.last < x && x <= one.index),
      ];
      return {
        title: point.revision || `Rerun ${x + 1}`,
        link: change?.link,
        linkText: "See the commits",
        lines: [
          {
            name: timeline.name,
            value: point.y ? amount(point.y, unit) : "no result",
            failed: !point.y,
          },
          ...(change ? [{ name: "change", value: change.text, strong: true }] : []),
          ...(level && point.y ? [{ name: "usual here", value: amount(level.at(x), unit) }] : []),
        ],
        notes: [
          notes.get(x),
          interval(point.low, point.high, unit),
          upgrades.has(x) && `New software: ${upgrades.get(x)}`,
          point.committed !== null && `Committed ${moment(point.committed)} UTC`,
          point.measured !== null && `Measured ${moment(point.measured)} UTC`,
        ],
      };
    };
    return {
      spec: "history",
      height: width > 700 ? 180 : undefined,
      datasets: {
        rows,
        levels,
        changes,
        spans,
        failures: points.filter(({ y }) => !y),
        upgrades: [...upgrades.keys()].map((x) => ({ x })).filter(within),
      },
      x: { domain: [from - 0.5, to + 0.5] },
      y: {
        ...timeline.value,
        domain: [low / margin, high * margin],
        ticks: rows.length ? undefined : [],
      },
      labels: sittingLabels(points, width),
      targets: points.map(({ x }) => ({ x })),
      tip,
    };
  };

  Object.assign(charts.views, { history });
}
