// Compares two revisions as `compare --from --to` does, from what pages/changes/histories.py writes.
// The figures of a long history are judged here, by the rules of analysis/gate/hindsight.py. For all
// else the command's own verdicts are looked up, as analysis/gate/foresight.py describes.
"use strict";

{
  const HASH = /^[0-9a-f]{7,}$/;
  const UNRECORDED = "not recorded";
  const WITH_A_RATIO = ["slower", "accepted", "faster", "no clear difference", "too few samples"];
  const NOT_FORESEEN = { outcome: "left to the command", isJudged: false };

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
  function sideOf(timeline, revision) {
    const { marks, values, metric, failures } = timeline;
    const points = [...marks.keys()].filter((at) => revision.includes(marks[at]));
    if (!points.length) return undefined;
    const way = metric.better === "lower" ? 1 : -1;
    const timed = points.filter((at) => values[at]).sort((a, b) => way * (values[a] - values[b]));
    const index = timed[timed.length >> 1];
    const failed = points.map((at) => failures[at]).filter(Boolean);
    return {
      timeline,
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

  function doubtAbout(changes) {
    if (changes.some(({ isCollapse }) => isCollapse))
      return "too good to trust: its output was not checked";
    return changes.every(({ isConfirmed }) => isConfirmed) ? "" : siteBuild.words.UNCONFIRMED;
  }

  /** The figures are the revisions' own. The rest of the history only judges. */
  function byFigures(timeline, before, after, limits) {
    const worse = timeline.metric.better === "lower" ? 1 : -1;
    const [moved, threshold] = [
      Math.log(after.value / before.value),
      Math.log1p(timeline.threshold),
    ];
    const [shift, isWorse] = [Math.abs(moved), worse * moved > 0];
    const differs = (note) => ({ outcome: isWorse ? "slower" : "faster", note, isJudged: true });
    const usual = Math.log(levelAt(timeline, after.index) / levelAt(timeline, before.index));
    if (shift > threshold && Math.sign(moved) * usual >= 0.9 * threshold)
      return differs(doubtAbout(changesBetween(timeline, before, after)));
    const least = Math.max(
      threshold,
      isWorse ? limits.large * threshold : Math.log(limits.largestSpike),
    );
    const strays = () => scatter(timeline, [...before.points, ...after.points]);
    if (shift > least && shift > limits.marginOverSpikes * strays())
      return differs("no lasting change");
    const level = (note, isJudged) => ({ outcome: "no clear difference", note, isJudged });
    if (worse * usual > threshold) return level("but a slowdown lies between them", false);
    const isLater = (change) =>
      change.before >= after.points[0] && change.isWorse && !change.isFailure;
    if (changesBetween(timeline, before, after).some(isLater))
      return level("it got slower in later reruns of the new revision", false);
    if (shift <= threshold) return level("", true);
    return level(`${siteBuild.words.TOO_NOISY}: no lasting change`, !isWorse);
  }

  /** Everything that got worse between them must have been accepted. */
  function acceptance(timeline, before, after, outcome) {
    if (!before || !after || !["slower", "newly fails"].includes(outcome)) return undefined;
    const worse = changesBetween(timeline, before, after).filter(
      ({ isWorse, isFailure }) => isWorse && isFailure === (outcome === "newly fails"),
    );
    const isAccepted = worse.length > 0 && worse.every(({ accepted }) => accepted);
    return isAccepted
      ? { outcome: "accepted", note: worse.at(-1).accepted, isJudged: true }
      : undefined;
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
      id,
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
      software: evidence.software.map(([index, facts]) => [index, data.software[facts]]),
    };
  }

  const softwareOf = ({ timeline, points }) =>
    new Map(timeline.software.findLast(([index]) => index <= points.at(-1))?.[1]);

  /** `torch: 2.9 → 2.10`, for each version that differs. */
  function softwareBetween(before, after) {
    const [then, now] = [softwareOf(before), softwareOf(after)];
    return [...new Set([...then.keys(), ...now.keys()])]
      .filter((name) => then.get(name) !== now.get(name))
      .map((name) => `${name}: ${then.get(name) ?? UNRECORDED} → ${now.get(name) ?? UNRECORDED}`);
  }

  /** Without a `verdict`, one that is on both sides is judged by its figures. */
  function findingOf(before, after, verdict, limits) {
    const { timeline } = after ?? before;
    const given = verdict ?? plainVerdict(before, after, limits);
    const hasRatio = WITH_A_RATIO.includes(given.outcome) && before?.value && after?.value;
    return {
      timeline,
      before,
      after,
      ratio: hasRatio && !after.failure ? after.value / before.value : undefined,
      software: before && after ? softwareBetween(before, after) : [],
      ...given,
      ...acceptance(timeline, before, after, given.outcome),
    };
  }

  function plainVerdict(before, after, limits) {
    if (!before) return { outcome: "only in new", isJudged: false };
    if (!after) return { outcome: "missing", isJudged: true };
    return byFigures(after.timeline, before, after, limits);
  }

  /** Of one benchmark's timelines, the old side, the new side and the verdict of each result. */
  function foreseen([ids, kinds, byKinds], timelines, [from, to], texts) {
    const own = ids.map((id) => timelines.get(id));
    const kindOf = (revision) => revision.map((at) => kinds[at]).find(Boolean) ?? 0;
    const side = (place, revision) => (place === null ? undefined : sideOf(own[place], revision));
    const pair = [kindOf(from), kindOf(to)];
    const listed = byKinds?.[pair.join(" ")];
    // What passed on one side only is plain, and is not listed.
    const otherwise = byKinds && pair.includes(0) ? undefined : NOT_FORESEEN;
    if (!listed) return own.map((_, place) => [side(place, from), side(place, to), otherwise]);
    return listed.map(([old, fresh, outcome, note, isJudged]) => [
      side(old, from),
      side(fresh, to),
      texts[outcome]
        ? { outcome: texts[outcome], note: texts[note], isJudged: Boolean(isJudged) }
        : undefined,
    ]);
  }

  /** A finding for each result that either revision has. Its `ratio` is new over old. */
  function findings(data, from, to) {
    const timelines = new Map(data.timelines.map((packed) => [packed[0], unpack(packed, data)]));
    const withVerdicts = new Set(data.verdicts.flatMap(([ids]) => ids));
    const plain = [...timelines.values()].filter(({ id }) => !withVerdicts.has(id));
    return [
      ...plain.map((timeline) => [sideOf(timeline, from), sideOf(timeline, to)]),
      ...data.verdicts.flatMap((one) => foreseen(one, timelines, [from, to], data.texts)),
    ]
      .filter(([before, after]) => before || after)
      .map(([before, after, verdict]) => findingOf(before, after, verdict, data.limits));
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
