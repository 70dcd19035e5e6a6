// Reads a query into terms, by the names that the index has.
"use strict";

{
  const { fold, matching } = siteBuild;
  const { Term, meantBy } = matching;
  const MOST_TERMS = 12;
  const PASSED_OVER = new Set(
    "on for with in of the a an at and or vs using kernel kernels gpu gpus fastest best".split(" "),
  );
  const C_TYPES = { half: "fp16", double: "fp64" };
  // Each word also finds these kinds of it, ranked below its own matches.
  const KINDS = {
    matmul: "bmm sgemm hgemm",
    attention: "mha gqa mqa mla",
    normalization: "norm",
    normalisation: "norm",
  };
  const VARIANT = /^(?:sxm\d?|pcie|nvl|\d+gb)$/;

  function inKernels(index, pattern) {
    return index.kernels.some(({ text, labels }) => pattern.test(text) || pattern.test(labels));
  }

  function inLineups(index, pattern) {
    return [index.hardware, index.settings, index.implementations].some((list) =>
      list.some(({ text }) => pattern.test(text)),
    );
  }

  /** "level 2", "rtx 4090", "max autotune" and "flash attention" are each one phrase, and "conv2d" is two. */
  function phrasesOf(index, query) {
    const typed = query
      .replace(/\s*=\s*/g, "=")
      .split(/\s+|,(?!\d{3}\b)|(?<=\p{L}{3})(?=\dd\b)/iu)
      .filter(fold)
      .slice(0, 2 * MOST_TERMS);
    const phrases = [];
    for (let at = 0; at < typed.length; ) {
      const joined = (count) =>
        at + count <= typed.length &&
        !typed
          .slice(at, at + count)
          .join("")
          .includes("=")
          ? fold(typed.slice(at, at + count).join(""))
          : "";
      const named = (count) => index.same.has(joined(count)) || index.groups.has(joined(count));
      const numbered = () =>
        /^\d+$/.test(typed[at + 1]) &&
        (joined(1) === "level" || inKernels(index, new Term(joined(2)).whole));
      const isKernel = (word) =>
        index.kernels.some(({ operation }) => operation === (index.same.get(word)?.[0] ?? word));
      const ran = () =>
        !index.groups.has(joined(1)) &&
        !isKernel(fold(typed[at + 1])) &&
        inLineups(index, new Term(joined(2)).whole);
      const count =
        [4, 3, 2].find(named) ??
        (joined(2) && /^\p{L}+$/u.test(joined(1)) && (numbered() || ran()) ? 2 : 1);
      phrases.push(typed.slice(at, at + count).join(" "));
      at += count;
    }
    const meant = phrases.filter((phrase) => !PASSED_OVER.has(fold(phrase)));
    return (meant.length ? meant : phrases).slice(0, MOST_TERMS);
  }

  function termOf(index, typed, notes, word = fold(typed)) {
    const [, name, value] = /^([^=]+)=(.+)$/.exec(typed) ?? [];
    const bare = fold(value ?? word);
    const type = Object.hasOwn(C_TYPES, bare)
      ? C_TYPES[bare]
      : index.types.find(([, spellings]) => spellings.test(bare))?.[0];
    if (type) return Object.assign(new Term(word), { typed, type });
    if (/^[\d,.]+$/.test(value))
      return Object.assign(new Term(word), { typed, name, value: value.replaceAll(",", "") });
    if (index.groups.has(word))
      return Object.assign(new Term(word), { typed, models: index.groups.get(word) });
    const line = index.same.get(word) ?? [word];
    const related = [
      ...line.filter((other) => other !== word),
      ...(Object.hasOwn(KINDS, line[0]) ? KINDS[line[0]].split(" ") : []),
    ];
    const known = [new Term(word, related), new Term(word, related, true)].find(
      ({ any }) => inLineups(index, any) || inKernels(index, any),
    );
    const meant = !known && word === fold(typed) && meantBy(index, word);
    if (!meant || meant === word) return Object.assign(known ?? new Term(word), { typed });
    notes.push(`Showing “${meant}” for “${typed}”.`);
    return termOf(index, typed, notes, meant);
  }

  /** The query's terms. A word such as "pcie" narrows the hardware before it. */
  function termsOf(index, query, notes = []) {
    const terms = [];
    for (const term of phrasesOf(index, query).map((phrase) => termOf(index, phrase, notes))) {
      const before = terms.at(-1);
      const both = before?.models?.filter((model) => term.names(model));
      if (both?.length)
        Object.assign(before, { models: both, typed: `${before.typed} ${term.typed}` });
      else if (before?.models && VARIANT.test(term.word))
        notes.push(`No “${before.typed}” here is recorded as “${term.typed}”.`);
      else terms.push(term);
    }
    return terms;
  }

  Object.assign(matching, { termsOf, inLineups });
}
