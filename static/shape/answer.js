// The answer for one shape, within one sweep. It follows pick/answers.py, which explains it.
"use strict";

{
  const { Grid, groupBy, lessAligned } = siteBuild.shape;
  const MOST_NEIGHBOURS = 8;
  const NEAREST = 4;
  const FOLLOWS_WITHIN = 1.02;
  const WIDEST_RANGE = 4;
  const NOT_TIMED = "not timed at this shape";
  const TOO_FEW = "too few sizes were measured to check an estimate";
  const TOO_WIDE = "its times nearby are too far apart or too irregular for an estimate";
  const WRONG_ELSEWHERE = "it gave wrong output at another shape";
  const WRONG = "wrong-elsewhere";
  const FAILS = "fails-elsewhere";

  // A row's columns after its parameters, counted from its end, as in export/workloads.py.
  const [NAME, VALUE, STATUS, PLACE, DOUBTS, COHORT, SETTING, LEAD, REASON, REVISION] = [-11, -9, -8, -7, -6, -5, -4, -3, -2, -1];

  const fieldsOf = (row) => ({
    name: row.at(NAME),
    value: row.at(VALUE),
    status: row.at(STATUS),
    place: row.at(PLACE),
    doubts: row.at(DOUBTS),
    cohort: row.at(COHORT),
    setting: row.at(SETTING),
    lead: row.at(LEAD),
    reason: row.at(REASON),
    revision: row.at(REVISION),
  });
  const hasFailed = (row) => !["passed", "skipped"].includes(row.at(STATUS));
  const doubtsOf = (rows) => [...new Set(rows.flatMap((row) => row.at(DOUBTS)?.split(" ") ?? []))].sort();
  const revisionsOf = (rows) => [...new Set(rows.map((row) => row.at(REVISION)).filter(Boolean))].join(", ") || null;
  const inOrder = (a, b) => a.map((size, at) => size - b[at]).find(Boolean) ?? 0;
  const factorOf = (ratio) => Math.max(ratio, 1 / ratio);

  const listed = (names, most = 4) => {
    const shown = names.length > most ? [...names.slice(0, most - 1), `${names.length - most + 1} more`] : names;
    return [shown.slice(0, -1).join(", "), shown.at(-1)].filter(Boolean).join(" and ");
  };

  const figureOf = (implementation, fields) => ({ implementation, basis: "none", value: null, range: null, reason: null, doubts: [], revision: null, ...fields });
  const unknownFigure = (name, reason, doubts) => figureOf(name, doubts.includes(WRONG) ? { reason: WRONG_ELSEWHERE, doubts: [WRONG] } : { reason });
  const whyNoValue = (row) => row.at(REASON) ?? "it failed";

  const ofRow = (row) => {
    const { name, value, reason, revision } = fieldsOf(row);
    return figureOf(name, value ? { basis: "measured", value, reason, revision, doubts: doubtsOf([row]) } : { reason: whyNoValue(row), revision });
  };

  const doubtOf = (figure) => {
    const reason = figure.reason ?? `its result is marked ${listed(figure.doubts, 9)}`;
    return reason[0].toLowerCase() + reason.slice(1).replace(/\.$/, "");
  };

  const spansOf = (sizes) => (sizes[0] === 0 && sizes.length > 1 ? [[0, 0], [sizes[1], sizes.at(-1)]] : [[sizes[0], sizes.at(-1)]]);

  const isWithin = (point, other) => point.every((size, at) => size <= other[at]);

  const largestOf = (points) => {
    const largest = [];
    for (const point of points.toSorted(inOrder).reverse()) {
      if (!largest.some((other) => isWithin(point, other))) largest.push(point);
    }
    return largest;
  };

  /** Null unless it has several revisions, and all are `versions`, which are oldest first. */
  const gridOfNewest = ({ points }, versions) => {
    const byRevision = groupBy(points, ([, , row]) => row.at(REVISION));
    const known = versions.filter((version) => byRevision.has(version));
    return known.length > 1 && known.length === byRevision.size ? new Grid(byRevision.get(known.at(-1))) : null;
  };

  class Sweep {
    #unsupported = new Map();

    /** `columns` maps the name of each size to its place in a row. */
    constructor(rows, columns, given, { higherIsBetter, others, versions = [] }) {
      Object.assign(this, { rows, columns, others, way: higherIsBetter ? -1 : 1, axes: [], followers: new Map() });
      const sizesAt = (at) => [...new Set(rows.map((row) => row[at]))].sort((a, b) => a - b);
      this.sizes = new Map([...columns].map(([name, at]) => [name, sizesAt(at)]));
      const count = (name) => this.sizes.get(name).length;
      for (const name of [...columns.keys()].sort((a, b) => count(b) - count(a) || given.includes(b) - given.includes(a))) {
        const leader = this.axes.find((axis) => this.#follows(name, axis));
        if (leader === undefined) this.axes.push(name);
        else this.followers.set(name, leader);
      }
      const places = this.axes.map((name) => columns.get(name));
      const points = rows.map((row) => [places.map((at) => row[at]), row.at(VALUE) ?? NaN, row]);
      this.grids = new Map([...groupBy(points, (point) => point[2].at(NAME))].map(([name, own]) => [name, new Grid(own)]));
      this.newest = new Map([...this.grids].map(([name, grid]) => [name, gridOfNewest(grid, versions)]));
      this.all = new Grid(points);
    }

    /** The `point` of each workload that fits `pattern`, and its `rows` by implementation. */
    workloadsLike(pattern) {
      return this.all.shapesLike(pattern).map((own) => ({ point: own[0][0], rows: new Map(own.map(([, , row]) => [row.at(NAME), row])) }));
    }

    /** With the size that each follower has beside its leader's, if that is within what was measured. */
    withFollowers(asked) {
      const sizes = new Map(asked);
      for (const [name, leader] of this.followers) {
        const blend = !asked.has(name) && new Grid(this.#pairs(name, leader)).blend([asked.get(leader)]);
        if (blend) sizes.set(name, this.sizes.get(name).every(Number.isInteger) ? Math.round(blend.value) : blend.value);
      }
      return sizes;
    }

    answer(asked) {
      const point = this.axes.map((name) => asked.get(name) ?? this.sizes.get(name)[0]);
      const reason = this.#outOfReach(point, asked);
      let found;
      if (reason) {
        const figures = [...this.grids.keys()].map((name) => figureOf(name, { reason: NOT_TIMED }));
        found = { basis: "none", figures, neighbours: this.#leadersAt(this.#nearest(point)), reason };
      } else {
        found = this.workloadsLike(point).length ? this.#measured(point) : this.#estimated(point);
      }
      const values = found.figures.slice(0, 2).filter(({ value, basis }) => value && basis === found.basis);
      const margin = values.length === 2 ? factorOf(values[0].value / values[1].value) : null;
      return { reason: null, lead: null, caveat: null, ...found, figures: [...found.figures, ...this.others], clear: found.lead === "clear", margin };
    }

    #outOfReach(point, asked) {
      for (const [at, name] of this.axes.entries()) {
        const spans = spansOf(this.sizes.get(name));
        if (spans.some(([least, most]) => least <= point[at] && point[at] <= most)) continue;
        const told = spans.map(([least, most]) => (least < most ? `${least} to ${most}` : least)).join(" and ");
        return `${name}=${point[at]} lies outside what was measured, which is ${name}=${told}`;
      }
      for (const [name, leader] of this.followers) {
        if (!this.#keepsUp(name, asked)) return `${name} was only measured in step with ${leader}`;
      }
      return null;
    }

    #measured(point) {
      const rows = this.#rowsAt(point);
      const timed = this.#inOrder([...rows.values()].map(ofRow));
      const untimed = this.#inOrder([...this.grids.keys()].filter((name) => !rows.has(name)).map((name) => this.#untimed(name, point)));
      const figures = [...timed, ...untimed].sort((a, b) => !a.value - !b.value);
      const [best] = timed;
      const neighbours = this.#leadersAt([point]);
      if (!best.value) return { basis: "none", figures, neighbours, reason: "nothing has a ranked result at this shape" };
      const lead = rows.get(best.implementation).at(LEAD);
      const threats = untimed.filter((own) => own.value && !this.#beats(best, own)).map((own) => own.implementation);
      let caveat = this.#whyPassedOver(best, timed);
      if (threats.length) caveat ??= `${listed(threats)} may be better, and ${threats.length === 1 ? "was" : "were"} not timed here`;
      if (lead === "doubted") caveat ??= doubtOf(best);
      return { basis: "measured", figures, neighbours, lead: caveat ? "unclear" : (lead ?? "unclear"), caveat };
    }

    #untimed(name, point) {
      const { figure } = this.#estimate(name, point);
      return { ...figure, reason: [NOT_TIMED, figure.value && figure.reason].filter(Boolean).join("; ") };
    }

    #estimated(point) {
      const grounded = [...this.grids.keys()].map((name) => this.#estimate(name, point));
      const figures = this.#inOrder(grounded.map(({ figure }) => figure));
      const points = [...new Map(grounded.flatMap((own) => own.points).map((near) => [String(near), near])).values()].sort(inOrder);
      const neighbours = this.#leadersAt(points.length ? points.slice(0, MOST_NEIGHBOURS) : this.#nearest(point));
      const refusal = this.#whyNoEstimate(grounded);
      if (refusal) return { basis: "none", figures, neighbours, reason: refusal };
      const unaligned = [...new Set(grounded.flatMap((own) => own.unaligned.map((at) => this.axes[at])))].sort();
      const cliff = `the neighbours are better aligned in ${listed(unaligned, this.axes.length)}, so a cliff may go unseen`;
      const [lead, caveat = null] = this.#leadBetween(figures, points);
      return { basis: "estimated", figures, neighbours, reason: unaligned.length ? cliff : null, lead, caveat };
    }

    #whyNoEstimate(grounded) {
      if (!grounded.some(({ figure }) => figure.value)) {
        return grounded.find(({ points }) => points.length)?.figure.reason ?? "it lies outside the shapes that were measured";
      }
      for (const { figure, points } of grounded) {
        const leadsNearby = points.some((near) => this.#rowsAt(near).get(figure.implementation).at(PLACE) === "best");
        if (leadsNearby && [TOO_FEW, TOO_WIDE].includes(figure.reason)) return `${figure.implementation} leads nearby, but ${figure.reason}`;
      }
      return null;
    }

    #leadBetween(figures, points) {
      const [best, ...rivals] = figures;
      const passedOver = this.#whyPassedOver(best, figures);
      if (passedOver) return ["unclear", passedOver];
      if (best.doubts.includes(WRONG) || best.doubts.includes(FAILS)) return ["unclear", doubtOf(best)];
      if (!rivals.some(({ value, reason }) => value || [TOO_FEW, TOO_WIDE].includes(reason))) return ["alone"];
      const unknown = rivals.filter(({ value }) => !value).map((rival) => rival.implementation);
      if (unknown.length) return ["unclear", `there is no figure for ${listed(unknown)}`];
      if (!rivals.every((rival) => this.#beats(best, rival))) return ["unclear", "the ranges overlap"];
      const rows = points.map((near) => this.#rowsAt(near).get(best.implementation));
      const leads = rows.map((row) => (row?.at(PLACE) === "best" ? row.at(LEAD) : null));
      if (leads.every((lead) => lead === "clear" || lead === "reported")) return [leads.includes("reported") ? "reported" : "clear"];
      return ["unclear", "it does not clearly lead at every measured neighbour"];
    }

    #estimate(name, point) {
      const newest = this.newest.get(name);
      const grounded = newest && this.#estimateOn(newest, name, point);
      return grounded?.figure.value ? grounded : this.#estimateOn(this.grids.get(name), name, point);
    }

    #estimateOn(grid, name, point) {
      const blend = grid.blend(point);
      const none = (reason, points = []) => ({ figure: figureOf(name, { reason }), points, unaligned: [] });
      if (!blend) return none(`${NOT_TIMED}, nor on both sides of it`);
      const points = blend.points.map(([near]) => near);
      const rows = points.map((near) => this.#rowsAt(near).get(name));
      const lacking = rows.find((row) => !row.at(VALUE));
      if (lacking) return none(`a neighbour has no figure (${whyNoValue(lacking)})`, points);
      const range = grid.rangeOf(point, blend, this.way < 0);
      const unknown = (reason) => ({ figure: unknownFigure(name, reason, doubtsOf(rows)), points, unaligned: [] });
      if (!range) return unknown(TOO_FEW);
      if (range[1] > WIDEST_RANGE * range[0]) return unknown(TOO_WIDE);
      const figure = figureOf(name, { basis: "estimated", value: blend.value, range, reason: rows[0].at(REASON), doubts: doubtsOf(rows), revision: revisionsOf(rows) });
      const count = figure.doubts.includes(WRONG) ? 0 : this.#unsupportedSizes(name);
      if (count) {
        figure.doubts.push(FAILS);
        figure.reason = `It failed at ${siteBuild.count(count)} measured shape${count === 1 ? "" : "s"}, and may at yours.`;
      }
      return { figure, points, unaligned: lessAligned(point, blend) };
    }

    #unsupportedSizes(name) {
      if (!this.#unsupported.has(name)) {
        const { points } = this.grids.get(name);
        const failures = points.filter(([, value, row]) => !value && hasFailed(row));
        const largest = failures.length ? largestOf(points.filter(([, value]) => value).map(([point]) => point)) : [];
        this.#unsupported.set(name, failures.filter(([failure]) => largest.some((point) => isWithin(failure, point))).length);
      }
      return this.#unsupported.get(name);
    }

    #inOrder(figures) {
      const isWrong = ({ doubts }) => doubts.includes(WRONG);
      return figures.sort((a, b) => !a.value - !b.value || isWrong(a) - isWrong(b) || this.way * (a.value - b.value));
    }

    #whyPassedOver(best, figures) {
      const better = figures.find(({ value }) => value && this.way * value < this.way * best.value);
      return better ? `${better.implementation} has a better figure, but gave wrong output elsewhere` : null;
    }

    #beats(best, rival) {
      const [ours, theirs] = [best, rival].map(({ range, value }) => (range ?? [value]).map((end) => this.way * end));
      return Math.max(...ours) < Math.min(...theirs);
    }

    #follows(name, axis) {
      const count = this.sizes.get(name).length;
      if (count < 2 || count !== this.sizes.get(axis).length) return false;
      const pairs = this.#pairs(name, axis);
      return count === pairs.length && pairs.every(([[lead], size]) => !lead === !size);
    }

    #pairs(name, axis) {
      const [ours, theirs] = [name, axis].map((own) => this.columns.get(own));
      const beside = [...groupBy(this.rows, (row) => row[theirs])];
      return beside.flatMap(([size, rows]) => [...new Set(rows.map((row) => row[ours]))].map((own) => [[size], own]));
    }

    #keepsUp(name, asked) {
      const leader = this.followers.get(name);
      const blend = asked.has(name) && new Grid(this.#pairs(name, leader)).blend([asked.get(leader)]);
      if (!blend) return true;
      const both = [blend.value, asked.get(name)];
      return Math.max(...both) <= (blend.points.length > 1 ? FOLLOWS_WITHIN : 1) * Math.min(...both);
    }

    #nearest(point) {
      return this.all.nearest(point, NEAREST).map(([near]) => near);
    }

    #rowsAt(point) {
      return this.workloadsLike(point)[0].rows;
    }

    #leadersAt(points) {
      return points.map((point) => this.#rowsAt(point).values().next().value);
    }
  }

  Object.assign(siteBuild.shape, { Sweep, fieldsOf, figureOf, hasFailed, nameOf: (row) => row.at(NAME), settingOf: (row) => row.at(SETTING) });
}
