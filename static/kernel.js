// A kernel's page: chooses one panel of the summary, and puts the reader's GPU first.
// The choice lives in the address. Without this script, every panel is shown.
"use strict";

{
  const { address, element, gpu } = siteBuild;
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const hardware = document.querySelector("#choices [name=hardware]");
  const selects = all("#choices [data-chosen]");
  const chosen = selects.map((select) => select.dataset.chosen.split(" ").map(Number));
  const panels = all(".panel");
  const adjusted = document.getElementById("adjusted");
  const hosts = all("[data-hardware]");
  const elsewhere = element("p", { class: "footnote elsewhere" });
  const MOST_UNFOLDED_WORKLOADS = 6;
  const MOST_RANKINGS = 4;
  let current = 0;

  const hardwareIn = (panel) => all("[data-hardware]", panel).map((part) => part.dataset.hardware);

  /** The ids that the reader's GPU stands for, which may be a whole family. */
  const readersHardware = () => {
    const wanted = gpu.get()?.toLowerCase();
    const options = [...(hardware?.options ?? [])];
    const family = options.filter((option) => wanted && option.dataset.family?.toLowerCase() === wanted);
    return new Set([wanted, ...family.map((option) => option.value)]);
  };

  /** The panel that meets the first wish if any does, then the second, and so on. */
  const bestPanel = (wishes) => {
    let left = [...panels.keys()];
    for (const wish of wishes) if (left.some(wish)) left = left.filter(wish);
    return left[0];
  };
  const hasOption = (control, option) => (panel) => chosen[control][panel] === option;
  const hasHardware = (ids) => (panel) => hardwareIn(panels[panel]).some((id) => ids.has(id));
  const likeCurrent = () => selects.map((_, control) => hasOption(control, chosen[control][current]));

  const putFirst = (ids) => {
    for (const parent of new Set(hosts.map((part) => part.parentElement))) {
      const own = hosts.filter((part) => part.parentElement === parent);
      const mine = own.filter((part) => ids.has(part.dataset.hardware));
      const order = [...mine, ...own.filter((part) => !ids.has(part.dataset.hardware))];
      const now = all(":scope > [data-hardware]", parent);
      for (const part of own) part.classList.toggle("yours", ids.has(part.dataset.hardware));
      // What is unfolded on arrival should be the reader's, unless that is a long list.
      const unfolded = own.filter((part) => part.open);
      if (mine.length && unfolded.length === 1 && !mine.includes(unfolded[0]) && !location.hash) {
        unfolded[0].open = false;
        mine[0].open = all(".cohort", mine[0]).length <= MOST_UNFOLDED_WORKLOADS;
      }
      if (order.every((part, at) => part === now[at])) continue;
      const place = document.createComment("");
      now[0].before(place);
      place.replaceWith(...order);
    }
  };

  const filterRows = (panel) => {
    for (const part of all("[data-hardware]", panel)) {
      part.hidden = Boolean(hardware.value) && part.dataset.hardware !== hardware.value;
    }
    for (const group of all("tbody:not([data-hardware])", panel)) {
      group.hidden = !group.querySelector("[data-hardware]:not([hidden])");
    }
    const rows = all("tbody:not([hidden]) tr:not(.heading, [hidden])", panel);
    all("thead th", panel).forEach((heading, column) => {
      heading.hidden = rows.every((row) => !row.cells[column].querySelector("a"));
      // A narrow screen lists a row's cells, and so needs their names.
      const name = heading.firstElementChild?.textContent;
      for (const row of rows) {
        row.cells[column].hidden = heading.hidden;
        if (name) row.cells[column].firstElementChild?.setAttribute("data-name", name);
      }
    });
  };

  const sayWhatIsElsewhere = () => {
    const here = new Set(hardwareIn(panels[current]));
    const others = [...hardware.options].filter(({ value }) => value && !here.has(value));
    const links = others.slice(0, 12).map(({ value, text }) => element("a", { href: `?hardware=${value}` }, text));
    const mine = readersHardware();
    const absent = gpu.get() && !hosts.some((part) => mine.has(part.dataset.hardware));
    elsewhere.replaceChildren(absent ? "Your GPU has no results on this page. " : "");
    if (links.length) elsewhere.append("Other workloads or metrics were measured on ", ...links.flatMap((a) => [", ", a]).slice(1), ".");
  };

  const show = (panel) => {
    current = panel;
    if (!hardwareIn(panels[panel]).includes(hardware.value)) hardware.value = "";
    putFirst(hardware.value ? new Set([hardware.value]) : readersHardware());
    selects.forEach((select, control) => {
      select.selectedIndex = chosen[control][panel];
      select.parentElement.hidden = chosen[control][panel] < 0;
    });
    for (const part of all("[data-panels]")) {
      part.classList.toggle("off", !part.dataset.panels.split(" ").includes(String(panel)));
    }
    filterRows(panels[panel]);
    // Rankings and charts are of one GPU: the one whose rows come first.
    const first = panels[panel].querySelector("[data-hardware]:not([hidden])").dataset.hardware;
    for (const group of all(".one-host")) {
      const fitting = all(":scope > :not(.off)", group);
      const fallback = !hardware.value && !fitting.some((part) => part.dataset.hardware === first);
      const wanted = fallback ? fitting[0]?.dataset.hardware : first;
      for (const part of fitting) part.hidden = part.dataset.hardware !== wanted;
      // Beside a narrow matrix there is room for the rankings of the next hosts too.
      const beside = getComputedStyle(group.parentElement).display === "grid" && group.querySelector(".overall");
      if (beside && !hardware.value) for (const part of fitting.slice(0, MOST_RANKINGS)) part.hidden = false;
    }
    sayWhatIsElsewhere();
  };

  const choices = () => Object.fromEntries([hardware, ...selects].map(({ name, value }) => [name, value]));

  const readAddress = () => {
    const query = new URLSearchParams(location.search);
    const asked = [];
    hardware.value = "";
    for (const select of [hardware, ...selects].filter(({ name }) => query.get(name))) {
      const value = query.get(select.name);
      const option = [...select.options].findIndex((found) => found.value === value);
      const isShape = document.getElementById("shape") && (location.hash === "#shape" || /^[\d.,]+$/.test(value));
      if (option < 0 && isShape) continue;
      if (option < 0) siteBuild.notify(`This kernel has no results for ${select.name} “${value}”, so that choice was left out.`);
      else if (select === hardware) asked.push(hasHardware(new Set([(hardware.value = value)])));
      else asked.push(hasOption(selects.indexOf(select), option));
    }
    if (query.get("metric") && !selects.some(({ name }) => name === "metric")) {
      const shown = panels[0].querySelector("h2").textContent.toLowerCase();
      if (!shown.includes(query.get("metric").toLowerCase())) siteBuild.notify(`This kernel has no results for metric “${query.get("metric")}”.`);
    }
    current = 0;
    adjusted.textContent = "";
    const panel = bestPanel([...asked, hasHardware(readersHardware()), ...likeCurrent()]);
    if (!asked.every((wish) => wish(panel))) siteBuild.notify("Nothing was measured with all the choices in this link. This is the nearest.");
    show(panel);
  };

  const choose = ({ target }) => {
    const before = choices();
    const onHardware = hasHardware(hardware.value ? new Set([hardware.value]) : readersHardware());
    if (target === hardware) {
      show(hardware.value ? bestPanel([onHardware, ...likeCurrent()]) : current);
    } else {
      const wish = hasOption(selects.indexOf(target), target.selectedIndex);
      const [kept, unchanged] = [hardware.value ? [onHardware] : [], likeCurrent()];
      show(bestPanel([wish, ...kept, ...unchanged, onHardware]));
    }
    const moved = [hardware, ...selects].filter(({ name, value, parentElement }) => before[name] && before[name] !== value && !parentElement.hidden);
    const told = moved.map((select) => `${select.parentElement.firstChild.textContent.trim()} is now ${select.selectedOptions[0].text.trim()}`);
    adjusted.textContent = told.length ? `Nothing was measured with all the earlier choices, so ${told.join(", and ")}.` : "";
    address.set(choices(), { hash: "" });
  };

  if (hardware) {
    document.querySelector(".shades").after(elsewhere);
    document.getElementById("choices").addEventListener("change", choose);
    addEventListener("gpuchange", () => {
      show(hardware.value ? current : bestPanel([...likeCurrent(), hasHardware(readersHardware())]));
    });
    address.onBack(readAddress);
    readAddress();
  } else {
    putFirst(readersHardware());
  }

  /** A run that is linked to shows its details. */
  const openRun = () => document.getElementById(location.hash.slice(1).replace(/%3A/gi, ":"))?.closest(".timings tr")?.querySelector("details")?.setAttribute("open", "");
  addEventListener("hashchange", openRun);
  openRun();
  // A run's link is to the first page, which will always know where the run lies.
  const firstPage = /[^/]+(?=\.\d+\.html$)/.exec(location.pathname);
  for (const link of firstPage ? all(":is(.timings, .points) td:first-child > a") : []) link.href = `${firstPage[0]}.html${link.hash}`;
  // A link to what is already the target changes no hash, but its fold may have been closed since.
  addEventListener("click", ({ target }) => {
    if (target.closest(".matrix a")?.href === location.href) dispatchEvent(new Event("hashchange"));
  });
}
