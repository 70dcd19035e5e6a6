// Reads a kernel's table of workloads from its shards. published/shards.py describes the files.
"use strict";

{
  const NEWLINE = 10;
  const FLOAT_BYTES = 8;
  // Places among the columns that follow a row's parameters.
  const [VALUE, COHORT, SETTING, REASON] = [2, 6, 7, 9];
  const opened = new Map();

  /** Remembers a promise, unless it fails: the next try may not. */
  function once(promises, key, make) {
    if (!promises.has(key)) {
      promises.set(key, make());
      promises.get(key).catch(() => promises.delete(key));
    }
    return promises.get(key);
  }

  function numbersOf(planes) {
    const count = planes.length / FLOAT_BYTES;
    const bytes = new Uint8Array(planes.length);
    for (let plane = 0; plane < FLOAT_BYTES; plane++) {
      for (let at = 0; at < count; at++)
        bytes[at * FLOAT_BYTES + plane] = planes[plane * count + at];
    }
    return new Float64Array(bytes.buffer);
  }

  /** Each case has `sizes`, by name, and the `figures` of each row: an array with one a workload. */
  function casesOf(bytes, sizeNames) {
    const end = bytes.indexOf(NEWLINE);
    const listed = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
    const numbers = numbersOf(bytes.subarray(end + 1));
    const allWorkloads = listed.reduce((sum, [, workloads]) => sum + workloads, 0);
    const allRows = (numbers.length - sizeNames.length * allWorkloads) / 3;
    let [nextWorkload, nextRow] = [0, sizeNames.length * allWorkloads];
    return listed.map(([sweep, workloads, parameters, rows, sides, identity]) => {
      const from = (start) => numbers.subarray(start, start + workloads);
      const sizes = sizeNames.map((name, at) => [name, from(at * allWorkloads + nextWorkload)]);
      const figures = rows.map((_, at) => {
        const [value, below, above] = [0, 1, 2].map((line) =>
          from(nextRow + line * allRows + at * workloads),
        );
        return { value, below, above, reason: rows[at][REASON] };
      });
      nextWorkload += workloads;
      nextRow += workloads * rows.length;
      const about = { sweep, workloads, parameters, rows, sides, identity };
      return { ...about, cohort: rows[0][COHORT], figures, sizes: new Map(sizes) };
    });
  }

  class Shards {
    #stem;
    #cases = new Map();
    #rows = new Map();
    #sweepOf = new Map();

    constructor(path, index) {
      this.#stem = path.slice(0, path.lastIndexOf(".shards.js"));
      this.index = index;
      let next = 0;
      this.sweeps = index.sweeps.map(([shard, count, rows], number) => {
        const samples = index.rows.slice(next, next + count);
        const setting = samples[0][index.parameters.length + SETTING];
        const sweep = { number, shard, rows, setting };
        for (const sample of samples) this.#sweepOf.set(sample, sweep);
        next += count;
        return sweep;
      });
    }

    /** Those that these rows of the index are samples of. */
    sweepsOf(samples) {
      return [...new Set(samples.map((sample) => this.#sweepOf.get(sample)))];
    }

    rowCount(samples) {
      return this.sweepsOf(samples).reduce((sum, { rows }) => sum + rows, 0);
    }

    /** Of the files that must still be fetched, for the sweeps that these are samples of. */
    bytesOf(samples) {
      const numbers = [...new Set(this.sweepsOf(samples).map(({ shard }) => shard))];
      const shards = numbers
        .filter((at) => !this.#cases.has(at))
        .map((at) => this.index.shards[at]);
      return shards.reduce((sum, { size, packed }) => sum + (packed ? 0 : size), 0);
    }

    /** All the rows of the sweeps that these are samples of. */
    async inFull(samples) {
      const rowsOf = (sweep) =>
        once(this.#rows, sweep, async () => this.#rowsOf(await this.casesOf(sweep)));
      const sweeps = await Promise.all(this.sweepsOf(samples).map(rowsOf));
      return sweeps.length === 1 ? sweeps[0] : sweeps.flat();
    }

    async casesOf({ shard, number }) {
      return (await once(this.#cases, shard, () => this.#read(shard))).get(number);
    }

    /** The parameters of one of a case's workloads. */
    parametersOf({ parameters, sizes }, member) {
      return this.index.parameters.map((name, at) =>
        sizes.has(name) && parameters[at] !== null ? sizes.get(name)[member] : parameters[at],
      );
    }

    async #read(number) {
      const { digest, packed } = this.index.shards[number];
      const path = `${this.#stem}.shard.${digest}.js`;
      const text = packed ?? (await siteBuild.load(path)).packed;
      try {
        const bytes = new Uint8Array(await siteBuild.unpack(text).arrayBuffer());
        return siteBuild.groupBy(casesOf(bytes, this.index.sizes), ({ sweep }) => sweep);
      } catch {
        throw new Error(`${path} is damaged. Reload the page, or build the site again.`);
      }
    }

    #rowsOf(cases) {
      const value = this.index.parameters.length + VALUE;
      const rows = [];
      for (const one of cases) {
        for (let member = 0; member < one.workloads; member++) {
          const parameters = this.parametersOf(one, member);
          one.rows.forEach((rest, at) => {
            const row = parameters.concat(rest);
            row[value] = one.figures[at].value[member] || null;
            rows.push(row);
          });
        }
      }
      return rows;
    }
  }

  /** `path` is that of a kernel's index of shards. */
  siteBuild.shards = (path) =>
    once(opened, path, async () => new Shards(path, await siteBuild.data(path)));
}
