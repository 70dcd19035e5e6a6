// Estimates between measured points. It follows stats/interpolation.py, which explains it.
"use strict";

{
  const [COVERAGE, FEWEST_CHECKS, CHECKS, LEVEL, LEAST_RANGE, REACH] = [0.9, 2, 49, 0.1, 1.02, 3];
  const [ALIGNMENT, TILE, CLIFF_CHECKS, WIDER_IF_UNALIGNED] = [16, 256, 8, 0.25];
  const NEXT_TO_NOTHING = 1e-70;
  const T = { 2: 2.92, 3: 2.35, 4: 2.13, 5: 2.02, 6: 1.94, 7: 1.89, 8: 1.86 };

  const gcd = (a, b) => (b ? gcd(b, a % b) : a);
  const alignment = (size) => (Number.isInteger(size) ? gcd(size, ALIGNMENT) : 0);
  const lessAligned = (point, { points }) => [...point.keys()].filter((at) => points.every(([own]) => alignment(point[at]) < alignment(own[at])));
  const aboveZero = (size) => size || NEXT_TO_NOTHING;
  const apart = (one, other) => Math.max(aboveZero(one) / aboveZero(other), aboveZero(other) / aboveZero(one));
  const ascending = (numbers) => [...numbers].sort((a, b) => a - b);
  const extremes = ({ points }) => [Math.min, Math.max].map((end) => end(...points.map(([, value]) => value)));
  const leeway = (blend) => Math.sqrt(Math.log(extremes(blend)[1] / extremes(blend)[0]) + LEVEL);
  const bounds = (blend) => [extremes(blend)[0] / LEAST_RANGE, extremes(blend)[1] * LEAST_RANGE];

  /** How many items come first, in a list whose first items are those for which `holds` does. */
  function leading(items, holds) {
    let [low, high] = [0, items.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (holds(items[middle])) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  function errorOf(blend, checks) {
    const count = checks.length;
    const misses = checks.map(([guess, truth]) => Math.abs(Math.log(guess.value / truth)));
    if (T[count]) return T[count] * Math.sqrt(misses.reduce((sum, miss) => sum + miss * miss, 0) / count);
    const scaled = ascending(misses.map((miss, at) => miss / leeway(checks[at][0])));
    return scaled[Math.ceil(COVERAGE * (count + 1) - 1e-9) - 1] * leeway(blend);
  }

  const { groupBy } = siteBuild;

  class Grid {
    constructor(points, depth = 0) {
      Object.assign(this, { points, depth, sizesByAxis: [] });
    }

    #split() {
      this.below ??= new Map([...groupBy(this.points, ([point]) => point[this.depth])].map(([size, own]) => [size, new Grid(own, this.depth + 1)]));
      return (this.sizes ??= ascending(this.below.keys()));
    }

    /** The points of each shape that fits `pattern`, in which null stands for any size. */
    shapesLike(pattern) {
      if (this.depth === pattern.length) return [this.points];
      const [sizes, size] = [this.#split(), pattern[this.depth]];
      return (size === null ? sizes : [size]).flatMap((own) => this.below.get(own)?.shapesLike(pattern) ?? []);
    }

    blend(point, hidden = []) {
      if (this.depth === point.length) return { value: this.points[0][1], points: [this.points[0]] };
      const [sizes, size] = [this.#split(), point[this.depth]];
      const exact = !hidden[this.depth] && this.below.get(size)?.blend(point, hidden);
      if (exact) return exact;
      const sides = [];
      for (const near of [sizes.filter((own) => own > 0 && own < size).slice(-REACH).reverse(), sizes.filter((own) => own > size).slice(0, REACH)]) {
        let found;
        const own = near.find((one) => (found = this.below.get(one).blend(point, hidden)));
        if (!found) return null;
        sides.push([own, found]);
      }
      const [[low, below], [high, above]] = sides;
      const share = Math.log(size / low) / Math.log(high / low);
      return { value: below.value * Math.exp(share * Math.log(above.value / below.value)), points: [...below.points, ...above.points] };
    }

    rangeOf(point, blend, higherIsBetter) {
      const checks = this.#checks(point, blend);
      if (checks.length < FEWEST_CHECKS) return null;
      const error = Math.max(errorOf(blend, checks), Math.log(LEAST_RANGE));
      const [low, high] = [blend.value / Math.exp(error), blend.value * Math.exp(error)];
      const axes = lessAligned(point, blend);
      if (axes.length) {
        const widening = Math.exp(error * WIDER_IF_UNALIGNED);
        if (higherIsBetter) return [low / widening, high];
        const cliff = Math.max(1, ...axes.map((axis) => this.#cliff(point, blend, axis)));
        const tiles = Math.max(1, this.#wholeTiles(point, blend, axes));
        return [low, high * Math.max(widening, cliff * tiles)];
      }
      const isAlwaysBetween = checks.every(([guess, truth]) => bounds(guess)[0] <= truth && truth <= bounds(guess)[1]);
      return isAlwaysBetween ? [Math.max(low, bounds(blend)[0]), Math.min(high, bounds(blend)[1])] : [low, high];
    }

    nearest(point, most) {
      // The next to be taken is last.
      const [queue, points] = [[[1, this]], []];
      while (queue.length && points.length < most) {
        const [distance, grid] = queue.pop();
        if (grid.depth === point.length) {
          points.push(grid.points[0]);
          continue;
        }
        const [sizes, size, left] = [grid.#split(), point[grid.depth], most - points.length];
        const at = leading(sizes, (near) => near < size);
        for (const near of sizes.slice(Math.max(at - left, 0), at + left)) {
          const further = distance * apart(near, size);
          const place = leading(queue, ([other]) => other > further);
          queue.splice(place, 0, [further, grid.below.get(near)]);
        }
      }
      return points;
    }

    #checks(point, blend) {
      const hidden = point.map((size, at) => blend.points.some(([own]) => own[at] !== size));
      const checks = [];
      for (const [near, truth] of this.nearest(point, 2 * CHECKS)) {
        if (near.some((size, at) => !size !== !point[at])) continue;
        const guess = this.blend(near, hidden);
        if (guess && !Number.isNaN(guess.value * truth)) checks.push([guess, truth]);
        if (checks.length === CHECKS) break;
      }
      return checks;
    }

    #wholeTiles(point, blend, axes) {
      const roundedUp = (size, axis) => Math.min(Math.ceil(size / TILE) * TILE, Math.max(...blend.points.map(([near]) => near[axis])));
      const sizes = point.map((size, axis) => (axes.includes(axis) && size > ALIGNMENT ? roundedUp(size, axis) : size));
      return (this.blend(sizes)?.value || blend.value) / blend.value;
    }

    #cliff(point, blend, axis) {
      const costAt = (size) => this.blend(point.map((own, at) => (at === axis ? size : own)))?.value;
      this.sizesByAxis[axis] ??= ascending(new Set(this.points.map(([own]) => own[axis])));
      const [sizes, asked] = [this.sizesByAxis[axis], point[axis]];
      const well = Math.min(...blend.points.map(([near]) => alignment(near[axis])));
      const aligned = sizes.filter((size) => alignment(size) >= well);
      const alike = sizes.filter((size) => alignment(asked) <= alignment(size) && alignment(size) < well && size < aligned.at(-1));
      const largestTimed = aligned.findLast(costAt);
      const largest = largestTimed ? costAt(largestTimed) : 0;
      const ratios = [];
      for (const size of alike.sort((a, b) => apart(a, asked) - apart(b, asked)).slice(0, CLIFF_CHECKS)) {
        const [cost, above] = [size, aligned.find((other) => other > size)].map(costAt);
        if (cost && above && cost < largest) ratios.push(cost / above);
      }
      return ratios.length ? Math.max(...ratios) : 1;
    }
  }

  siteBuild.shape = { Grid, groupBy, lessAligned };
}
