// The one matcher, for search and for every filter. The build joins the scripts of this folder into
// matching.js, which is loaded with the search index when either is first needed.
"use strict";

{
  const { fold, matching } = siteBuild;
  const { spaced, termsOf, inLineups, lineupMasks, bestMatches } = matching;
  // "Conv3d Mish Tanh" fuses several operations, and "conv standard 3D" is one.
  const CHAIN = /^\p{Lu}\S*\p{Ll}\S*(?: \p{Lu}\S*){2,}$/u;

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

    terms(query, notes = []) {
      return termsOf(this, query, notes);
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
      const lineups = lineupMasks(this, terms, allows);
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
      const matches = terms.length ? bestMatches(this, terms, lineups) : [];
      if (!matches.length) return nothing;
      const kept = terms.filter((_, at) => matches[0].mask & (1 << at));
      const dropped = terms.filter((term) => !kept.includes(term));
      const isSet = !matches[0].score[1];
      // Nearly every kernel would match what is left of a GPU and an implementation that never met.
      if (isSet && dropped.some((term) => term.models || inLineups(this, term.any))) {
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
