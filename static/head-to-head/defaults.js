// Makes a pair of what was asked for. Whatever was not chosen gets a default.
"use strict";

{
  const { headToHead } = siteBuild;
  const { hosts, homes, sortedBy, compare, inScope } = headToHead;
  const MOST_TRIED = 12;

  const best = (entries, scoresOf) => sortedBy(entries, scoresOf)[0];
  /** A link may name a host's label, a GPU or a family in place of its id. */
  const isNamed = (host, id) =>
    Boolean(id) && [host.id, host.label, host.hardwareId, host.family].includes(id);
  const isReaders = (host) => isNamed(host, siteBuild.gpu.get());
  const has = (host, name) => host.implementations.includes(name);
  const contestedHosts = () =>
    [...hosts, ...headToHead.pools()].filter(({ implementations }) => implementations.length > 1);
  /** The implementations that ran on several hosts. */
  const travellers = () => [...homes.keys()].filter((name) => homes.get(name).length > 1);
  const areAlike = (host, other) =>
    host !== other && host.protocols.some((key) => other.protocols.includes(key));
  const hasPeer = (host, name) => homes.get(name).some((other) => areAlike(host, other));

  /** Whoever passed most often beside `name`, or beside anyone. A baseline goes first among equals. */
  function usualRival(host, cohorts, name) {
    const scores = new Map();
    for (const cohort of cohorts) {
      const { names } = cohort;
      const haveMet = names.length > 1 && (name === undefined || names.includes(name));
      for (const other of names)
        scores.set(other, (scores.get(other) ?? 0) + (haveMet ? weightOf(cohort.runOf(other)) : 0));
    }
    // The kernel in scope may have no rival.
    for (const other of host.implementations) scores.set(other, scores.get(other) ?? -1);
    scores.delete(name);
    return best([...scores], ([, score]) => [score])?.[0];
  }

  function weightOf(run) {
    if (!run.value) return 0.1;
    if (run.isBaseline) return 1.5;
    return run.standing > 0 ? 1.001 : 1;
  }

  /** A baseline goes second, and otherwise whichever did worse. */
  function isBackToFront({ pairs, correct, correctnessFirst, mean }) {
    const isBaseline = (side) => pairs.some(({ runs }) => runs[side].isBaseline);
    if (isBaseline(0) !== isBaseline(1)) return isBaseline(0);
    return correctnessFirst && correct[0] !== correct[1] ? correct[0] < correct[1] : mean < 1;
  }

  async function twoImplementations(wish) {
    const host = best(contestedHosts(), (one) => [
      isNamed(one, wish.host),
      has(one, wish.a) + has(one, wish.b),
      one.contested > 0,
      isReaders(one),
      one.contested,
    ]);
    const [first, second] = [wish.a, wish.b].map((name) => (has(host, name) ? name : undefined));
    const names = [...new Set([first, second])].filter((name) => name !== undefined);
    const known = { names, areAll: names.length === 2 };
    const scope = await inScope(host.machines ?? [host], known, wish.kernel);
    const cohorts = host.machines ? headToHead.pooled(scope.cohorts.flat()) : scope.cohorts[0];
    const pairOf = (a, b) => ({
      choice: { a, b, host, kernel: scope.kernel },
      kernels: scope.options,
      comparisons: compare(
        [a, b].map((name) => ({ name, cohorts })),
        true,
      ).map((comparison) => (host.machines ? headToHead.withoutSpeed(comparison) : comparison)),
      sides: { labels: [a, b], only: scope.only },
    });
    const b = second === undefined || second === first ? usualRival(host, cohorts, first) : second;
    const a = first ?? usualRival(host, cohorts, b);
    const pair = pairOf(a, b);
    const isFree = first === undefined && second === undefined;
    return isFree && isBackToFront(pair.comparisons[0]) ? pairOf(b, a) : pair;
  }

  const isSound = ({ comparisons: [first] }) => first?.pairs.length > 0 && !first.otherInputs;

  /** The first pair of hosts that has something in common and no doubt on it, or else the fullest. */
  async function soundest(name, pairs, kernel) {
    const tried = [];
    for (const pair of pairs.slice(0, MOST_TRIED)) {
      const scope = await inScope(pair, { names: [name], areAll: true }, kernel);
      const sides = scope.cohorts.map((cohorts) => ({ name, cohorts }));
      tried.push({ pair, scope, comparisons: compare(sides, false) });
      if (isSound(tried.at(-1))) return tried.at(-1);
    }
    return best(tried, ({ comparisons }) => [comparisons[0]?.pairs.length ?? 0]);
  }

  /** In place of a pair that cannot be compared, one of the same two families that can. */
  async function soundKin(name, [host, host2], ranked) {
    const kinOf = (one) =>
      sortedBy(
        ranked.filter((other) => other === one || (other.family && other.family === one.family)),
        (other) => [other.hardware === one.hardware],
      );
    const pairs = kinOf(host).flatMap((one) =>
      kinOf(host2)
        .filter((other) => areAlike(one, other))
        .map((other) => [one, other]),
    );
    const found = await soundest(name, pairs);
    if (!found || !isSound(found)) return undefined;
    const query = new URLSearchParams({ a: name, host: found.pair[0].id, host2: found.pair[1].id });
    if (found.scope.kernel) query.set("kernel", found.scope.kernel.id);
    return { hosts: found.pair, comparison: found.comparisons[0], link: `?${query}` };
  }

  async function twoHosts(wish) {
    const ranOn = (name, id) => homes.get(name).some((host) => isNamed(host, id));
    const a = best(travellers(), (name) => [
      name === wish.a,
      ranOn(name, wish.host) + ranOn(name, wish.host2),
      homes.get(name).some((host) => hasPeer(host, name)),
      homes.get(name).length,
    ]);
    const ranked = sortedBy(homes.get(a), (host) => [
      isNamed(host, wish.host),
      hasPeer(host, a),
      isReaders(host),
      host.cohorts,
    ]);
    const pairs = ranked
      .slice(0, MOST_TRIED)
      .flatMap((host) => ranked.filter((other) => other !== host).map((other) => [host, other]));
    const wishesMet = ([host, host2]) => isNamed(host, wish.host) + isNamed(host2, wish.host2);
    const ordered = sortedBy(pairs, (pair) => [
      wishesMet(pair),
      areAlike(...pair),
      pair[0].hardware !== pair[1].hardware,
    ]);
    const chosen = await soundest(
      a,
      ordered.filter((pair) => wishesMet(pair) === wishesMet(ordered[0])),
      wish.kernel,
    );
    const [host, host2] = chosen.pair;
    const telling =
      ["hardware", "machine"].find(
        (part) => host[part] && host2[part] && host[part] !== host2[part],
      ) ?? "name";
    const sides = {
      implementation: a,
      hosts: chosen.pair,
      only: chosen.scope.only,
      labels: [host[telling], host2[telling]],
      instead: isSound(chosen) ? undefined : await soundKin(a, chosen.pair, ranked),
    };
    const { kernel, options: kernels } = chosen.scope;
    return { choice: { a, host, host2, kernel }, kernels, comparisons: chosen.comparisons, sides };
  }

  /** The `choice` made, its `comparisons`, `sides` and `kernels`. Undefined if there is no pair. */
  function pairFor(wish) {
    const hasRivals = contestedHosts().length > 0;
    if (travellers().length && (wish.host2 !== undefined || !hasRivals)) return twoHosts(wish);
    return hasRivals ? twoImplementations(wish) : undefined;
  }

  Object.assign(headToHead, { pairFor, isNamed, hasPeer, contestedHosts, travellers });
}
