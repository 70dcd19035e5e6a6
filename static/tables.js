// A page's filter, facets and order. They live in the address, and cover all its tables and pages.
"use strict";

{
  const { address, element, Listing } = siteBuild;
  const filter = document.getElementById("filter");
  const facets = [...document.querySelectorAll("#facets select")];
  const blocks = document.getElementById("blocks");
  const noMatch = element("p", { id: "no-match", role: "status" });
  const asked = address.get;
  const notes = new Set();
  const isFiltered = () => Boolean(filter && asked("q")) || facets.some(({ name }) => asked(name));

  /** On the page of some hardware or of an implementation, only what it ran counts. */
  const scope = document.querySelector("[data-models], [data-implementation]")?.dataset ?? {};
  const inScope = (model, { name }) =>
    (scope.models?.split(" ").includes(model.id) ?? true) &&
    name === (scope.implementation ?? name);

  let latest = {};
  /** What the filter's words find. Every table of the page asks. */
  const find = async () => {
    const index = await siteBuild.index();
    if (latest.query !== asked("q"))
      latest = { query: asked("q"), found: index.find(asked("q"), inScope) };
    return latest.found;
  };

  const byQuery = async (rows, listing) => {
    if (!asked("q")) return rows;
    const host = listing.root.closest("[data-host]")?.dataset.host;
    const matching = (await siteBuild.index()).rows(await find(), rows, host);
    for (const note of matching.notes) notes.add(note);
    return matching.rows;
  };

  const listings = () =>
    [...document.querySelectorAll(".listing")].map((root) => root.listing ?? new Listing(root));
  const report = (error) => siteBuild.notify(error.message);

  /** While a filter is on, the page also holds what lies on its other pages. */
  let borrowed = [];
  const borrowOtherPages = async () => {
    if (!blocks?.dataset.pages) return;
    const pages = isFiltered() ? await siteBuild.data(blocks.dataset.pages) : [];
    if (!isFiltered()) {
      for (const node of borrowed.splice(0)) node.remove();
    } else if (!borrowed.length) {
      const own = Number(blocks.dataset.page);
      const [before, after] = [pages.slice(0, own - 1), pages.slice(own)].map((some) =>
        siteBuild.parsed(some.join("")),
      );
      borrowed = [...before.children, ...after.children];
      blocks.prepend(before);
      blocks.append(after);
    }
  };

  const hasMatches = (node) =>
    [node, ...node.querySelectorAll(".listing")].some((part) => part.listing?.rows.length);

  /** A filter opens the sections that hold a match, and hides the rest. */
  const showSections = () => {
    const filtered = isFiltered();
    for (const section of document.querySelectorAll("#blocks .section, #blocks > .listing")) {
      section.hidden = filtered && !hasMatches(section);
      const mustOpen = filtered && !section.hidden;
      if (section.matches("details") && (mustOpen ? !section.open : section.openedByFilter)) {
        section.open = mustOpen;
        section.openedByFilter = mustOpen;
      }
    }
    noMatch.textContent = [
      ...notes,
      filtered && blocks && !hasMatches(blocks) ? "Nothing here matches." : "",
    ]
      .join(" ")
      .trim();
    document.body.classList.toggle("filtering", filtered);
  };

  const updateAll = async (counts = {}) => {
    await borrowOtherPages();
    notes.clear();
    await Promise.all(listings().map((listing) => listing.update(counts[listing.root.id] ?? null)));
    showSections();
  };

  const change = (name, value) => {
    address.set({ [name]: value }, { typed: name === "q" });
    const counts = name === "sort" ? shownCounts() : {};
    updateAll(counts).catch(report);
  };

  const sortBy = (header) => {
    const name = header.dataset.sort;
    const [first, second] = header.classList.contains("number")
      ? [`-${name}`, name]
      : [name, `-${name}`];
    change("sort", asked("sort") === first ? second : first);
  };

  const shownCounts = () =>
    Object.fromEntries(listings().map(({ root, count }) => [root.id, count]));
  const folds = () => [...document.querySelectorAll("#blocks details")];
  const scrollers = () => [...document.querySelectorAll(".listing > .scroll")];

  /** So that Back returns to the same rows, at the same height. */
  const keepPlace = () => {
    const place = { counts: shownCounts(), open: folds().map((fold) => fold.open), top: scrollY };
    place.inside = scrollers().map((box) => box.scrollTop);
    history.replaceState({ ...history.state, place }, "");
  };

  const restore = (place) => {
    for (const [at, fold] of folds().entries()) fold.open = place.open[at] ?? fold.open;
    for (const [at, box] of scrollers().entries()) box.scrollTop = place.inside[at] ?? 0;
    scrollTo(0, place.top);
  };

  const dropStale = (name, what) => {
    siteBuild.notify(
      `This link asks for ${what} “${asked(name)}”, which this page does not have. It was ignored.`,
    );
    const url = new URL(location.href);
    url.searchParams.delete(name);
    history.replaceState(history.state, "", url);
  };

  const startFacets = () => {
    for (const select of facets) {
      select.value = asked(select.name);
      if (select.selectedIndex < 0)
        dropStale(select.name, `the ${select.getAttribute("aria-label").toLowerCase()}`);
      select.value = asked(select.name);
      select.onchange = () => change(select.name, select.value);
    }
  };

  const start = async () => {
    if (!listings().length) return;
    const place = history.state?.place;
    await tables.prepare();
    startFacets();
    const columns = listings().flatMap(({ headers }) => headers.map((th) => th.dataset.sort));
    if (asked("sort") && !columns.includes(asked("sort").replace(/^-/, "")))
      dropStale("sort", "an order by");
    if (place || location.search) await updateAll(place?.counts);
    if (place) restore(place);
    address.onBack(() => {
      for (const select of facets) select.value = asked(select.name);
      if (filter) filter.value = asked("q");
      updateAll().catch(report);
    });
  };

  /** A page's own script may replace `prepare`, and `narrow`, which gets null while no filter is on. */
  const tables = {
    prepare() {},
    narrow: (rows, listing) => rows && byQuery(rows, listing),
    asked,
    byQuery,
    find,
    inScope,
    notes,
    isFiltered,
    sortBy,
    showMore: (listing, count) => listing.update(count).then(keepPlace, report),
  };
  siteBuild.tables = tables;

  if (filter) {
    filter.value = asked("q");
    filter.oninput = () => change("q", filter.value.trim());
    filter.parentElement.after(noMatch);
  }
  addEventListener("DOMContentLoaded", () => start().catch(report));
  addEventListener(
    "click",
    ({ target }) => {
      if (target.closest?.("a[href]") && document.querySelector(".listing")) keepPlace();
    },
    true,
  );
  // A reload, or Back from a place reached by scrolling on, must not jump to an older one.
  let pending;
  addEventListener("scroll", () => {
    clearTimeout(pending);
    if (history.state?.place) pending = setTimeout(keepPlace, 400);
  });
}
