// One shape on every machine: the best of each, in order of name. Machines are never ranked.
"use strict";

{
  const { element, shape, words } = siteBuild;
  // Of the other machines' shards. More are fetched only for a reader who types, or asks.
  const MOST_BYTES_UNASKED = 1e6;
  const box = document.getElementById("on-each-machine");
  let isWanted = false;
  let turn = 0;

  const measureOf = ({ metric, role }) => JSON.stringify([metric, role]);
  const machineOf = ({ hardware, host }) => JSON.stringify([hardware, host]);
  const shortened = (name) => name.replace(/^NVIDIA /, "");
  const byName = (a, b) =>
    shortened(a.label).localeCompare(shortened(b.label), "en", { numeric: true });
  const nextTask = () => new Promise((resolve) => setTimeout(resolve));

  /** The samples of that setting's sweep with the same parameters, or else the `reason` for none. */
  function sweepLike(table, number, like) {
    let samples = table.bySetting.get(number);
    for (const [at, name] of table.parameters.entries()) {
      if (table.labels.includes(name)) continue;
      const isSize = table.sizes.includes(name);
      const choiceIn = (row) => (isSize ? row[at] !== null : String(row[at] ?? ""));
      samples = samples.filter((row) => choiceIn(row) === choiceIn(like));
      if (samples.length) continue;
      if (like[at] === null) return { reason: `not measured without ${name}` };
      return { reason: `not measured with ${isSize ? name : `${name}=${like[at]}`}` };
    }
    return { samples };
  }

  /** Each current setting with the same metric, and each machine that has none. */
  function placesOf({ table, setting, sweep }) {
    const ours = table.settings[setting];
    const current = [...table.bySetting.keys()]
      .map((number) => ({ number, ...table.settings[number] }))
      .filter(({ number, outdated }) => number === setting || !outdated);
    const placesOn = (settings) => {
      const alike = settings.filter((own) => measureOf(own) === measureOf(ours));
      if (alike.length)
        return alike.map((own) => ({ ...own, ...sweepLike(table, own.number, sweep.rows[0]) }));
      return { ...settings[0], reason: `it has no ${ours.metric.statistic} ${ours.metric.name}` };
    };
    const machines = [...shape.groupBy(current, machineOf).values()];
    return machines.length > 1 ? machines.flatMap(placesOn).sort(byName) : [];
  }

  /** What keeps the first figure from being a plain win there. */
  function remarksOn({ figures, lead, margin }) {
    const isLevel = lead === "reported" && margin < words.CLOSE;
    const isAhead = ["clear", "reported", "alone"].includes(lead) && !isLevel;
    const lacking = figures.filter(({ value }) => !value).map((own) => own.implementation);
    return [
      isAhead ? "" : "no clear winner",
      lead === "reported" && isAhead && "as reported",
      lead === "alone" && "no rival",
      ...figures[0].doubts.map(shape.tagOf),
      lacking.length && `no figure for ${words.listed(lacking)}`,
    ].filter(Boolean);
  }

  const spanning = (text) => [element("td", { colspan: 2, class: "lacking" }, text)];

  function cellsOf(answer, { unit }) {
    if (answer.basis === "none") return spanning(answer.reason);
    const [{ implementation, revision, value, range }] = answer.figures;
    const name = [element("b", {}, implementation), revision ? ` ${revision}` : ""];
    const ends = range?.map((end) => words.amount(end, unit)).join(" to ") ?? "";
    return [
      element("td", {}, ...name, element("small", {}, remarksOn(answer).join("; "))),
      element(
        "td",
        { class: `number ${answer.basis}` },
        `${range ? "≈ " : ""}${words.amount(value, unit)}`,
        element("small", {}, ends),
      ),
    ];
  }

  async function answerOn(place, { sweepOn, sweep, sizes }) {
    const theirs = await sweepOn(place.number, place.samples);
    // A size that follows another here may vary freely there.
    const whole = theirs === sweep ? sizes : sweep.withFollowers(sizes);
    const unknown = theirs.axes.find((name) => !whole.has(name));
    if (unknown) return { basis: "none", reason: `it needs a size for ${unknown}` };
    return theirs.answer(whole);
  }

  function rowOf(place, { setting, linkTo }) {
    const link = linkTo(place);
    link.append(shortened(place.hardware_name));
    const note = place.label.slice(place.hardware_name.length).replace(/^ · /, "");
    const heading = element("th", { scope: "row" }, link, element("small", {}, note));
    const row = element("tr", place.number === setting ? { class: "chosen" } : {}, heading);
    row.append(...spanning(place.reason ?? "…"));
    return row;
  }

  function tableOf(rows, metric) {
    const headings = ["Machine", "Its best", metric.unit === "ns" ? "Time" : metric.name];
    const cells = headings.map((text, at) =>
      element("th", at === 2 ? { class: "number" } : {}, text),
    );
    return element(
      "table",
      {},
      element("thead", {}, element("tr", {}, ...cells)),
      element("tbody", {}, ...rows),
    );
  }

  function offer(question, bytes) {
    const size = `${words.figure(bytes / 1e6)} MB`;
    const button = element("button", { type: "button", class: "button" }, `Show them (${size})`);
    button.onclick = () => {
      isWanted = true;
      shape.showMachines(question);
    };
    return element("p", {}, button);
  }

  /**
   * `question` has the `shards`, their `table`, the `setting` and `sweep` on show and the `sizes`;
   * `sweepOn`, to get another setting's sweep; and `linkTo`. With none, nothing is shown.
   */
  shape.showMachines = async (question) => {
    const mine = ++turn;
    const places = question ? placesOf(question) : [];
    box.hidden = !places.length;
    if (box.hidden) return;
    const { shards, table, setting } = question;
    const { metric } = table.settings[setting];
    const heading = element("h2", {}, "This shape on each machine");
    const elsewhere = places.filter(({ number }) => number !== setting);
    const bytes = shards.bytesOf(elsewhere.flatMap(({ samples = [] }) => samples));
    if (bytes > MOST_BYTES_UNASKED && !isWanted)
      return box.replaceChildren(heading, offer(question, bytes));

    const rows = places.map((place) => rowOf(place, question));
    const note = "These are different machines, in order of name: this is not a ranking.";
    const key = "≈ marks an estimate, with its 90% range.";
    const focused = [...box.querySelectorAll("a, button")].indexOf(document.activeElement);
    box.replaceChildren(
      heading,
      element("p", { class: "footnote" }, `${note} ${key}`),
      tableOf(rows, metric),
    );
    box.querySelectorAll("a")[focused]?.focus({ preventScroll: true });
    // The answer itself is drawn first, and a keystroke waits for one machine at most.
    await shape.afterPaint();
    for (const [at, place] of places.entries()) {
      if (!place.samples) continue;
      await nextTask();
      if (mine !== turn) return;
      const cells = await answerOn(place, question).then(
        (answer) => cellsOf(answer, metric),
        (error) => spanning(error.message),
      );
      rows[at].lastChild.replaceWith(...cells);
    }
  };

  document.getElementById("shape").addEventListener("input", () => {
    isWanted = true;
  });
}
