// What a word that matches nothing may have been meant for.
"use strict";

{
  const { fold, matching } = siteBuild;
  const { spaced } = matching;

  /** Edits from `a` to `b`, a swap being one. It gives up past `most`. */
  const edits = (a, b, most) => {
    let [older, old] = [[], Array.from({ length: b.length + 1 }, (_, j) => j)];
    for (let i = 1; i <= a.length; i++) {
      const row = [i];
      for (let j = 1; j <= b.length; j++) {
        row[j] = Math.min(old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] !== b[j - 1]));
        if (j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1])
          row[j] = Math.min(row[j], older[j - 2] + 1);
      }
      if (Math.min(...row) > most) return Infinity;
      [older, old] = [old, row];
    }
    return old[b.length];
  };

  /** How often each word occurs in names, alone or run together with the next. */
  function vocabulary(index) {
    const counts = new Map([...index.same.keys()].map((word) => [word, 0]));
    const suites = [...new Set(index.kernels.map(({ suite }) => suite))].map((suite) => ({
      text: spaced(suite),
    }));
    for (const { text } of [
      ...index.kernels,
      ...index.hardware,
      ...index.implementations,
      ...suites,
    ]) {
      const words = text.split(" ");
      words.forEach((word, at) => {
        for (const own of [word, word + (words[at + 1] ?? "")]) {
          if (own.length > 3 && /^\p{L}+\d?$/u.test(own))
            counts.set(own, (counts.get(own) ?? 0) + 1);
        }
      });
    }
    return counts;
  }

  /** The name that has these initials, as "flce" has. */
  function spelledOut(index, word) {
    const found =
      word.length > 2 &&
      index.closestFirst.find(({ text }) => text.replace(/ (\S)\S*| /gu, "$1") === word);
    return found ? fold(found.name) : null;
  }

  function corrected(index, word) {
    if (word.length < 4 || /\d\d/.test(word)) return null;
    let [best, fewest, commonest] = [null, word.length < 8 ? 1 : 2, -1];
    index.vocabulary ??= vocabulary(index);
    for (const [known, count] of index.vocabulary) {
      if (Math.abs(known.length - word.length) > fewest) continue;
      const needed = edits(word, known, fewest);
      if (needed < fewest || (needed === fewest && count > commonest))
        [best, fewest, commonest] = [known, needed, count];
    }
    return best;
  }

  matching.meantBy = (index, word) => spelledOut(index, word) ?? corrected(index, word);
}
