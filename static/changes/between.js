// Compares two revisions as `compare --from --to` does, from what pages/changes/histories.py writes.
// The rules are those of analysis/gate/hindsight.py and outcomes.py, and are tested against them.
"use strict";

{
  const HASH = /^[0-9a-f]{7,}$/;

  /** The numbers of the revisions that a commit or tag names. A hash may be spelt short and long. */
  function revisionsNamed(wanted, revisions) {
    const isSameCommit = (a, b) =>
      HASH.test(a) && HASH.test(b) && (a.startsWith(b) || b.startsWith(a));
    const named =
      revisions.find(({ name }) => name === wanted) ??
      revisions.find(
        ({ name, short, tags }) =>
          short === wanted || tags.includes(wanted) || isSameCommit(name, wanted),
      );
    return [...revisions.keys()].filter(
      (at) => named && (revisions[at] === named || isSameCommit(revisions[at].name, named.name)),
    );
  }

  /** A revision's own figure: the middle of its reruns, and never the best. */
  function sideOf({ marks, values, metric, failures }, revision) {
    const points = [...marks.keys()].filter((at) => revision.includes(marks[at]));
    if (!points.length) return undefined;
    const way = metric.better === "lower" ? 1 : -1;
    const timed = points.filter((at) => values[at]).sort((a, b) => way * (values[a] - values[b]));
    const index = timed[timed.length >> 1];
    const failed = points.map((at) => failures[at]).filter(Boolean);
    return {
      points,
      index,
      value: values[index],
      failure: failed.find(({ isWrong }) => isWrong) ?? failed[0],
    };
  }

  /** The usual value at a point. Inside a drift it moves. */
  function levelAt({ levels }, index) {
    const level = levels.find(([, end]) => index < end);
    if (!level) return levels.at(-1)[3];
    const [start, end, first, final] = level;
    const share = (index - start) / Math.max(end - 1 - start, 1);
    return first * (final / first) ** Math.min(Math.max(share, 0), 1);
  }

  /** How far the other points stray about their levels, less those that stray along with either side. */
  function scatter(timeline, ofTheSides) {
    const order = [...timeline.values.keys()].filter((at) => timeline.values[at]);
    const stray = (at) => Math.log(timeline.values[at] / levelAt(timeline, at));
    const leftOut = new Set(ofTheSides);
    for (const way of [order, order.toReversed()]) {
      for (const [step, outer] of way.slice(1).entries()) {
        const inner = way[step];
        const isFar = leftOut.has(inner) && Math.abs(stray(inner)) > timeline.threshold;
        if (isFar && stray(outer) / stray(inner) > 0.5) leftOut.add(outer);
      }
    }
    const others = order.filter((at) => !leftOut.has(at)).map(stray);
    return others.length ? Math.max(...others) - Math.min(...others) : 0;
  }

  /** Those that lie between the two, if only in part, and are not undone by then. */
  function changesBetween({ changes }, before, after) {
    const [first, last] = [before.points[0], after.points.at(-1)];
    return changes.filter(
      (change) =>
        first < change.after && change.before < last && !(change.undone && change.undone <= last),
    );
  }

  /** What can be said without figures. A failure comes first, so that nothing excuses it. */
  function outcomeWithoutFigures(before, after) {
    if (!before) return after.failure?.isWrong ? "newly fails" : "only in new";
    if (after?.failure) return failsNoWorse(before, after) ? "still fails" : "newly fails";
    if (!after?.value) return before.value || before.failure ? "missing" : "only in old";
    if (!before.value) return before.failure ? "fixed" : "not comparable";
    return undefined;
  }

  const failsNoWorse = (before, after) =>
    !before.value && before.failure && (before.failure.isWrong || !after.failure.isWrong);

  function doubtAbout(changes) {
    if (changes.some(({ isCollapse }) => isCollapse))
      return "too good to trust: its output was not checked";
    return changes.every(({ isConfirmed }) => isConfirmed) ? "" : siteBuild.words.UNCONFIRMED;
  }

  /** The figures are the revisions' own. The rest of the history only judges. */
  function byFigures(timeline, before, after, limits) {
    const ratio = after.value / before.value;
    const worse = timeline.metric.better === "lower" ? 1 : -1;
    const [moved, threshold] = [Math.log(ratio), Math.log1p(timeline.threshold)];
    const [shift, isWorse] = [Math.abs(moved), worse * moved > 0];
    const differs = (note) => ({ outcome: isWorse ? "slower" : "faster", ratio, note });
    const usual = Math.log(levelAt(timeline, after.index) / levelAt(timeline, before.index));
    if (shift > threshold && Math.sign(moved) * usual >= 0.9 * threshold)
      return differs(doubtAbout(changesBetween(timeline, before, after)));
    // Here the command tests the samples, which this page does not have.
    if (timeline.isShort && shift > threshold) return { outcome: "too short to judge", ratio };
    const least = Math.max(
      threshold,
      isWorse ? limits.large * threshold : Math.log(limits.largestSpike),
    );
    const strays = () => scatter(timeline, [...before.points, ...after.points]);
    if (shift > least && shift > limits.marginOverSpikes * strays())
      return differs("no lasting change");
    const level = (note) => ({ outcome: "no clear difference", ratio, note });
    if (worse * usual > threshold) return level("but a slowdown lies between them");
    return level(shift > threshold ? "too noisy to tell: no lasting change" : "");
  }

  /** Everything that got worse between them must have been accepted. */
  function acceptance(timeline, before, after, outcome) {
    if (!before || !["slower", "newly fails"].includes(outcome)) return undefined;
    const worse = changesBetween(timeline, before, after).filter(
      ({ isWorse, isFailure }) => isWorse && isFailure === (outcome === "newly fails"),
    );
    const isAccepted = worse.length > 0 && worse.every(({ accepted }) => accepted);
    return isAccepted ? { outcome: "accepted", note: worse.at(-1).accepted } : undefined;
  }

  function unpack(
    [id, kernel, implementation, workload, machine, metric, isBaseline, marks, values, evidence],
    data,
  ) {
    const [[kernelId, name], [hardware, machineName]] = [
      data.kernels[kernel],
      data.machines[machine],
    ];
    return {
      link: `kernels/${kernelId}.html#${id}`,
      kernel: kernelId,
      name,
      implementation: data.texts[implementation],
      workload: data.texts[workload],
      hardware,
      machine: machineName,
      metric: data.metrics[metric],
      isBaseline,
      marks,
      values,
      ...evidence,
    };
  }

  /** A finding for each history that either revision is in. Its `ratio` is new over old. */
  function findings(data, from, to) {
    return data.timelines.flatMap((packed) => {
      const timeline = unpack(packed, data);
      const [before, after] = [sideOf(timeline, from), sideOf(timeline, to)];
      if (!before && !after) return [];
      const outcome = outcomeWithoutFigures(before, after);
      const verdict = outcome ? { outcome } : byFigures(timeline, before, after, data.limits);
      return [
        {
          timeline,
          before,
          after,
          ...verdict,
          ...acceptance(timeline, before, after, verdict.outcome),
        },
      ];
    });
  }

  /** For each quantity, the geometric mean of its ratios. Speed comes first. */
  function overall(all) {
    const compared = all.filter(({ ratio }) => ratio);
    const speed = ({ metric }) => siteBuild.words.isSpeed(metric);
    return [...siteBuild.groupBy(compared, ({ timeline }) => timeline.metric.name).values()]
      .map((alike) => ({
        metric: alike[0].timeline.metric,
        ratio: siteBuild.versus.geometricMean(alike.map(({ ratio }) => ratio)),
        results: alike.length,
      }))
      .sort((a, b) => speed(b) - speed(a) || b.results - a.results);
  }

  siteBuild.changes = { revisionsNamed, findings, overall };
}
