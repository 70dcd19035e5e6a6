// What a comparison comes to, in words. `sides` has the two `labels`; and, if it spans hosts, the
// `implementation` and the two `hosts`.
"use strict";

{
  const { words, count, headToHead } = siteBuild;
  // A kernel, or a choice such as a dtype, that moves the average this many times is named.
  const SWAY = 1.2;
  const MOST_CHOICES = 6;

  /** A mean is no lead if it is within 2%, or if no single pair is told apart. */
  function ofSpeed({ mean, metric, pairs }, { labels: [first, second], implementation }) {
    const tie = words.factorOf(mean) < words.CLOSE || pairs.every(({ result }) => result === 0);
    if (implementation === undefined) return words.claim(first, mean, second, metric, { tie });
    return `${words.claim(implementation, mean, "", metric, { tie })} on ${first} ${tie ? "and" : "than on"} ${second}`;
  }

  /** The better side comes first. */
  function ofCorrectness({ correct, tried, noun, hasWrong }, { labels, implementation }) {
    const [better, worse] = correct[0] >= correct[1] ? [0, 1] : [1, 0];
    const verb = hasWrong ? "is correct on" : "ran";
    const share = `${count(correct[better])} of ${words.counted(tried, noun)}`;
    if (implementation === undefined)
      return `${labels[better]} ${verb} ${share}, and ${labels[worse]} ${hasWrong ? "on " : ""}${count(correct[worse])}`;
    return `${implementation} ${verb} ${share} on ${labels[better]}, and ${count(correct[worse])} on ${labels[worse]}`;
  }

  /** An average of workloads favours the kernel that has the most. */
  function withoutTheLargest({ kernels, pairs, mean, metric }) {
    const [largest] = headToHead.sortedBy(kernels, (kernel) => [kernel.pairs.length]);
    if (kernels.length < 2 || largest.pairs.length < Math.max(2, pairs.length / 4)) return "";
    const rest = kernels.filter((kernel) => kernel !== largest).flatMap((kernel) => kernel.pairs);
    const without = siteBuild.versus.geometricMean(rest.map(({ ratio }) => ratio));
    if (words.factorOf(mean / without) < SWAY) return "";
    const share = `${count(largest.pairs.length)} of the workloads`;
    return `${words.compared(without, metric)} without ${largest.name}, which has ${share}`;
  }

  /** Of one kernel, the average for each value of the parameter that parts them most, best first. */
  function byChoice({ kernels, pairs }) {
    if (kernels.length !== 1) return [];
    const ratios = new Map();
    for (const { cohort, ratio } of pairs)
      for (const choice of cohort.choices) {
        if (!ratios.has(choice)) ratios.set(choice, []);
        ratios.get(choice).push(ratio);
      }
    const means = [...ratios]
      .map(([choice, own]) => ({ choice, mean: siteBuild.versus.geometricMean(own) }))
      .sort((first, second) => second.mean - first.mean);
    const parameters = siteBuild.groupBy(means, ({ choice }) => choice.split("=")[0]).values();
    const spreadOf = (own) => own[0].mean / own.at(-1).mean;
    const [widest] = headToHead.sortedBy([...parameters], (own) => [spreadOf(own)]);
    return widest && spreadOf(widest) >= SWAY && widest.length < pairs.length ? widest : [];
  }

  function dependence(comparison, { labels, implementation }) {
    const means = byChoice(comparison);
    if (!means.length || implementation !== undefined) return "";
    const told = (means.length > MOST_CHOICES ? [means[0], means.at(-1)] : means).map(
      ({ choice, mean }) =>
        `${words.compared(mean, comparison.metric)} for ${choice.slice(choice.indexOf("=") + 1)}`,
    );
    const name = means[0].choice.split("=")[0];
    return `It depends on ${name}. ${labels[0]}, on average: ${words.listed(told, MOST_CHOICES)}.`;
  }

  /** `ours (tiled)` is another implementation than `ours`, though a reader may take it for a part. */
  function variantsLeftOut({ pairs }, { labels, implementation }) {
    if (implementation !== undefined) return "";
    const lineups = new Set(pairs.map(({ cohort }) => cohort.names));
    const variants = [...new Set([...lineups].flat())].filter(
      (name) => !labels.includes(name) && labels.some((label) => name.startsWith(`${label} (`)),
    );
    return variants.length ? `Timed here too, and not counted: ${words.listed(variants, 3)}.` : "";
  }

  /** Where the average would mislead, the wins come first. Undefined where it would not. */
  function byWins(comparison, { labels }) {
    const { pairs, mean, metric, noun } = comparison;
    const wins = [1, -1].map((won) => pairs.filter(({ result }) => result === won).length);
    const [more, fewer] = wins[0] >= wins[1] ? [0, 1] : [1, 0];
    // A few wide gaps can outweigh many narrow ones.
    const isOutweighed =
      words.factorOf(mean) >= words.CLOSE && wins[more] > wins[fewer] && mean > 1 === (more === 1);
    const without = withoutTheLargest(comparison);
    if (!wins[more] || !(isOutweighed || without)) return undefined;
    const better = `${words.isSpeed(metric) ? "is" : "uses"} ${words.comparative(metric)}`;
    const losses = wins[fewer] ? `, and ${labels[fewer]} on ${count(wins[fewer])}` : "";
    const average = words.claim(labels[0], mean, "", metric);
    return [
      `${labels[more]} ${better} on ${count(wins[more])} of ${words.counted(pairs.length, noun)}`,
      `${losses}. On average${isOutweighed ? ", though," : ""} ${average}${without && `, or ${without}`}.`,
    ];
  }

  /** The finding, and the rest of its sentence. */
  function answer(comparison, sides) {
    const [finding, rest] = findingOf(comparison, sides);
    return [sides.only ? `On ${sides.only} alone: ${finding}` : finding, rest];
  }

  function findingOf(comparison, sides) {
    const { pairs, noun, otherInputs, correctnessFirst, tried } = comparison;
    if (!tried) return ["These two have nothing in common", "."];
    if (otherInputs)
      return ["These machines probably ran other inputs", ", so there is no ratio to give."];
    if (comparison.isPooled)
      return [
        ofCorrectness(comparison, sides),
        ". Nothing shows that they shared a machine, so their speed is not compared.",
      ];
    if (!pairs.length)
      return [ofCorrectness(comparison, sides), `. No ${noun} was timed for both.`];
    // In a sentence that has just named the first side, it need not be named again.
    const isNamed =
      correctnessFirst && !sides.hosts && comparison.correct[0] >= comparison.correct[1];
    const speed = ofSpeed(comparison, isNamed ? { labels: ["the first", ""] } : sides);
    if (correctnessFirst)
      return [
        ofCorrectness(comparison, sides),
        `. On the ${count(pairs.length)} that both passed, ${speed}.`,
      ];
    const share =
      pairs.length < tried
        ? `${count(pairs.length)} of ${words.counted(tried, noun)}`
        : words.counted(tried, noun);
    const average = [speed, `, ${pairs.length > 1 ? "averaged over" : "on"} ${share}.`];
    return byWins(comparison, sides) ?? average;
  }

  function measureOf({ metric: { name, statistic, unit }, protocol, outdated }) {
    const isVague = ["reported", "single", "unspecified", "value", "median"].includes(statistic);
    const quantity = isVague ? name : `${statistic} ${name}`;
    return [
      unit === "ns" ? quantity : `${quantity} (${unit})`,
      protocol,
      outdated && "since measured again with other software",
    ]
      .filter(Boolean)
      .join(" · ");
  }

  /** What the answer leaves out, and what it rests on. */
  function coverage(comparison, { labels, implementation }) {
    const { pairs, triedAlone } = comparison;
    const bare = pairs.filter(({ runs }) => !runs.every((run) => run.hasInterval)).length;
    const only = implementation === undefined ? "only by" : "only on";
    const lacking = bare === pairs.length ? "no error bars" : `${count(bare)} with no error bars`;
    return [
      measureOf(comparison),
      ...triedAlone.map(
        (number, side) => number && `${count(number)} more tried ${only} ${labels[side]}`,
      ),
      bare && implementation === undefined && `${lacking}, so a small lead may be noise`,
    ]
      .filter(Boolean)
      .join(" · ");
  }

  function cautions(comparison, sides) {
    const [{ pairs, noun, otherInputs }, { implementation }] = [comparison, sides];
    const counted = (holds) => pairs.filter(holds).length;
    if (otherInputs) {
      const suspects = words.counted(
        counted(({ cohort }) => cohort.suspect),
        "kernel",
      );
      return [
        `${suspects} record no sizes, and differ over five times between machines with the same GPU. These two differ on them far more than on the rest.`,
      ];
    }
    const unsized = implementation === undefined ? 0 : counted(({ cohort }) => !cohort.hasWorkload);
    const doubted = counted(({ runs }) => runs.some((run) => run.doubted));
    const isAnswered = !comparison.correctnessFirst && byWins(comparison, sides);
    const without = !isAnswered && withoutTheLargest(comparison);
    return [
      without && `The average is ${without}.`,
      dependence(comparison, sides),
      variantsLeftOut(comparison, sides),
      unsized &&
        `The sizes are not recorded for ${words.counted(unsized, "kernel")}, so the two machines may have run different ones.`,
      doubted &&
        `The average includes ${words.counted(doubted, noun)} whose result ${words.IN_DOUBT}.`,
    ].filter(Boolean);
  }

  Object.assign(headToHead, { answer, measureOf, coverage, cautions });
}
