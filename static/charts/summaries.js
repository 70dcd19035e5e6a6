// Views that span many cohorts: speed-up curves, the roofline and head to head.
"use strict";

{
  const { charts } = siteBuild;
  const { number, amount, percent, needsLog } = charts;

  const speedups = ({ title, noun, ratios, curves }) => {
    const key = charts.keyFor(curves.map(({ name }) => name));
    const [low, high] = charts.extent([1, ...curves.flatMap(({ steps }) => steps.map(([x]) => x))]);
    const domain = [low / 1.1, high * 1.1];
    const rows = curves.flatMap(({ steps, timed, total }, at) => [[domain[0], timed], ...steps].map(([x, count]) => ({ ...key[at], x, y: count / total })));
    const tip = ({ x, at }) => ({
      title: x < 1 ? `Under ${siteBuild.words.compared(x)}` : x > 1 ? `Over ${siteBuild.words.compared(x)}` : "Faster",
      lines: curves.map(({ counts, total }, id) => ({ ...key[id], value: percent(counts[at] / total), aside: `${number(counts[at], 9)} of ${number(total, 9)} ${noun}` })),
    });
    return { spec: "speedups", datasets: { rows }, x: { title, log: true, domain }, key, marks: ["line"], targets: ratios.map((x, at) => ({ x, at })), tip };
  };

  const roofline = ({ names, bandwidth, roofs, points }) => {
    const key = charts.keyFor(names);
    const rows = points.map(([id, x, y, share, title, detail, link]) => ({ ...key[id], x, y, share, title, detail, link }));
    const ridges = roofs.map(([peak]) => peak / bandwidth);
    const [left, right] = charts.extent([...rows.flatMap(({ x }) => [x / 2, x * 2]), ...ridges.flatMap((x) => [x / 8, x * 8])]);
    const [low, high] = charts.extent([...rows.map(({ y }) => y), ...roofs.map(([peak]) => peak), left * bandwidth]);
    const slope = { x: left, y: left * bandwidth, end: Math.max(...ridges), top: Math.max(...ridges) * bandwidth };
    const flats = roofs.map(([y, label], at) => ({ x: ridges[at], y, end: right, top: y, label }));
    const midway = Math.sqrt(slope.x * slope.end);
    const labels = [...flats.map(({ y, label }) => ({ x: right, y, label })), { x: midway, y: midway * bandwidth, label: `${number(bandwidth)} TB/s  ` }];
    const tip = ({ title, detail, x, y, share, link }) => ({
      title,
      lines: [{ name: "throughput", value: amount(y, "TFLOP/s") }, { name: "intensity", value: amount(x, "FLOP/byte") }],
      notes: [share, detail],
      link,
    });
    return {
      spec: "roofline",
      datasets: { rows, roofs: [slope, ...flats], names: labels },
      x: { title: "arithmetic intensity (FLOP/byte)", log: true, domain: [left, right] },
      y: { title: "throughput (TFLOP/s)", log: true, domain: [low, high * 1.3] },
      key,
      marks: ["point"],
      targets: rows,
      tip,
    };
  };

  /** Head to head. Both axes are alike, so that the diagonal is where the two are equal. */
  const versus = ({ names, quantity, unit, rows }) => {
    const extent = charts.extent(rows.flatMap(({ x, y }) => [x, y]));
    const domain = [extent[0] / 1.1, extent[1] * 1.1];
    const [y, x] = names.map((name) => ({ subject: name.length > 50 ? `${name.slice(0, 20)}…${name.slice(-29)}` : name, title: quantity, log: needsLog(extent), domain }));
    const tip = (row) => ({ title: row.title, lines: [row.y, row.x].map((value, at) => ({ name: names[at], value: amount(value, unit) })), notes: row.notes, link: row.link });
    return { spec: "versus", datasets: { rows, diagonal: domain.map((end) => ({ x: end, y: end })) }, x, y, targets: rows, tip };
  };

  Object.assign(charts.views, { speedups, roofline, versus });
}
