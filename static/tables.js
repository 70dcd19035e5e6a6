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

  /** On a hardware page, only what ran on that hardware counts. */
  const byQuery = async (rows, allows = (model) => [undefined, model.id].includes(document.querySelector("[data-model]")?.dataset.model)) => {
    if (!asked("q")) return rows;
    const found = (await siteBuild.index()).rows(asked("q"), rows, allows);
    found.notes.forEach((note) => notes.add(note));
    return found.rows;
  };

  const listings = () => [...document.querySelectorAll(".listing")].map((root) => root.listing ?? new Listing(root));
  const report = (error) => siteBuild.notify(error.message);

  /** While a filter is on, the page also holds what lies on its other pages. */
  let borrowed = [];
  const borrowOtherPages = async () => {
    if (!blocks?.dataset.pages) return;
    const pages = isFiltered() ? await siteBuild.data(blocks.dataset.pages) : [];
    if (!isFiltered()) borrowed.splice(0).forEach((node) => node.remove());
    else if (!borrowed.length) {
      const own = Number(blocks.dataset.page);
      const [before, after] = [pages.slice(0, own - 1), pages.slice(own)].map((some) => siteBuild.parsed(some.join("")));
      borrowed = [...before.children, ...after.children];
      blocks.prepend(before);
      blocks.append(after);
    }
  };

  /** A filter opens the sections that hold a match, and hides the rest with their headings. */
  const showSections = () => {
    const filtered = isFiltered();
    const matches = (node) => [node, ...node.querySelectorAll(".listing")].some((own) => own.listing?.rows.length);
    for (const section of document.querySelectorAll("#blocks .section, #blocks > .listing")) {
      section.hidden = filtered && !matches(section);
      if (!section.matches("details")) continue;
      if (filtered && !section.hidden && !section.open) section.open = section.openedByFilter = true;
      else if (!filtered && section.openedByFilter) section.open = section.openedByFilter = false;
    }
    for (const heading of document.querySelectorAll("#blocks .host[id]")) {
      let next = heading.nextElementSibling;
      while (next?.hidden && next.matches(".result-set")) next = next.nextElementSibling;
      heading.hidden = filtered && !next?.matches(".result-set");
    }
    noMatch.textContent = [...notes, filtered && blocks && !matches(blocks) ? "Nothing here matches." : ""].join(" ").trim();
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
    const [first, second] = header.classList.contains("number") ? [`-${name}`, name] : [name, `-${name}`];
    change("sort", asked("sort") === first ? second : first);
  };

  const shownCounts = () => Object.fromEntries(listings().map(({ root, count }) => [root.id, count]));
  const folds = () => [...document.querySelectorAll("#blocks details")];

  /** So that Back returns to the same rows, at the same height. */
  const keepPlace = () => {
    const place = { counts: shownCounts(), open: folds().map((fold) => fold.open), top: scrollY };
    place.inside = [...document.querySelectorAll(".listing > .scroll")].map((box) => box.scrollTop);
    history.replaceState({ ...history.state, place }, "");
  };

  const restore = (place) => {
    folds().forEach((fold, at) => (fold.open = place.open[at] ?? fold.open));
    document.querySelectorAll(".listing > .scroll").forEach((box, at) => (box.scrollTop = place.inside[at] ?? 0));
    scrollTo(0, place.top);
  };

  const dropStale = (name, what) => {
    siteBuild.notify(`This link asks for ${what} “${asked(name)}”, which this page does not have. It was ignored.`);
    const url = new URL(location.href);
    url.searchParams.delete(name);
    history.replaceState(history.state, "", url);
  };

  const start = async () => {
    if (!listings().length) return;
    const place = history.state?.place;
    await tables.prepare();
    for (const select of facets) {
      select.value = asked(select.name);
      if (select.selectedIndex < 0) dropStale(select.name, `the ${select.getAttribute("aria-label").toLowerCase()}`);
      select.value = asked(select.name);
      select.onchange = () => change(select.name, select.value);
    }
    const columns = listings().flatMap(({ headers }) => headers.map((th) => th.dataset.sort));
    if (asked("sort") && !columns.includes(asked("sort").replace(/^-/, ""))) dropStale("sort", "an order by");
    if (place || location.search) await updateAll(place?.counts);
    if (place) restore(place);
    address.onBack(() => {
      for (const select of facets) select.value = asked(select.name);
      if (filter) filter.value = asked("q");
      updateAll().catch(report);
    });
  };

  /** A page's own script may replace `prepare`, and `narrow`, which gets null while no filter is on. */
  const tables = (siteBuild.tables = {
    prepare() {},
    narrow: (rows) => rows && byQuery(rows),
    asked,
    byQuery,
    notes,
    isFiltered,
    sortBy,
    showMore: (listing, count) => listing.update(count).then(keepPlace, report),
  });

  if (filter) {
    filter.value = asked("q");
    filter.oninput = () => change("q", filter.value.trim());
    filter.parentElement.after(noMatch);
  }
  addEventListener("DOMContentLoaded", () => start().catch(report));
  addEventListener("click", ({ target }) => {
    if (target.closest?.("a[href]") && document.querySelector(".listing")) keepPlace();
    const order = target.closest?.("[data-sort-by]")?.dataset.sortBy;
    if (order) change("sort", order);
  }, true);
  // A reload, or Back from a place reached by scrolling on, must not jump to an older one.
  let pending;
  addEventListener("scroll", () => {
    clearTimeout(pending);
    if (history.state?.place) pending = setTimeout(keepPlace, 400);
  });
}
