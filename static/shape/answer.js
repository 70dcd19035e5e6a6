// The answer for one shape, within one sweep. It follows pick/answers.py, which explains it.
"use strict";

{
  const { Grid, groupBy, lessAligned } = siteBuild.shape;
  const [MOST_NEIGHBOURS, NEAREST, FOLLOWS_WITHIN] = [8, 4, 1.02];
  const OUTSIDE = "it lies outside the shapes that were measured";
  const TOO_FEW = "too few sizes were measured to check an estimate";

  const fieldsOf = (row) => {
    const [name, , value, status, place, doubts, cohort, setting] = row.slice(-8);
    return { name, value, status, place, doubts, cohort, setting };
  };
  const inOrder = (a, b) => a.map((size, at) => size - b[at]).find(Boolean) ?? 0;
  const listed = (names) => [names.slice(0, -1).join(", "), names.at(-1)].filter(Boolean).join(" and ");

  const isClear = ([best, ...rest]) => {
    const rivals = rest.filter(({ reason }) => !reason?.startsWith("it failed"));
    const [[low, high], ...ranges] = [best, ...rivals].map(({ range, value }) => range ?? [value, value]);
    return rivals.length > 0 && ranges.every(([least, most]) => least && (high < least || most < low)) && !best.doubts.length;
  };

  class Sweep {
    /** `columns` maps the name of each size to its place in a row. */
    constructor(rows, columns, given) {
      Object.assign(this, { rows, columns, axes: [], followers: new Map() });
      this.sizes = new Map([...columns].map(([name, at]) => [name, [...new Set(rows.map((row) => row[at]))].sort((a, b) => a - b)]));
      const count = (name) => this.sizes.get(name).length;
      for (const name of [...columns.keys()].sort((a, b) => count(b) - count(a) || given.includes(b) - given.includes(a))) {
        const leader = this.axes.find((axis) => count(name) === count(axis) && count(name) > 1 && count(name) === this.#pairs(name, axis).length);
        if (leader === undefined) this.axes.push(name);
        else this.followers.set(name, leader);
      }
      const places = this.axes.map((name) => columns.get(name));
      // By its point as text, each workload's point and its rows by implementation.
      this.workloads = new Map();
      for (const [key, own] of groupBy(rows, (row) => String(places.map((at) => row[at])))) {
        this.workloads.set(key, { point: places.map((at) => own[0][at]), rows: new Map(own.map((row) => [row.at(-8), row])) });
      }
      const points = [...this.workloads.values()].flatMap(({ point, rows: own }) => [...own].map(([name, row]) => [point, row.at(-6) ?? NaN, name]));
      this.grids = new Map([...groupBy(points, ([, , name]) => name)].map(([name, own]) => [name, new Grid(own)]));
      this.all = new Grid([...this.workloads.values()].map(({ point }) => [point, 1]));
    }

    #pairs(name, axis) {
      const pairs = this.rows.map((row) => [[row[this.columns.get(axis)]], row[this.columns.get(name)]]);
      return [...new Map(pairs.map((pair) => [String(pair), pair])).values()];
    }

    #figure(implementation, point) {
      const grid = this.grids.get(implementation);
      const blend = grid.blend(point);
      const none = (reason, points = []) => ({ implementation, basis: "none", value: null, reason, doubts: [], points, unaligned: [] });
      if (!blend) return none(OUTSIDE);
      const points = blend.points.map(([own]) => own);
      const rows = points.map((own) => fieldsOf(this.workloads.get(String(own)).rows.get(implementation)));
      const doubts = [...new Set(rows.flatMap((row) => row.doubts?.split(" ") ?? []))].sort();
      if (Number.isNaN(blend.value)) return none(`${points[1] ? "a neighbour" : "it"} failed: ${rows.find(({ value }) => !value).status.replaceAll("_", " ")}`, points);
      if (!points[1]) return { ...none(null, points), basis: "measured", value: blend.value, doubts, place: rows[0].place };
      const range = grid.rangeOf(point, blend);
      return range ? { ...none(null, points), basis: "estimated", value: blend.value, range, doubts, unaligned: lessAligned(point, blend) } : { ...none(TOO_FEW, points), leads: rows.some(({ place }) => place === "best") };
    }

    answer(asked, higherIsBetter) {
      const point = this.axes.map((name) => asked.get(name) ?? this.sizes.get(name)[0]);
      const rowsAt = (points) => points.map((own) => this.workloads.get(String(own)).rows.values().next().value);
      const nearest = this.all.around(point, 2).slice(0, NEAREST).map(([own]) => own);
      for (const [name, leader] of this.followers) {
        const blend = asked.has(name) && new Grid(this.#pairs(name, leader)).blend([asked.get(leader)]);
        if (!blend || Math.abs(Math.log(blend.value / asked.get(name))) <= Math.log(FOLLOWS_WITHIN)) continue;
        return { basis: "none", figures: [], clear: false, neighbours: rowsAt(nearest), reason: `${name} was only measured in step with ${leader}` };
      }
      const figures = [...this.grids.keys()].map((name) => this.#figure(name, point));
      figures.sort((a, b) => !a.value - !b.value || (higherIsBetter ? b.value - a.value : a.value - b.value));
      const used = figures.flatMap(({ points }) => points);
      const neighbours = rowsAt([...new Map((used.length ? used : nearest).map((own) => [String(own), own])).values()].sort(inOrder).slice(0, MOST_NEIGHBOURS));
      const answer = (basis, clear, reason) => ({ basis, figures, clear, neighbours, reason });
      if (!figures[0].value) return answer("none", false, figures.find(({ reason }) => reason !== OUTSIDE)?.reason ?? OUTSIDE);
      const leading = figures.find(({ leads }) => leads);
      if (leading) return answer("none", false, `${leading.implementation} leads nearby, but ${TOO_FEW}`);
      if (figures.every(({ basis }) => basis !== "estimated")) return answer("measured", figures[0].place === "best" && !figures[0].doubts.length, null);
      const unaligned = [...new Set(figures.flatMap((figure) => figure.unaligned.map((at) => this.axes[at])))].sort();
      return answer("estimated", isClear(figures), unaligned.length ? `the neighbours are better aligned in ${listed(unaligned)}, so a cliff may go unseen` : null);
    }
  }

  Object.assign(siteBuild.shape, { Sweep, fieldsOf, listed });
}
