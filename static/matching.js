// What a query means: the one matcher, for search and for every filter.
// It is loaded with the search index, when either is first needed.
"use strict";

{
  const { fold } = siteBuild;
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
  // "Conv3d Mish Tanh" fuses several operations, and "conv standard 3D" is one.
  const CHAIN = /^\p{Lu}\S*\p{Ll}\S*(?: \p{Lu}\S*){2,}$/u;
  const VARIANT = /^(?:sxm\d?|pcie|nvl|\d+gb)$/;
  // How well a word fits a text, and what a kernel's name adds to that.
  const [RELATED, INSIDE, START, WHOLE, IN_THE_NAME] = [1, 2, 3, 4, 4];

  /** " 24 log softmax | n 64 ": a space at each boundary, and a bar between labels. */
  const spaced = (text) =>
    ` ${text
      .normalize("NFKC")
      .replace(
        /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})|(?<=\p{L})(?=\p{N})|(?<=\p{N})(?=\p{L})/gu,
        " ",
      )
      .toLowerCase()
      .replace(/[^\p{L}\p{N},]+/gu, " ")
      .replace(/ ?, ?/g, " | ")
      .trim()} `;

  /** A folded word holds only letters and digits, so it is safe in a pattern. */
  const spelled = (word) => [...word].join(" ?");

  /** One word of a query. It may name `models` of hardware, or a number `type`. */
  class Term {
    /** Unless `loose`, a number must end where the text's does: 512 is not 5120. */
    constructor(word, related = [], loose = false) {
      this.word = word;
      const end = /\d$/.test(word) && !loose ? " " : "";
      // Inside a word, a short one may not span a boundary: "mla" is not in "gemm layer".
      const within = word.length > 4 ? spelled(word) : word;
      // Two letters are inside too many words: "ce" is not in "sequence".
      const mustStart = /^\p{L}{2}$/u.test(word) || (/^\d/.test(word) && !loose);
      const inside = mustStart ? ` ${spelled(word)}` : within;
      this.whole = new RegExp(` ${spelled(word)} `, "u");
      this.start = new RegExp(` ${spelled(word)}${end}`, "u");
      this.inside = new RegExp(inside + end, "u");
      // With the rest of its last word: "max pool" takes up "max pooling".
      this.span = new RegExp(` ${spelled(word)}${end ? "" : "\\p{L}*"}(?= )`, "u");
      const others = related.map((other) => ` ${spelled(other)}${other.length < 6 ? " " : ""}`);
      this.any = new RegExp([this.start.source, this.inside.source, ...others].join("|"), "u");
    }

    fit(text) {
      if (!this.any.test(text)) return 0;
      return this.whole.test(text)
        ? WHOLE
        : this.start.test(text)
          ? START
          : this.inside.test(text)
            ? INSIDE
            : RELATED;
    }

    names(model) {
      if (this.models) return this.models.includes(model);
      return this.whole.test(model.text) || (this.word.length > 2 && this.start.test(model.text));
    }

    /** How well it fits a kernel, apart from where and by whom that was run. */
    points(kernel) {
      if (this.type) return kernel.types.includes(this.type) ? WHOLE : 0;
      if (this.models) return WHOLE * this.whole.test(kernel.text);
      if (this.value)
        return this.whole.test(kernel.labels) || this.whole.test(kernel.text)
          ? WHOLE
          : START * kernel.labels.includes(` ${spaced(this.name).trim()} `);
      // A kernel may be named for its level, which is still no name of a kernel.
      const inName = /^level\d+$/.test(this.word) ? 0 : this.fit(kernel.text);
      return inName ? IN_THE_NAME + inName : this.fit(kernel.labels);
    }
  }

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

  const bits = (mask) => (mask ? 1 + bits(mask & (mask - 1)) : 0);
  /** A set of terms is a number, with a bit for each. */
  const maskOf = (terms, holds) =>
    terms.reduce((all, term, at) => (holds(term, at) ? all | (1 << at) : all), 0);
  const better = (a, b) => b.score.map((value, at) => value - a.score[at]).find(Boolean) ?? 0;
  const kernelOf = (row) => /kernels\/([^./]+)\.html/.exec(row.querySelector("a")?.href ?? "")?.[1];
  const quoted = (terms) => terms.map((term) => `“${term.typed}”`).join(", ");

  siteBuild.SearchIndex = class {
    constructor(data) {
      this.hardware = data.hardware.map(
        ([id, name, architecture, family, vendor, generation, otherNames]) => {
          const text = spaced(`${name}, ${otherNames}, ${architecture}, ${vendor}`);
          return {
            id,
            name,
            architecture,
            family,
            vendor,
            generation,
            url: `hardware/${id}.html`,
            text,
          };
        },
      );
      this.familyPages = data.families.map(([name, url]) => ({ name, url, text: spaced(name) }));
      this.implementations = data.implementations.map(([name, url]) => ({
        name,
        url,
        text: spaced(name),
      }));
      this.settings = data.settings.map(([model, host, labels]) => ({
        model: this.hardware[model],
        host,
        text: spaced(labels),
      }));
      this.lineups = data.lineups.map(([setting, ...ran]) => ({
        setting,
        ...this.settings[setting],
        ran,
      }));
      this.kernels = data.kernels.map(
        ([id, name, suite, detail, operation, labels, types, lineups], row) => {
          const texts = { text: spaced(name), labels: spaced(`${suite}, ${detail}, ${labels}`) };
          return {
            row,
            id,
            name,
            suite,
            detail,
            operation,
            types,
            lineups,
            isChain: CHAIN.test(name),
            url: `kernels/${id}.html`,
            ...texts,
          };
        },
      );
      this.same = new Map(
        data.same
          .map((line) => line.split(" "))
          .flatMap((line) => line.map((word) => [word, line])),
      );
      this.types = Object.entries(data.types).map(([type, spellings]) => [
        type,
        new RegExp(`^(?:torch)?(?:${spellings})$`),
      ]);
      // What names hardware: a family, an architecture or a vendor.
      this.groups = new Map();
      for (const model of this.hardware) {
        for (const name of new Set(
          [
            model.family,
            model.architecture,
            model.generation,
            model.generation.split(" ")[0],
            model.vendor,
          ]
            .map(fold)
            .filter(Boolean),
        )) {
          this.groups.set(name, [...(this.groups.get(name) ?? []), model]);
        }
      }
      // Among equals the shortest name is the closest match, and then the most measured.
      this.closestFirst = [...this.kernels].sort(
        (a, b) => a.operation.length - b.operation.length || b.lineups.length - a.lineups.length,
      );
    }

    #inKernels(pattern) {
      return this.kernels.some(({ text, labels }) => pattern.test(text) || pattern.test(labels));
    }

    #inLineups(pattern) {
      return [this.hardware, this.settings, this.implementations].some((list) =>
        list.some(({ text }) => pattern.test(text)),
      );
    }

    /** How often each word occurs in names, alone or run together with the next. */
    #vocabulary() {
      const counts = new Map([...this.same.keys()].map((word) => [word, 0]));
      const suites = [...new Set(this.kernels.map(({ suite }) => suite))].map((suite) => ({
        text: spaced(suite),
      }));
      for (const { text } of [
        ...this.kernels,
        ...this.hardware,
        ...this.implementations,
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
    #spelledOut(word) {
      const found =
        word.length > 2 &&
        this.closestFirst.find(({ text }) => text.replace(/ (\S)\S*| /gu, "$1") === word);
      return found ? fold(found.name) : null;
    }

    #corrected(word) {
      if (word.length < 4 || /\d\d/.test(word)) return null;
      let [best, fewest, commonest] = [null, word.length < 8 ? 1 : 2, -1];
      this.vocabulary ??= this.#vocabulary();
      for (const [known, count] of this.vocabulary) {
        if (Math.abs(known.length - word.length) > fewest) continue;
        const needed = edits(word, known, fewest);
        if (needed < fewest || (needed === fewest && count > commonest))
          [best, fewest, commonest] = [known, needed, count];
      }
      return best;
    }

    /** "level 2", "rtx 4090", "max autotune" and "flash attention" are each one phrase, and "conv2d" is two. */
    #phrases(query) {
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
        const named = (count) => this.same.has(joined(count)) || this.groups.has(joined(count));
        const numbered = () =>
          /^\d+$/.test(typed[at + 1]) &&
          (joined(1) === "level" || this.#inKernels(new Term(joined(2)).whole));
        const isKernel = (word) =>
          this.kernels.some(({ operation }) => operation === (this.same.get(word)?.[0] ?? word));
        const ran = () =>
          !this.groups.has(joined(1)) &&
          !isKernel(fold(typed[at + 1])) &&
          this.#inLineups(new Term(joined(2)).whole);
        const count =
          [4, 3, 2].find(named) ??
          (joined(2) && /^\p{L}+$/u.test(joined(1)) && (numbered() || ran()) ? 2 : 1);
        phrases.push(typed.slice(at, at + count).join(" "));
        at += count;
      }
      const meant = phrases.filter((phrase) => !PASSED_OVER.has(fold(phrase)));
      return (meant.length ? meant : phrases).slice(0, MOST_TERMS);
    }

    #term(typed, notes, word = fold(typed)) {
      const [, name, value] = /^([^=]+)=(.+)$/.exec(typed) ?? [];
      const bare = fold(value ?? word);
      const type = Object.hasOwn(C_TYPES, bare)
        ? C_TYPES[bare]
        : this.types.find(([, spellings]) => spellings.test(bare))?.[0];
      if (type) return Object.assign(new Term(word), { typed, type });
      if (/^[\d,.]+$/.test(value))
        return Object.assign(new Term(word), { typed, name, value: value.replaceAll(",", "") });
      if (this.groups.has(word))
        return Object.assign(new Term(word), { typed, models: this.groups.get(word) });
      const line = this.same.get(word) ?? [word];
      const related = [
        ...line.filter((other) => other !== word),
        ...(Object.hasOwn(KINDS, line[0]) ? KINDS[line[0]].split(" ") : []),
      ];
      const known = [new Term(word, related), new Term(word, related, true)].find(
        ({ any }) => this.#inLineups(any) || this.#inKernels(any),
      );
      const meant =
        !known && word === fold(typed) && (this.#spelledOut(word) ?? this.#corrected(word));
      if (!meant || meant === word) return Object.assign(known ?? new Term(word), { typed });
      notes.push(`Showing “${meant}” for “${typed}”.`);
      return this.#term(typed, notes, meant);
    }

    /** The query's terms. A word such as "pcie" narrows the hardware before it. */
    terms(query, notes = []) {
      const terms = [];
      for (const term of this.#phrases(query).map((phrase) => this.#term(phrase, notes))) {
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

    /** For each line-up, the sets of terms that its host and one of its implementations match, as bits. */
    #lineupMasks(terms, allows) {
      const mask = (matches) => maskOf(terms, (term) => !term.type && !term.value && matches(term));
      const onSetting = this.settings.map(({ model, text }) =>
        mask((term) =>
          term.models
            ? term.models.includes(model)
            : term.start.test(model.text) || term.start.test(text),
        ),
      );
      const onImplementation = this.implementations.map(({ text }) =>
        mask((term) => !term.models && term.fit(text) > RELATED),
      );
      return this.lineups.map(({ setting, model, ran }) => {
        const allowed = ran.filter((number) => allows(model, this.implementations[number]));
        return [...new Set(allowed.map((number) => onSetting[setting] | onImplementation[number]))];
      });
    }

    /** The GPU that one term names: a model, or else its family. */
    #gpu(terms) {
      const [{ models } = {}, ...others] = terms.filter((term) => term.models);
      if (
        !models ||
        others.length ||
        !models[0].family ||
        models.some(({ family }) => family !== models[0].family)
      )
        return null;
      const isOne = models.length === 1 && this.groups.get(fold(models[0].family)).length > 1;
      return isOne ? models[0].id : models[0].family;
    }

    /** 2 if the terms take up its whole name, in any order; 1 if `words` name its operation; else 0. */
    #exactness(kernel, terms, words) {
      const joined = words.join("");
      const rest = terms.reduce((text, { span }) => text.replace(span, ""), kernel.text);
      return joined && /^(?: \d+)? $/.test(rest) && (rest === " " || kernel.text.startsWith(rest))
        ? 2
        : Number((this.same.get(joined)?.[0] ?? joined) === kernel.operation);
    }

    /** The most terms that hold together of a kernel, how well they do, and in which line-ups. */
    #match(kernel, terms, lineups, anywhere) {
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
        this.#exactness(kernel, terms, words),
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
    #bestMatches(terms, lineups) {
      const gpus = maskOf(terms, (term) => term.models);
      // Several GPUs mean the kernels that were measured on all of them.
      const everywhere = bits(gpus) > 1 && this.#lineupMasks(terms, () => true);
      const anywhere = (kernel) =>
        everywhere
          ? kernel.lineups.reduce((all, number) => all | (everywhere[number][0] & gpus), 0)
          : 0;
      const matches = this.closestFirst
        .filter((kernel) => kernel.lineups.some((number) => lineups[number].length))
        .map((kernel) => this.#match(kernel, terms, lineups, anywhere(kernel)))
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

    /** By each kernel's id, the line-ups in which it matched. Each has a `model` and a `host`. */
    #places(matches) {
      return new Map(
        matches.map(({ kernel, places }) => [
          kernel.id,
          places.map((number) => this.lineups[number]),
        ]),
      );
    }

    /**
     * The kernels that match the most of a query, best first, with notes on what was left out.
     * `allows(model, implementation)` must hold for some pair that ran the kernel together.
     * `isSet` if no word names a kernel, as in "hopper level 2". `isWhole` if every word matched.
     */
    find(query, allows = () => true) {
      const notes = [];
      const terms = this.terms(query, notes);
      const lineups = this.#lineupMasks(terms, allows);
      const nothing = {
        kernels: [],
        places: new Map(),
        terms,
        kept: [],
        notes,
        gpu: null,
        isSet: true,
      };
      if (!query.trim()) {
        const all = this.kernels.map((kernel) => ({
          kernel,
          places: kernel.lineups.filter((number) => lineups[number].length),
        }));
        const matches = all.filter(({ places }) => places.length);
        return {
          ...nothing,
          kernels: matches.map(({ kernel }) => kernel),
          places: this.#places(matches),
        };
      }
      const matches = terms.length ? this.#bestMatches(terms, lineups) : [];
      if (!matches.length) return nothing;
      const kept = terms.filter((_, at) => matches[0].mask & (1 << at));
      const dropped = terms.filter((term) => !kept.includes(term));
      const isSet = !matches[0].score[1];
      // Nearly every kernel would match what is left of a GPU and an implementation that never met.
      if (isSet && dropped.some((term) => term.models || this.#inLineups(term.any))) {
        notes.push(`No kernel has all of ${quoted(terms)}.`);
        return nothing;
      }
      if (dropped.length) notes.push(`No kernel matches every word. Left out: ${quoted(dropped)}.`);
      const kernels = matches.map(({ kernel }) => kernel);
      return {
        kernels,
        places: this.#places(matches),
        terms,
        kept,
        notes,
        gpu: this.#gpu(kept),
        isSet,
        isWhole: !dropped.length,
      };
    }

    /** What follows a kernel's address, to open it on the GPU and the shape that were asked for. */
    view(kernel, { gpu, kept = [] }) {
      const shape = kept.flatMap((term) =>
        term.value && !term.whole.test(kernel.text) ? [[term.name, term.value]] : [],
      );
      const type = shape.length && kept.find((term) => term.type)?.type;
      const query = String(
        new URLSearchParams([
          ...(gpu ? [["gpu", gpu]] : []),
          ...shape,
          ...(type ? [["type", type]] : []),
        ]),
      );
      return (query && `?${query}`) + (shape.length ? "#shape" : "");
    }

    /**
     * Those of a table's rows that `find` found, the best match first. A row is of the kernel that it
     * links to, on `host` if the table has one; or of its `data-hardware`; or else of its own text.
     */
    rows(found, rows, host) {
      const hasText = (row) => {
        row.spaced ??= spaced([...row.cells].map((cell) => cell.textContent).join(", "));
        return found.terms.every((term) => term.fit(row.spaced));
      };
      for (const row of rows) row.kernel ??= kernelOf(row) ?? "";
      const isIndexed = rows.some((row) => row.kernel || row.dataset.hardware);
      const byText = isIndexed && found.isWhole ? [] : rows.filter(hasText);
      if (!isIndexed || byText.length) return { rows: byText, notes: [] };
      const models = new Set([...found.places.values()].flat().map(({ model }) => model.id));
      const ranHere = (row) =>
        found.places.get(row.kernel)?.some((place) => !host || place.host === host);
      const matching = rows.filter((row) => ranHere(row) || models.has(row.dataset.hardware));
      const order = new Map(found.kernels.map(({ id }, at) => [id, at]));
      if (!found.isSet) matching.sort((a, b) => order.get(a.kernel) - order.get(b.kernel));
      return { rows: matching, notes: found.notes };
    }

    /** Fills a <select> with each model, and each family that has several or that is `wanted`. */
    offerHardware(select, wanted) {
      const families = new Set(this.familyPages.map(({ name }) => name));
      if (this.hardware.some(({ family }) => wanted && family === wanted)) families.add(wanted);
      for (const name of families) select.add(new Option(`Any ${name}`, name));
      for (const { id, name } of this.hardware) select.add(new Option(name, id));
    }
  };
}
