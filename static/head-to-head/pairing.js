// Pairs the runs of two sides, and sums them up.
"use strict";

{
  const { words, versus } = siteBuild;
  // Launch overheads alone part two machines several times more on small kernels than on large.
  // Among KernelBench's, the same inputs gave up to 7.6×, and other inputs 13× or more.
  const OTHER_INPUTS = 10;
  // As in the standings: a mean over less of what was tried says little.
  const WIDE_ENOUGH = 0.8;

  /** Highest first, by scores that are compared in order. */
  const sortedBy = (entries, scoresOf) =>
    entries
      .map((entry) => ({ entry, scores: scoresOf(entry) }))
      .sort((a, b) => b.scores.map((score, at) => score - a.scores[at]).find(Boolean) ?? 0)
      .map(({ entry }) => entry);

  /** How many times better `a` is. Paired rounds give a speed-up of their own. */
  const ratioOf = (a, b, { better }) => {
    if (a.speedup && b.isBaseline) return a.speedup;
    if (b.speedup && a.isBaseline) return 1 / b.speedup;
    return better === "lower" ? b.value / a.value : a.value / b.value;
  };

  /** 1 if `a` wins, 0 for a tie and -1 if it loses. The build's own judgement stands where it has one. */
  const resultOf = (a, b, { timed, measure }) => {
    if (a.isBaseline && b.standing !== undefined) return 0 - b.standing;
    if (a.standing !== undefined && (b.isBaseline || timed === 2)) return a.standing;
    const isUnder = (one, other) => one.high < other.low && one.value * words.CLOSE <= other.value;
    return measure.metric.better === "lower"
      ? isUnder(a, b) - isUnder(b, a)
      : isUnder(b, a) - isUnder(a, b);
  };

  /** Whether two hosts differ far more on the suspect kernels than on the rest. `pairs` are in order. */
  const hadOtherInputs = (pairs) => {
    const [suspect, rest] = [true, false].map((is) =>
      pairs.filter(({ cohort }) => Boolean(cohort.suspect) === is),
    );
    const [ours, theirs] = [suspect, rest].map((group) => group[group.length >> 1]?.ratio);
    return Boolean(ours) && (!theirs || words.factorOf(ours / theirs) >= OTHER_INPUTS);
  };

  const caseOf = (cohort, runs, cohorts) => ({
    cohort,
    runs,
    cohorts,
    ratio: 1,
    result: undefined,
  });

  /** Each cohort of one host that either side tried. */
  function casesOnOneHost([{ name: a, cohorts }, { name: b }]) {
    const cases = [];
    for (const cohort of cohorts) {
      const runs = [cohort.runOf(a), cohort.runOf(b)];
      if (runs[0] || runs[1]) cases.push(caseOf(cohort, runs, [cohort, cohort]));
    }
    return cases;
  }

  /** Each kernel, workload and measure that either host tried. */
  function casesOnTwoHosts(sides) {
    const cases = new Map();
    for (const [side, { name, cohorts }] of sides.entries()) {
      for (const cohort of cohorts) {
        const run = cohort.runOf(name);
        if (!run) continue;
        const ofMeasure = cases.get(cohort.measure.key) ?? new Map();
        const { key } = cohort;
        const one = ofMeasure.get(key) ?? caseOf(cohort, [undefined, undefined], []);
        cases.set(cohort.measure.key, ofMeasure.set(key, one));
        one.runs[side] = run;
        one.cohorts[side] = cohort;
      }
    }
    return [...cases.values()].flatMap((ofMeasure) => [...ofMeasure.values()]);
  }

  /** Measures are never pooled. */
  function casesByMeasure(sides, isOneHost) {
    const cases = isOneHost ? casesOnOneHost(sides) : casesOnTwoHosts(sides);
    const measures = new Map();
    for (const [measure, own] of siteBuild.groupBy(cases, ({ cohort }) => cohort.measure)) {
      // As in the standings, what has since been measured with other software is kept apart.
      const outdated = isOneHost && measure.outdated;
      const key = measure.key + outdated;
      const { cases: earlier = [], ...first } = measures.get(key) ?? { ...measure, outdated };
      measures.set(key, { ...first, cases: earlier.concat(own) });
    }
    return [...measures.values()];
  }

  const meanOf = (pairs) => versus.geometricMean(pairs.map(({ ratio }) => ratio));

  /** The one on which the first side does best is first. */
  const kernelsOf = (pairs) =>
    [...siteBuild.groupBy(pairs, ({ cohort }) => cohort.kernelId)]
      .map(([id, own]) => ({ id, name: own[0].cohort.name, pairs: own, mean: meanOf(own) }))
      .sort((first, second) => second.mean - first.mean);

  function comparisonOf({ protocol, metric, outdated, cases: all }, isOneHost) {
    const bothTried = all.filter(({ runs }) => runs[0] && runs[1]);
    const pairs = bothTried.filter(({ runs }) => runs[0].value && runs[1].value);
    for (const pair of pairs) {
      pair.ratio = ratioOf(pair.runs[0], pair.runs[1], metric);
      if (isOneHost) pair.result = resultOf(pair.runs[0], pair.runs[1], pair.cohort);
    }
    pairs.sort((first, second) => second.ratio - first.ratio);
    const countOf = (listed, holds) =>
      [0, 1].map((side) => listed.filter(({ runs }) => holds(runs[side], runs[1 - side])).length);
    const hasWrong = all.some(({ runs }) => runs.some((run) => run?.isWrong));
    return {
      protocol,
      metric,
      outdated,
      pairs,
      otherInputs: !isOneHost && hadOtherInputs(pairs),
      noun:
        new Set(all.map(({ cohort }) => cohort.kernelId)).size === all.length
          ? "kernel"
          : "workload",
      mean: meanOf(pairs),
      kernels: kernelsOf(pairs),
      failures: all.filter(({ runs }) => runs.some((run) => run?.failure)),
      tried: bothTried.length,
      hasWrong,
      correct: countOf(bothTried, (run) => run.isCorrect),
      // Speed is no answer where either is wrong, or where it is known of only a part.
      correctnessFirst:
        bothTried.some(({ runs }) => runs.some((run) => run.isWrong)) ||
        pairs.length < WIDE_ENOUGH * bothTried.length,
      triedAlone: countOf(all, (run, other) => run && !other),
    };
  }

  /** A side is an implementation's `name` and its host's `cohorts`. The fullest comparison is first. */
  function compare(sides, isOneHost) {
    const comparisons = casesByMeasure(sides, isOneHost).map((measure) =>
      comparisonOf(measure, isOneHost),
    );
    return sortedBy(comparisons, ({ pairs, tried, metric, outdated }) => [
      tried > 0,
      !outdated,
      metric.role === "primary",
      pairs.length,
    ]);
  }

  Object.assign(siteBuild.headToHead, { sortedBy, compare });
}
