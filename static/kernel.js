// A kernel's page: shows the opening, the row and the panel that the address asks for.
// The controls, the matrix and "Your shape" only change the address.
"use strict";

{
  const { address, element, gpu, shape } = siteBuild;
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const screen = document.getElementById("first-screen");
  const panel = document.getElementById("panel");
  const selects = all("#choices select");
  const remark = element("p", { class: "caveat caution remark", role: "status" });
  // These say where or how to look. Any other key of the address is about the workload.
  const PAGE_KEYS = ["hardware", "host", "metric", "rows", "setting", "table", "gpu", "q"];
  const CHART_KEYS = ["change", "sittings", "map"];

  const openings = all(".opening").map((node, number) => {
    const { choices, hardware, family, machine, cohort, setting } = node.dataset;
    const rows = all("[data-row]", node).map((row) => ({
      node: row,
      cohort: row.dataset.cohort,
      query: Object.fromEntries(new URLSearchParams(row.dataset.row)),
    }));
    const chosen = JSON.parse(choices);
    const isOneWorkload = !rows.length && !screen.matches(".dense");
    return {
      number,
      // Its panel bears out the sentence, and is shown until the address asks for another.
      cohort,
      hardware,
      choices: chosen,
      setting: Number(setting),
      places: [chosen.host, hardware, family, machine].map((name) => name.toLowerCase()),
      rows: isOneWorkload ? [{ cohort, query: {} }] : rows,
    };
  });
  const firstPanel = { [panel?.dataset.cohort]: panel?.innerHTML };
  let current = openings[0];
  let turn = 0;

  // Which opening and row the address means.

  const given = () => [...new URLSearchParams(location.search)].filter(([, value]) => value);
  const isOfWorkload = ([key]) => !PAGE_KEYS.includes(key) && !CHART_KEYS.includes(key);
  const isOn = (place) => (opening) =>
    Boolean(place) && opening.places.includes(place.toLowerCase());
  const has = (key, value) =>
    key === "host" || key === "hardware"
      ? isOn(value)
      : (opening) => opening.choices[key] === value || opening.rows.some((row) => key in row.query);
  const like = (other) =>
    selects.map(
      ({ name }) =>
        (own) =>
          own.choices[name] === other.choices[name],
    );
  const isChoice = (key) => key === "hardware" || openings.some(({ choices }) => key in choices);

  /** The one that meets the first wish if any does, then the second, and so on. */
  function bestOpening(wishes) {
    return wishes.reduce((left, wish) => (left.some(wish) ? left.filter(wish) : left), openings)[0];
  }

  function askedOpening() {
    const isWhere = ([key]) => key === "host" || key === "hardware";
    const asked = given().sort((a, b) => isWhere(b) - isWhere(a));
    const wishes = asked.map(([key, value]) => has(key, value));
    return bestOpening([...wishes, isOn(gpu.get()), rowIn, ...like(openings[0])]);
  }

  function rowIn({ rows, choices, cohort }) {
    // With no "Your shape" to answer for it, a key that means nothing here is passed over.
    const counts = ([key]) => shape || key in choices || rows.some(({ query }) => key in query);
    const asked = given().filter(isOfWorkload).filter(counts);
    const fits = ({ query }) =>
      asked.every(([key, value]) => (query[key] ?? choices[key]) === value);
    return usualOf(rows.filter(fits), cohort);
  }

  const usualOf = (rows, cohort) => rows.find((row) => row.cohort === cohort) ?? rows[0];

  function rowOfCohort(id) {
    const opening = openings.find(({ rows }) => rows.some(({ cohort }) => cohort === id));
    return opening && [opening, opening.rows.find(({ cohort }) => cohort === id)];
  }

  /** A link that has gone stale says so. "Your shape" speaks for itself. */
  function tellWhatIsUnmet() {
    if (shape && location.hash === "#shape") return;
    const isSize = (value) => shape && /^[\d.,]+$/.test(value);
    const isMoot = (key) => key === "host" && isOn(address.get("hardware"))(current);
    for (const [key, value] of given()) {
      if (!isChoice(key) || isSize(value) || isMoot(key) || has(key, value)(current)) continue;
      siteBuild.notify(
        openings.some(has(key, value))
          ? "Nothing was measured with all the choices in this link. This is the nearest."
          : `This kernel has no results for ${key} “${value}”, so that choice was left out.`,
      );
    }
  }

  // Showing them.

  function display(opening, row) {
    current = opening;
    for (const part of all("[data-shows]")) {
      part.classList.toggle("off", !part.dataset.shows.split(" ").includes(String(opening.number)));
    }
    for (const fold of all(".fold[data-host]")) {
      fold.classList.toggle("off", fold.dataset.host !== opening.choices.host);
    }
    for (const select of selects) {
      select.value = opening.choices[select.name];
      select.parentElement.hidden = !(select.name in opening.choices);
    }
    for (const marked of all("[aria-current]", screen)) marked.removeAttribute("aria-current");
    const machine = screen.querySelector(`[data-opening="${opening.number}"]`);
    for (const chosen of [row?.node, machine].filter(Boolean)) {
      chosen.setAttribute("aria-current", "true");
      keepInItsBox(chosen);
    }
  }

  /** Scrolls a long table, and never the page. */
  function keepInItsBox(row) {
    const box = row.closest(".scroll");
    const [inner, outer] = [row, box].map((node) => node.getBoundingClientRect());
    if (inner.top < outer.top || inner.bottom > outer.bottom) {
      box.scrollTop += inner.top - outer.top - outer.height / 2;
    }
  }

  async function builtPanel(id) {
    const { panels } = screen.dataset;
    const html = firstPanel[id] ?? (panels && id && (await siteBuild.data(panels))[id]);
    return html ? [...siteBuild.parsed(html).childNodes] : null;
  }

  /** The panel's content, and the opening and row that it belongs to. */
  async function answer(opening) {
    const row = rowIn(opening);
    const usual = row ?? usualOf(opening.rows, opening.cohort);
    if (!shape) return { opening, row: usual, nodes: await builtPanel(usual?.cohort) };
    const defaults = { ...opening.choices, ...usual?.query };
    // A dense sweep may have more choices than there was room for.
    const offers = (key, value) =>
      openings.some(
        ({ choices }) =>
          (choices[key] ?? "") === value || (opening.rows.length && key in opening.choices),
      );
    const told = await shape.ask({
      setting: opening.setting,
      fixed: opening.choices,
      isDense: screen.matches(".dense"),
      defaults,
      offers,
    });
    const isRow = row && (location.hash !== "#shape" || row.cohort === told.cohort);
    const cohort = isRow ? row.cohort : told.cohort;
    const [owner, own] = rowOfCohort(cohort) ?? [opening];
    const built = await builtPanel(cohort);
    return { opening: owner, row: own, nodes: built ? [...built, ...told.additions] : told.nodes };
  }

  async function show() {
    const mine = ++turn;
    const asked = askedOpening();
    display(asked, rowIn(asked));
    const { opening, row, nodes } = await answer(asked).catch((error) => ({
      opening: asked,
      nodes: [element("p", { class: "fail" }, error.message)],
    }));
    if (mine !== turn) return;
    display(opening, row);
    if (nodes) panel.replaceChildren(...nodes);
  }

  function showHistoryOfMachine() {
    const histories = all(".history > [data-host]");
    const own = histories.find(({ dataset }) => dataset.host === current.choices.host);
    if (!own || location.hash) return;
    for (const history of histories) history.open = history === own;
  }

  function arrive() {
    const shown = show();
    const isAbsent = gpu.get() && !openings.some(isOn(gpu.get()));
    remark.textContent = isAbsent ? "Your GPU has no results on this page." : "";
    tellWhatIsUnmet();
    showHistoryOfMachine();
    return shown;
  }

  // Changing the address.

  /** All that a link needs to lead to this opening, whatever its reader's GPU. */
  function queryOf(opening) {
    const query = Object.fromEntries(selects.map(({ name }) => [name, opening.choices[name]]));
    return { ...query, hardware: query.host && opening.hardware };
  }

  const without = (entries) => Object.fromEntries(entries.map(([key]) => [key, ""]));
  const noWorkload = () => without(given().filter(isOfWorkload));

  function go(values, { typed = false, hash = "" } = {}) {
    address.set(values, { typed, hash });
    remark.textContent = "";
    show();
    showHistoryOfMachine();
  }

  /** Changes the address with no step for Back to undo. */
  function rewrite(values) {
    const url = new URL(location.pathname + location.search, location.href);
    for (const [key, value] of Object.entries(values)) {
      if (value) url.searchParams.set(key, value);
      else url.searchParams.delete(key);
    }
    history.replaceState(history.state, "", url);
    address.shown = location.search;
  }

  /** The size on show stays, if the other opening has it or it was typed. */
  function goToOpening(opening) {
    const sizes = given().filter(([key]) => isOfWorkload([key]) && !(key in current.choices));
    const hasThem = ({ query }) => sizes.every(([key, value]) => query[key] === value);
    const isShape = location.hash === "#shape" || !opening.rows.length;
    const wasTyped = isShape && opening.choices.rows === current.choices.rows;
    const kept = wasTyped || opening.rows.some(hasThem) ? sizes : [];
    const ofTheOld = ([key]) => !(key in opening.choices);
    const values = { ...noWorkload(), ...Object.fromEntries(kept.filter(ofTheOld)) };
    go({ ...values, ...queryOf(opening) }, { hash: wasTyped ? "shape" : "" });
  }

  function choose({ target }) {
    const before = current.choices;
    const wish = (opening) => opening.choices[target.name] === target.value;
    goToOpening(bestOpening([wish, ...like(current)]));
    const moved = selects.filter(
      ({ name, value }) => name !== target.name && value && before[name] && before[name] !== value,
    );
    const told = moved.map(
      (select) =>
        `${select.previousElementSibling.textContent} is now ${select.selectedOptions[0].text}`,
    );
    if (told.length) {
      remark.textContent = `Nothing was measured with all the earlier choices, so ${told.join(", and ")}.`;
    }
  }

  function chooseRow(event) {
    const node = event.target.closest("[data-row], [data-opening]");
    if (!node || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const row = current.rows.find((own) => own.node === node);
    if (row) go({ ...noWorkload(), ...queryOf(current), ...row.query });
    else goToOpening(openings[node.dataset.opening]);
  }

  /** Other pages link to a comparison by its id. If it has a row, that is what they mean. */
  function followAnchor() {
    const [opening, row] = rowOfCohort(location.hash.slice(1)) ?? [];
    if (row) rewrite({ ...noWorkload(), ...queryOf(opening), ...row.query });
    return Boolean(row);
  }

  if (screen) {
    screen.before(remark);
    screen.addEventListener("click", chooseRow);
    document.getElementById("choices")?.addEventListener("change", choose);
    shape?.start({
      go: (values, typed) =>
        go({ ...queryOf(current), row: "", ...values }, { typed, hash: "shape" }),
      tell: (...nodes) => {
        turn++;
        display(current);
        panel.replaceChildren(...nodes);
      },
    });
    addEventListener("gpuchange", () => {
      rewrite({ host: "", hardware: "", table: "" });
      arrive();
    });
    addEventListener("popstate", () => followAnchor() && arrive());
    address.onBack(arrive);
    followAnchor();
    arrive();
  }

  /** A run that is linked to shows its details. */
  function openRun() {
    const target = document.getElementById(location.hash.slice(1).replace(/%3A/gi, ":"));
    target?.closest(".timings tr")?.querySelector("details")?.setAttribute("open", "");
  }
  addEventListener("hashchange", openRun);
  openRun();

  // A run's link is to the first page, which will always know where the run lies.
  const firstPage = /[^/]+(?=\.\d+\.html$)/.exec(location.pathname);
  for (const link of firstPage ? all(":is(.timings, .points) td:first-child > a") : []) {
    link.href = `${firstPage[0]}.html${link.hash}`;
  }

  // A link to what is already the target changes no hash, but its fold may have been closed since.
  addEventListener("click", ({ target }) => {
    if (target.closest("#panel a")?.href === location.href) dispatchEvent(new Event("hashchange"));
  });
}
