// A comparison and its runs. A host may have a million, so each works out its words when asked.
"use strict";

{
  // As in published/shards.py and export/sides.py.
  const BOUND_STEP = 1e-5;
  const [HAS_INTERVAL, DOUBTED, BASELINE, WIN, TIE, LOSS] = [1, 2, 4, 8, 16, 32];
  const [FAILED, WRONG, CORRECT] = [64, 128, 256];
  const STANDINGS = { [WIN]: 1, [TIE]: 0, [LOSS]: -1 };

  class Run {
    static hasFailed = (flags) => Boolean(flags & FAILED);

    /** `figure` is its value, or else why it failed. */
    constructor(flags, figure, below, above, speedup) {
      this.flags = flags;
      this.figure = figure;
      this.below = below;
      this.above = above;
      this.speedup = speedup;
    }

    get value() {
      return this.flags & FAILED ? undefined : this.figure;
    }
    get failure() {
      return this.flags & FAILED ? this.figure : undefined;
    }
    get low() {
      return this.figure * (1 - this.below * BOUND_STEP);
    }
    get high() {
      return this.figure * (1 + this.above * BOUND_STEP);
    }
    get isCorrect() {
      return Boolean(this.flags & CORRECT);
    }
    get isWrong() {
      return Boolean(this.flags & WRONG);
    }
    get hasInterval() {
      return Boolean(this.flags & HAS_INTERVAL);
    }
    get doubted() {
      return Boolean(this.flags & DOUBTED);
    }
    get isBaseline() {
      return Boolean(this.flags & BASELINE);
    }
    /** As the standings count it: against the baseline, or else against the field. */
    get standing() {
      return STANDINGS[this.flags & (WIN | TIE | LOSS)];
    }
  }

  /** Each kind has an `id` if it is published whole, a `workloadKey`, a `workload` and `runOf`. */
  class Cohort {
    /** `place` is its `kernel`, `measure` and `hostId`. */
    constructor(place) {
      this.place = place;
    }

    get kernelId() {
      return this.place.kernel.id;
    }
    get name() {
      return this.place.kernel.name;
    }
    get measure() {
      return this.place.measure;
    }
    get detail() {
      return [this.place.kernel.detail, this.workload].filter(Boolean).join(" · ");
    }
    /** Its parameters that are no numbers, each as `dtype=fp8`. */
    get choices() {
      return this.workload.split(", ").filter((pair) => /^[^=]+=[^\d-]/.test(pair));
    }
    /** The same on every host. */
    get key() {
      return `${this.kernelId} ${this.workloadKey}`;
    }
    /** Its page says that some hosts probably gave it other inputs. */
    get suspect() {
      return this.place.kernel.suspect && !this.hasWorkload;
    }
    get link() {
      if (this.id) return `kernels/${this.kernelId}.html#${this.id}`;
      const sizes = this.workload
        .split(", ")
        .map((pair) => [pair.split("=")[0], pair.slice(pair.indexOf("=") + 1)]);
      const query = new URLSearchParams([...sizes, ["host", this.place.hostId]]);
      return `kernels/${this.kernelId}.html?${query}#shape`;
    }
  }

  class WholeCohort extends Cohort {
    constructor(place, id, [workloadKey, workload], runs) {
      super(place);
      const timed = [...runs.values()].filter(({ value }) => value).length;
      Object.assign(this, { id, workloadKey, workload, runs, timed, names: [...runs.keys()] });
      this.hasWorkload = Boolean(workloadKey);
    }

    runOf(name) {
      return this.runs.get(name);
    }
  }

  /** One workload of a shard's case. */
  class ShardCohort extends Cohort {
    static allOf(place, shards, one) {
      // Of two runs of one implementation, the later stands, as in a map.
      const rows = new Map(one.sides.map(([name], row) => [name, row]));
      const timed = [...rows.values()].filter((row) => !Run.hasFailed(one.sides[row][1])).length;
      const shared = { ...place, shards, one, rows, timed, names: [...rows.keys()] };
      return Array.from({ length: one.workloads }, (_, member) => new ShardCohort(shared, member));
    }

    constructor(place, member) {
      super(place);
      this.member = member;
    }

    get id() {
      return this.place.one.cohort;
    }
    get names() {
      return this.place.names;
    }
    get timed() {
      return this.place.timed;
    }
    get choices() {
      this.place.choices ??= super.choices;
      return this.place.choices;
    }
    get hasWorkload() {
      return this.place.one.identity?.[0] !== "";
    }
    get workloadKey() {
      const { shards, one } = this.place;
      return one.identity?.[0] ?? JSON.stringify(shards.parametersOf(one, this.member));
    }
    get workload() {
      const { shards, one } = this.place;
      if (one.identity) return one.identity[1];
      return shards
        .parametersOf(one, this.member)
        .flatMap((value, at) => (value === null ? [] : `${shards.index.parameters[at]}=${value}`))
        .join(", ");
    }

    runOf(name) {
      const { one, rows } = this.place;
      const row = rows.get(name);
      if (row === undefined) return undefined;
      const [, flags, speedup] = one.sides[row];
      const { value, below, above, reason } = one.figures[row];
      const at = this.member;
      if (Run.hasFailed(flags)) return new Run(flags, reason);
      return new Run(flags, value[at], below[at], above[at], speedup);
    }
  }

  siteBuild.headToHead = { Run, WholeCohort, ShardCohort };
}
