// Which kernels match the most of a query, and in what order.
"use strict";

{
  const { matching } = siteBuild;
  const { RELATED, IN_THE_NAME } = matching;

  const bits = (mask) => (mask ? 1 + bits(mask & (mask - 1)) : 0);
  /** A set of terms is a number, with a bit for each. */
  const maskOf = (terms, holds) =>
    terms.reduce((all, term, at) => (holds(term, at) ? all | (1 << at) : all), 0);
  const better = (a, b) => b.score.map((value, at) => value - a.score[at]).find(Boolean) ?? 0;

  /** For each line-up, the sets of terms that its host and one of its implementations match, as bits. */
  function lineupMasks(index, terms, allows) {
    const mask = (matches) => maskOf(terms, (term) => !term.type && !term.value && matches(term));
    const onSetting = index.settings.map(({ model, text }) =>
      mask((term) =>
        term.models
          ? term.models.includes(model)
          : term.start.test(model.text) || term.start.test(text),
      ),
    );
    const onImplementation = index.implementations.map(({ text }) =>
      mask((term) => !term.models && term.fit(text) > RELATED),
    );
    return index.lineups.map(({ setting, model, ran }) => {
      const allowed = ran.filter((number) => allows(model, index.implementations[number]));
      return [...new Set(allowed.map((number) => onSetting[setting] | onImplementation[number]))];
    });
  }

  /** 2 if the terms take up its whole name, in any order; 1 if `words` name its operation; else 0. */
  function exactness(index, kernel, terms, words) {
    const joined = words.join("");
    const rest = terms.reduce((text, { span }) => text.replace(span, ""), kernel.text);
    return joined && /^(?: \d+)? $/.test(rest) && (rest === " " || kernel.text.startsWith(rest))
      ? 2
      : Number((index.same.get(joined)?.[0] ?? joined) === kernel.operation);
  }

  /** The most terms that hold together of a kernel, how well they do, and in which line-ups. */
  function matchOf(index, kernel, terms, lineups, anywhere) {
    const points = terms.map((term) => term.points(kernel));
    const given = anywhere | maskOf(terms, (_, at) => points[at]);
    const masks = kernel.lineups.flatMap((number) => lineups[number].map((one) => given | one));
    const mask = masks.reduce((best, one) => (bits(one) > bits(best) ? one : best), given);
    const words = terms.filter((_, at) => points[at] > IN_THE_NAME).map(({ word }) => word);
    // A number type or a size that is in the name tells apart kernels that the words name alike.
    const extras =
      words.length &&
      terms.filter((term) => (term.type || term.value) && term.whole.test(kernel.text)).length;
    const score = [
      exactness(index, kernel, terms, words),
      words.length + extras,
      -kernel.isChain,
      points.reduce((a, b) => a + b),
    ];
    const holds = (one) => (given | one) === mask && (!anywhere || one & anywhere);
    return {
      kernel,
      mask,
      score,
      places: kernel.lineups.filter((number) => lineups[number].some(holds)),
    };
  }

  /** The matches of the one set of terms that says the most, best first. */
  function bestMatches(index, terms, lineups) {
    const gpus = maskOf(terms, (term) => term.models);
    // Several GPUs mean the kernels that were measured on all of them.
    const everywhere = bits(gpus) > 1 && lineupMasks(index, terms, () => true);
    const anywhere = (kernel) =>
      everywhere
        ? kernel.lineups.reduce((all, number) => all | (everywhere[number][0] & gpus), 0)
        : 0;
    const matches = index.closestFirst
      .filter((kernel) => kernel.lineups.some((number) => lineups[number].length))
      .map((kernel) => matchOf(index, kernel, terms, lineups, anywhere(kernel)))
      .filter(({ mask }) => mask)
      .sort(better);
    const every = (1 << terms.length) - 1;
    // What names the kernel is the last to be left out.
    const worth = ({ mask, score }) => ({ score: [mask === every, score[1] > 0, bits(mask)] });
    const best = matches.reduce(
      (first, match) => (better(worth(first), worth(match)) > 0 ? match : first),
      matches[0],
    );
    return matches.filter(({ mask }) => mask === best.mask);
  }

  Object.assign(matching, { lineupMasks, bestMatches });
}
