// Makes a sweep of some rows, and says why the other implementations are not in it. It follows pick/sweeps.py.
"use strict";

{
  const { Sweep, figureOf, nameOf } = siteBuild.shape;

  const withWhat = (table, row, asked) => {
    for (const [at, name] of table.parameters.entries()) {
      const isFree = table.sizes.includes(name) || table.labels.includes(name);
      if ((row[at] === null) !== (asked[at] === null) || (!isFree && row[at] !== asked[at])) {
        return `timed only with other parameters, such as ${row[at] === null ? `no ${name}` : `${name}=${row[at]}`}`;
      }
    }
    return "timed only with other parameters";
  };

  /** The implementations on that setting's machine that `rows` lack. */
  const othersOf = (table, number, rows) => {
    const ours = table.settings[number];
    const present = new Set(rows.map(nameOf));
    const reasons = new Map();
    const note = (at, reasonOf) => {
      for (const row of table.bySetting.get(at) ?? []) {
        if (!present.has(nameOf(row)) && !reasons.has(nameOf(row))) reasons.set(nameOf(row), reasonOf(row));
      }
    };
    note(number, (row) => withWhat(table, row, rows[0]));
    for (const [at, own] of [...table.settings.entries()].sort(([, a], [, b]) => a.outdated - b.outdated)) {
      if (at === number || own.host !== ours.host || own.hardware !== ours.hardware) continue;
      note(at, () => (own.outdated ? "last timed with earlier software" : `timed only as ${own.label}`));
    }
    return [...reasons.keys()].sort().map((name) => figureOf(name, { reason: reasons.get(name) }));
  };

  /** Of a shape that was timed under several labels, the one that `isAsked` or else the first. */
  const oneWorkloadAShape = (table, rows, columns, isAsked) => {
    const labels = table.labels.map((name) => table.parameters.indexOf(name));
    if (!labels.length) return rows;
    const shapeOf = (row) => String([...columns.values()].map((at) => row[at]));
    const labelOf = (row) => JSON.stringify(labels.map((at) => row[at]));
    const chosen = new Map();
    for (const row of [...rows.filter(isAsked), ...rows]) {
      if (!chosen.has(shapeOf(row))) chosen.set(shapeOf(row), labelOf(row));
    }
    return rows.filter((row) => chosen.get(shapeOf(row)) === labelOf(row));
  };

  /** `rows` are of the setting `number`, and differ only in their sizes and labels. */
  siteBuild.shape.sweepOf = (table, number, rows, { given, isAsked }) => {
    const places = table.sizes.map((name) => [name, table.parameters.indexOf(name)]);
    const columns = new Map(places.filter(([, at]) => rows[0][at] !== null));
    const kept = oneWorkloadAShape(table, rows, columns, isAsked);
    const higherIsBetter = table.settings[number].metric.better === "higher";
    return new Sweep(kept, columns, given, { higherIsBetter, others: othersOf(table, number, kept), versions: table.versions });
  };
}
