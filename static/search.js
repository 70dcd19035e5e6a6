// Search: substrings of identifiers, ignoring case and separators, best match first.
"use strict";

{
  const { element, fold, settings } = siteBuild;
  const MOST_RESULTS = 9;
  let index;

  siteBuild.receiveIndex = (data) => {
    const hardware = data.hardware.map(([id, name, architecture]) => ({
      id,
      name,
      detail: `hardware${architecture && ` · ${architecture}`}`,
      url: `hardware/${id}.html`,
      text: `${fold(name)} ${fold(architecture)}`,
    }));
    const implementations = data.implementations.map(([name, url]) => ({
      name,
      url,
      detail: "implementation",
      text: fold(name),
    }));
    const kernels = data.kernels.map(([id, name, suite, detail, key, on, by, shapes], row) => ({
      row,
      name,
      suite,
      detail,
      url: `kernels/${id}.html`,
      hardware: on,
      implementations: by,
      text: fold(name),
      also: [key, suite, ...shapes.split(" ")].map(fold).join(" "),
    }));
    const shortestFirst = [...kernels].sort((a, b) => a.text.length - b.text.length);
    // Making the first formatter takes longer than a query does.
    const counts = new Intl.NumberFormat("en");
    index = { hardware, implementations, kernels, shortestFirst, counts };
  };

  siteBuild.index = async () => {
    await siteBuild.load(settings.search);
    return index;
  };

  /** How well one word fits a kernel; 0 if it does not. */
  const fit = (kernel, { word, hardware, implementations }) => {
    const at = kernel.text.indexOf(word);
    if (at >= 0) return at === 0 || at + word.length === kernel.text.length ? 6 : 5;
    if (kernel.also.includes(word)) return 3;
    if (kernel.hardware.some((number) => hardware[number])) return 2;
    return kernel.implementations.some((number) => implementations[number]) ? 1 : 0;
  };

  /** The kernels that match every word, best first. The index must have loaded. */
  siteBuild.findKernels = (query) => {
    const words = siteBuild.words(query);
    if (!words.length) return query.trim() ? [] : index.kernels;
    const terms = words.map((word) => ({
      word,
      hardware: index.hardware.map((model) => model.text.includes(word)),
      implementations: index.implementations.map((found) => found.text.includes(word)),
    }));
    const whole = words.join("");
    // Among equals, the shortest name is the closest match.
    const byScore = [];
    for (const kernel of index.shortestFirst) {
      let score = kernel.text === whole ? 100 : 0;
      for (const term of terms) {
        const points = fit(kernel, term);
        score = points && score + points;
        if (!points) break;
      }
      if (score) (byScore[score] ??= []).push(kernel);
    }
    return [].concat(...byScore.filter(Boolean).reverse());
  };

  const suggestions = (query) => {
    const words = siteBuild.words(query);
    const matches = (page) => page.url && words.length && words.every((w) => page.text.includes(w));
    const pages = [...index.hardware, ...index.implementations].filter(matches).slice(0, 3);
    const kernels = siteBuild.findKernels(query);
    const shown = kernels.slice(0, MOST_RESULTS - pages.length).map((kernel) => {
      const models = kernel.hardware.map((number) => index.hardware[number].name).join(", ");
      const named = words.some((word) => kernel.text.includes(word));
      // A kernel that was found by an implementation's name says which.
      const implementations = named ? [] : kernel.implementations.map((number) => index.implementations[number]);
      const through = implementations.find(({ text }) => words.some((word) => text.includes(word)));
      const detail = [through?.name, kernel.suite, kernel.detail, models].filter(Boolean).join(" · ");
      return { ...kernel, detail, named };
    });
    const all = {
      name: kernels.length ? `All ${index.counts.format(kernels.length)} matching kernels` : "No kernel matches",
      detail: "",
      url: `kernels/index.html?q=${encodeURIComponent(query)}`,
    };
    return [...shown.filter((k) => k.named), ...pages, ...shown.filter((k) => !k.named), all];
  };

  const input = document.getElementById("search");
  const list = document.getElementById("search-results");
  const status = input.form.querySelector("[role=status]");
  let selected = 0;

  const show = (open) => {
    list.hidden = !open;
    input.setAttribute("aria-expanded", open);
    if (!open) input.removeAttribute("aria-activedescendant");
  };

  const select = (number) => {
    const options = [...list.children];
    selected = (number + options.length) % options.length;
    options.forEach((option, at) => option.setAttribute("aria-selected", at === selected));
    input.setAttribute("aria-activedescendant", options[selected].id);
  };

  const update = async () => {
    await siteBuild.index();
    if (!input.value.trim() || document.activeElement !== input) return show(false);
    const found = suggestions(input.value);
    const options = found.map(({ name, detail, url }, number) => {
      const attributes = { id: `result-${number}`, role: "option", tabindex: -1, href: settings.root + url };
      return element("a", attributes, element("span", {}, name), element("small", {}, detail));
    });
    list.replaceChildren(...options);
    status.textContent = found.at(-1).name;
    show(true);
    select(0);
  };

  input.addEventListener("focus", update);
  input.addEventListener("input", update);
  input.addEventListener("blur", () => show(false));
  // Keeps the focus in the box, so that the list is still there when the click lands.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("keydown", (event) => {
    if (event.key === "Escape") input.blur();
    if (list.hidden || event.isComposing) return;
    if (event.key === "ArrowDown") select(selected + 1);
    else if (event.key === "ArrowUp") select(selected - 1);
    else if (event.key === "Enter") list.children[selected].click();
    else return;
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
