// Estimates between measured points. It follows stats/interpolation.py, which explains it.
"use strict";

{
  const [COVERAGE, FEWEST_CHECKS, CHECKS, LEAST_RANGE, REACH, ALIGNMENT, WIDER_IF_UNALIGNED] = [0.9, 2, 100, 1.02, 3, 16, 1.5];
  const T = { 2: 2.92, 3: 2.35, 4: 2.13, 5: 2.02, 6: 1.94, 7: 1.89, 8: 1.86 };

  const gcd = (a, b) => (b ? gcd(b, a % b) : a);
  const alignment = (size) => (Number.isInteger(size) ? gcd(size, ALIGNMENT) : 0);
  const lessAligned = (point, { points }) => [...point.keys()].filter((at) => points.every(([own]) => alignment(point[at]) < alignment(own[at])));
  const extremes = ({ points }) => [Math.min(...points.map(([, value]) => value)) / LEAST_RANGE, Math.max(...points.map(([, value]) => value)) * LEAST_RANGE];

  const { groupBy } = siteBuild;

  class Grid {
    constructor(points, depth = 0) {
      Object.assign(this, { points, depth });
    }

    #split() {
      this.below ??= new Map([...groupBy(this.points, ([point]) => point[this.depth])].map(([size, own]) => [size, new Grid(own, this.depth + 1)]));
      return (this.sizes ??= [...this.below.keys()].sort((a, b) => a - b));
    }

    blend(point, hidden = []) {
      if (this.depth === point.length) return { value: this.points[0][1], points: [this.points[0]] };
      const [sizes, size] = [this.#split(), point[this.depth]];
      const exact = !hidden[this.depth] && this.below.get(size)?.blend(point, hidden);
      if (exact) return exact;
      const sides = [];
      for (const near of [sizes.filter((own) => own < size).slice(-REACH).reverse(), sizes.filter((own) => own > size).slice(0, REACH)]) {
        let found;
        const own = near.find((one) => (found = this.below.get(one).blend(point, hidden)));
        if (!found) return null;
        sides.push([own, found]);
      }
      const [[low, below], [high, above]] = sides;
      const share = Math.log(size / low) / Math.log(high / low);
      return { value: below.value * Math.exp(share * Math.log(above.value / below.value)), points: [...below.points, ...above.points] };
    }

    rangeOf(point, blend) {
      const hidden = point.map((size, at) => blend.points.some(([own]) => own[at] !== size));
      const errors = [];
      let alwaysBetween = true;
      for (const [own, value] of this.around(point, Math.ceil(CHECKS ** (1 / point.length) - 1e-9))) {
        const found = this.blend(own, hidden);
        if (!found || Number.isNaN(found.value * value)) continue;
        errors.push(Math.abs(Math.log(found.value / value)));
        const [least, most] = extremes(found);
        alwaysBetween &&= least <= value && value <= most;
      }
      const count = errors.length;
      if (count < FEWEST_CHECKS) return null;
      let error = T[count] ? T[count] * Math.sqrt(errors.reduce((sum, one) => sum + one * one, 0) / count) : errors.sort((a, b) => a - b)[Math.ceil(COVERAGE * (count + 1) - 1e-9) - 1];
      if (lessAligned(point, blend).length) [error, alwaysBetween] = [error * WIDER_IF_UNALIGNED, false];
      const factor = Math.max(Math.exp(error), LEAST_RANGE);
      const [least, most] = alwaysBetween ? extremes(blend) : [0, Infinity];
      return [Math.max(blend.value / factor, least), Math.min(blend.value * factor, most)];
    }

    around(point, width) {
      if (this.depth === point.length) return [this.points[0]];
      const distance = (own) => Math.max(own / point[this.depth], point[this.depth] / own);
      const near = [...this.#split()].sort((a, b) => distance(a) - distance(b)).slice(0, width);
      return near.flatMap((own) => this.below.get(own).around(point, width));
    }
  }

  siteBuild.shape = { Grid, groupBy, lessAligned };
}
