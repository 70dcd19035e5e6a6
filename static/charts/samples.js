// Views of one sitting's raw samples, and of paired rounds.
"use strict";

{
  const { charts } = siteBuild;
  const { number, amount, percent } = charts;

  const samplesOf = ({ base, exponent, steps }) =>
    steps.map((step) => +((base + step) * 10 ** exponent).toPrecision(12));
  const keyOfRuns = (runs) => charts.keyFor(runs.map(({ name }) => name));

  const cumulative = ({ runs, value, unit }) => {
    const key = keyOfRuns(runs);
    const rows = runs.flatMap((run, at) => {
      const points =
        run.cumulative ??
        samplesOf(run)
          .sort((a, b) => a - b)
          .map((x, rank, all) => [x, (rank + 1) / all.length]);
      return [[points[0][0], 0], ...points].map(([x, y]) => ({ ...key[at], x, y }));
    });
    const quantiles = runs.flatMap((run, at) =>
      run.quantiles.map(([y, x]) => ({ ...key[at], x, y, label: `p${Math.round(y * 100)}` })),
    );
    const tip = ({ name, x, y, label }) => ({
      title: name,
      lines: [{ name: label ?? `${percent(y)} of samples at or below`, value: amount(x, unit) }],
    });
    return {
      spec: "cumulative",
      datasets: { rows, quantiles },
      x: value,
      key,
      targets: [...quantiles, ...rows.filter(({ y }) => y)],
      tip,
    };
  };

  const sequence = ({ runs, value, unit }) => {
    const key = keyOfRuns(runs);
    const rows = runs.flatMap((run, at) =>
      (run.order ?? [...samplesOf(run).entries()]).map(([index, y]) => ({
        ...key[at],
        x: index + 1,
        y,
      })),
    );
    const tip = ({ name, x, y }) => ({
      title: name,
      lines: [{ name: `sample ${number(x, 9)}`, value: amount(y, unit) }],
    });
    return { spec: "sequence", datasets: { rows }, y: value, key, targets: rows, tip };
  };

  const paired = ({ title, rounds }) => {
    const rows = rounds.map(([x, y]) => ({ x, y }));
    const tip = ({ x, y }) => ({
      title: `Round ${x}`,
      lines: [{ name: title, value: `${number(y)}×` }],
    });
    return { spec: "paired", datasets: { rows }, y: { title }, targets: rows, tip };
  };

  Object.assign(charts.views, { cumulative, sequence, paired });
}
