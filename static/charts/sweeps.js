// Views of a sweep: its values, their distance from the best, and their throughput.
"use strict";

{
  const { charts } = siteBuild;
  const { number, amount, needsLog } = charts;

  /** What the three views of a sweep share. `scaled` gives the height of a run's value or bound. */
  const sweepView = (data, scaled, y, peaks = []) => {
    const { names, columns, unit, throughput } = data;
    const key = charts.keyFor(names.slice(0, data.drawn));
    const rows = columns.flatMap((column) =>
      key.map((series, id) => {
        const at = column.runs.findIndex(([runId]) => runId === id);
        // A missing point breaks the line, which would otherwise cross what was not measured.
        const [height = null, low = null, high = null] = (column.runs[at] ?? [])
          .slice(1)
          .map((value) => (value && scaled(value, column, at)) || null);
        return {
          ...series,
          x: column.x,
          y: height,
          low,
          high,
          leads: column.leaders?.includes(id) ?? false,
        };
      }),
    );
    const aside = (column, value, at) => {
      const [rate, best] = [column.rates?.[at], column.runs[0][1]];
      const behind = at ? `${Math.max(value / best, best / value).toFixed(2)}×` : "";
      return y.showsRates ? (rate ? amount(rate, throughput.unit) : "") : behind;
    };
    const tip = (column) => ({
      title: `${data.size.title} = ${number(column.x, 12)}`,
      lines: [
        ...column.runs.map(([id, value], at) => ({
          name: names[id],
          slot: key[id]?.slot,
          value: amount(value, unit),
          aside: aside(column, value, at),
          strong: column.leaders?.includes(id),
        })),
        ...(column.failed ?? []).map(([id, value]) => ({
          name: names[id],
          slot: key[id]?.slot,
          value,
          failed: true,
        })),
      ],
      notes: [
        column.leaders?.length > 1 && "No clear difference between those in bold.",
        column.unlisted && `And ${number(column.unlisted, 9)} more, in the table for this size.`,
      ],
    });
    const datasets = {
      rows,
      changes: data.changes.map((x) => ({ x })),
      peaks: peaks.map(([height, label]) => ({ y: height, label })),
    };
    const log = y.log ?? needsLog(charts.extent([...rows, ...datasets.peaks].map((row) => row.y)));
    return { spec: "sweep", datasets, x: data.size, y: { ...y, log }, key, targets: columns, tip };
  };

  const sweep = (data) => {
    // Where the metric is itself a rate, its peak belongs on this view.
    const peaks = data.columns.some(({ rates }) => rates) ? [] : data.throughput?.peaks;
    return sweepView(data, (value) => value, data.value, peaks);
  };
  // On the sweep's own log axis, close rivals share one line.
  const relative = (data) =>
    sweepView(data, (value, { runs }) => +(value / runs[0][1]).toPrecision(4), {
      title: "÷ the best at that size",
    });
  const throughput = (data) => {
    const { unit, peaks } = data.throughput;
    const top = charts.extent([
      ...data.columns.flatMap(({ rates }) => rates),
      ...peaks.map(([height]) => height),
    ])[1];
    const y = {
      title: `throughput (${unit})`,
      log: false,
      domain: [0, top * 1.04],
      showsRates: true,
    };
    return sweepView(
      data,
      (value, { runs, rates }, at) => (rates[at] * runs[at][1]) / value,
      y,
      peaks,
    );
  };

  Object.assign(charts.views, { sweep, relative, throughput });
}
