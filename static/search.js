// The search box. matching/ decides what a query means.
"use strict";

{
  const { element, settings } = siteBuild;
  const MOST_RESULTS = 9;
  const MOST_PAGES = 3;
  const input = document.getElementById("search");
  const list = document.getElementById("search-results");
  const status = input.form.querySelector("[role=status]");
  let selected = 0;

  const pagesFor = (index, terms) => {
    const isNamed = (term, page) =>
      term.models
        ? term.models.some(
            (model) =>
              model === page ||
              (model.family === page.name && term.models.length > 1 && term.whole.test(page.text)),
          )
        : term.fit(page.text) > 1;
    const matches = (page) =>
      page.url && terms.length && terms.every((term) => isNamed(term, page));
    return [
      ...index.familyPages
        .filter(matches)
        .map((page) => ({ ...page, detail: "hardware · every variant" })),
      ...index.hardware.filter(matches).map((page) => ({
        ...page,
        detail: ["hardware", page.architecture].filter(Boolean).join(" · "),
      })),
      ...index.implementations
        .filter(matches)
        .sort((a, b) => a.name.length - b.name.length)
        .map((page) => ({ ...page, detail: "implementation" })),
    ].slice(0, MOST_PAGES);
  };

  /** "torch compile l40s" asks for an implementation's results on some hardware. */
  const resultsOn = (index, found) => {
    const words = found.kept.filter((term) => !term.models);
    if (!found.gpu || !found.isSet || !words.length) return [];
    const gpu = found.kept.find((term) => term.models);
    const where = gpu.models.length > 1 ? found.gpu : gpu.models[0].name;
    const ran = new Set([...found.places.values()].flat().flatMap((place) => place.ran));
    return index.implementations
      .filter(
        ({ url, text }, number) =>
          url && ran.has(number) && words.every((term) => term.fit(text) > 1),
      )
      .sort((a, b) => a.name.length - b.name.length)
      .slice(0, MOST_PAGES)
      .map(({ name, url }) => ({
        name: `${name} on ${where}`,
        detail: "its wins and losses there",
        url: `${url}?${new URLSearchParams({ q: gpu.typed })}`,
      }));
  };

  /** Unless the query names a GPU, what ran on the reader's comes first. */
  const yoursFirst = (found) => {
    const yours = siteBuild.gpu.get();
    if (!yours || found.kept.some((term) => term.models)) return found.kernels;
    const ranThere = ({ id }) =>
      found.places.get(id).some(({ model }) => [model.id, model.family].includes(yours));
    return [...found.kernels].sort((a, b) => ranThere(b) - ranThere(a));
  };

  const suggestion = (index, kernel, found) => {
    const lineups = kernel.lineups.map((number) => index.lineups[number]);
    const words = found.kept.filter((term) => !term.models);
    // A kernel that was found by an implementation's name says which.
    const ran = words.some((term) => term.fit(kernel.text))
      ? []
      : lineups.flatMap((lineup) => lineup.ran);
    const through = ran
      .map((number) => index.implementations[number])
      .find(({ text }) => words.some((term) => term.fit(text) > 1));
    const models = lineups
      .map(({ model }) => model)
      .filter((model) => !found.gpu || [model.id, model.family].includes(found.gpu));
    const hardware = [...new Set(models.map(({ name }) => name))].join(", ");
    const detail = [through?.name, kernel.suite, kernel.detail, hardware]
      .filter(Boolean)
      .join(" · ");
    return { name: kernel.name, detail, url: kernel.url + index.view(kernel, found) };
  };

  const suggestions = (index, found, query) => {
    const pages = [...resultsOn(index, found), ...pagesFor(index, found.terms)];
    const kernels = yoursFirst(found)
      .slice(0, MOST_RESULTS - pages.length)
      .map((kernel) => suggestion(index, kernel, found));
    const all = {
      name:
        ["No kernel matches", "In the list of kernels"][found.kernels.length] ??
        `All ${siteBuild.count(found.kernels.length)} matching kernels`,
      detail: "",
      url: `kernels/index.html?q=${encodeURIComponent(query)}`,
    };
    if (!found.isSet || found.kernels.length === 1)
      return found.isSet ? [...pages, ...kernels, all] : [...kernels, ...pages, all];
    // A set opens its list, unless it is one GPU or one implementation, which has a page.
    const hasPage =
      found.gpu ||
      !found.terms.some(
        (term) =>
          term.models ||
          found.kernels.some(({ suite }) => siteBuild.fold(suite).startsWith(term.word)),
      );
    return hasPage ? [...pages, all, ...kernels] : [all, ...pages, ...kernels];
  };

  const show = (open) => {
    list.hidden = !open;
    input.setAttribute("aria-expanded", open);
    if (!open) input.removeAttribute("aria-activedescendant");
  };

  const select = (number) => {
    const options = [...list.children];
    selected = (number + options.length) % options.length;
    for (const [at, option] of options.entries())
      option.setAttribute("aria-selected", at === selected);
    input.setAttribute("aria-activedescendant", options[selected].id);
  };

  const update = async () => {
    const index = await siteBuild.index().catch(() => null);
    if (!input.value.trim() || document.activeElement !== input) return show(false);
    const found = index?.find(input.value);
    const unavailable = {
      name: "Search could not be loaded",
      detail: "Reload the page, or browse the list of kernels.",
      url: "kernels/index.html",
    };
    const offered = found ? suggestions(index, found, input.value) : [unavailable];
    const options = offered.map(({ name, detail, url }, number) => {
      const attributes = {
        id: `result-${number}`,
        role: "option",
        tabindex: -1,
        href: settings.root + url,
      };
      return element("a", attributes, element("span", {}, name), element("small", {}, detail));
    });
    list.replaceChildren(...options);
    // Enter opens a kernel before the note can be read, so its page repeats it.
    list.onclick = () => siteBuild.remember("note", list.dataset.note);
    list.dataset.note = found?.notes.join(" ") ?? "";
    status.textContent =
      `${list.dataset.note} Matching kernels: ${found?.kernels.length ?? 0}.`.trim();
    show(true);
    select(0);
  };

  const note = siteBuild.remembered("note");
  if (note) siteBuild.remember("note", "");
  if (note && !document.getElementById("filter")) siteBuild.notify(note);
  input.addEventListener("focus", update);
  input.addEventListener("input", update);
  input.addEventListener("blur", () => show(false));
  // Keeps the focus in the box, so that the list is still there when the click lands.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  input.form.addEventListener("submit", async (event) => {
    event.preventDefault();
    // Enter may come before the index has.
    if (list.hidden) await update();
    list.children[list.hidden ? -1 : selected]?.click();
  });
  input.addEventListener("keydown", (event) => {
    if (event.key === "Escape") input.blur();
    if (list.hidden || event.isComposing || !["ArrowDown", "ArrowUp"].includes(event.key)) return;
    select(selected + (event.key === "ArrowDown" ? 1 : -1));
    event.preventDefault();
  });
  addEventListener("keydown", (event) => {
    const typing = event.target.closest?.("input, select, textarea");
    if (event.key !== "/" || typing || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    input.focus();
    input.select();
  });
}
