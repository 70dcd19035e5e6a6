// "Your shape": a field for each size, and the answer for the shape in the address.
// kernel.js says which opening is on show, and puts the answer in the panel.
"use strict";

{
  const { address, element, shape } = siteBuild;
  const form = document.getElementById("shape");
  // As in urls.py.
  const TAKEN = "metric rows row table hardware host setting gpu q change sittings map type".split(
    " ",
  );
  const MOST_OFFERED = 300;
  const MULTIPLES = { "": 1, k: 2 ** 10, m: 2 ** 20, g: 2 ** 30 };
  const keyOf = (name) => (TAKEN.includes(name) ? `parameter.${name}` : name);
  const colours = new Map(JSON.parse(form.dataset.colours));
  const sweeps = new Map();
  let shards;
  // The index of the shards, whose rows are only samples of each sweep.
  let table;
  let page;
  // What the fields were last filled for.
  let shown;
  let turn = 0;

  /** A link may give `n` for `N`, unless the kernel has both. */
  function asked(name) {
    const isOwn = (key) =>
      key === keyOf(name) ||
      (key.toLowerCase() === keyOf(name).toLowerCase() && !table.parameters.includes(key));
    return [...new URLSearchParams(location.search)].findLast(([key]) => isOwn(key))?.[1] ?? "";
  }

  /** `4,096`, `4k` and `1.5M`, which count in 1,024s as sizes do. NaN for anything else. */
  function parseSize(text) {
    const plain = text.trim().replace(/[,_ ](?=\d{3}\b)/g, "");
    const [, number, suffix] = /^(\d*\.?\d+(?:e[+-]?\d+)?) ?([kmg]?)$/i.exec(plain) ?? [];
    return number ? Number(number) * MULTIPLES[suffix.toLowerCase()] : Number.NaN;
  }

  /** What to ask the reader, unless `text` is a size that this parameter could have. */
  function questionAbout(name, text, sweep) {
    const [size, measured] = [parseSize(text), sweep.sizes.get(name)];
    const example = measured[measured.length >> 1];
    if (!text.trim()) return `Type a size for ${name}, such as ${example}.`;
    if (!Number.isFinite(size)) return `Type a number, 0 or more, for ${name}, such as ${example}.`;
    if (Number.isInteger(size) || !measured.every(Number.isInteger)) return null;
    return `Type a whole number for ${name}, such as ${Math.ceil(size)}.`;
  }

  const asking = (question) => element("p", { class: "finding question" }, question);

  // Which sweep is meant.

  const prefer = (entries, ...wishes) =>
    wishes.reduce((left, wish) => (left.some(wish) ? left.filter(wish) : left), entries);

  /** The opening's own, unless the address names a machine that no opening had room for. */
  function chooseSetting(usual) {
    const isOn = (name) => (at) => {
      const own = table.settings[at];
      return [own.environment_id, own.hardware, own.family, own.host].includes(name);
    };
    const isCurrent = (at) => !table.settings[at].outdated;
    const wishes = [isOn(address.get("host")), isOn(address.get("hardware")), (at) => at === usual];
    return prefer([...table.bySetting.keys()], isCurrent, ...wishes)[0];
  }

  /** Of one parameter's `groups` of rows. A size is only there or not. */
  function chooseValue(name, groups, usual, index) {
    const isSize = table.sizes.includes(name);
    const isAsked = (value) => asked(name) && value === (isSize || asked(name));
    const isType = (value) =>
      index && !isSize && index.terms(value)[0]?.type === address.get("type");
    // A link that gives a shape, but not this, is of the workloads without it.
    const isLeftOut = (value) => location.hash === "#shape" && table.sizes.some(asked) && !value;
    const isUsual = (value) => usual !== undefined && value === (isSize || usual);
    const hasRivals = (value) => new Set(groups.get(value).map(shape.nameOf)).size > 1;
    const counts = new Map([...groups].map(([value, rows]) => [value, shards.rowCount(rows)]));
    const fullest = [...groups.keys()].sort((a, b) => counts.get(b) - counts.get(a));
    return prefer(fullest, isAsked, isType, isLeftOut, isUsual, hasRivals)[0];
  }

  function whyNot(name, value) {
    if (!asked(name)) return null;
    if (table.sizes.includes(name))
      return value ? null : `${name} was left out: these workloads have none.`;
    const instead = value ? `${name}=${value}` : "the workloads without it";
    return value === asked(name)
      ? null
      : `${name}=${asked(name)} was not measured here, so this is for ${instead}.`;
  }

  /** Narrows a setting's rows by each parameter in turn, until only their sizes differ. */
  function narrow(setting, defaults, index) {
    const given = table.sizes.filter(asked).map((name) => table.parameters.indexOf(name));
    let rows = prefer(table.bySetting.get(setting), (row) => given.every((at) => row[at] !== null));
    const [menus, notes] = [[], []];
    for (const [at, name] of table.parameters.entries()) {
      if (table.labels.includes(name)) continue;
      const isSize = table.sizes.includes(name);
      const groups = shape.groupBy(rows, (row) =>
        isSize ? row[at] !== null : String(row[at] ?? ""),
      );
      const value = chooseValue(name, groups, defaults[keyOf(name)], index);
      notes.push(whyNot(name, value));
      if (!isSize && groups.size > 1)
        menus.push({ name, options: [...groups.keys()].sort(), value });
      rows = groups.get(value);
    }
    return { rows, menus, notes: notes.filter(Boolean) };
  }

  async function sweepOf(setting, samples, defaults) {
    const labels = table.labels.map((name) => asked(name) || defaults[keyOf(name)]);
    const isAsked = (row) =>
      table.labels.every(
        (name, at) => !labels[at] || labels[at] === String(row[table.parameters.indexOf(name)]),
      );
    const key = JSON.stringify([shards.sweepsOf(samples).map(({ number }) => number), labels]);
    const hasLeaders = ({ followers }) =>
      [...followers].every(([name, leader]) => asked(leader) || !asked(name));
    const rows = await shards.inFull(samples);
    if (!sweeps.has(key) || !hasLeaders(sweeps.get(key))) {
      sweeps.set(
        key,
        shape.sweepOf(table, setting, rows, { given: table.sizes.filter(asked), isAsked }),
      );
    }
    return sweeps.get(key);
  }

  /** From the address, or else the chosen row, or else the middle of what was measured. */
  function sizesOf(sweep, defaults) {
    const halfway = sweep.axes.map(
      (name) => sweep.sizes.get(name)[sweep.sizes.get(name).length >> 1],
    );
    const [[middle]] = sweep.all.nearest(halfway, 1);
    const sizes = new Map(
      sweep.axes.map((name, at) => [name, Number(defaults[keyOf(name)] ?? middle[at])]),
    );
    for (const name of [...sweep.columns.keys()].filter(asked))
      sizes.set(name, parseSize(asked(name)));
    return sizes;
  }

  // The form.

  function menuOf({ name, options, value }) {
    const choices = options.map(
      (option) => new Option(option || "none", option, false, option === value),
    );
    return element("label", {}, name, element("select", { name: keyOf(name) }, ...choices));
  }

  function fieldOf(name, at, { sweep, sizes }) {
    const value = asked(name) || sizes.get(name);
    const input = element("input", {
      name: keyOf(name),
      value,
      list: `sizes-${at}`,
      autocomplete: "off",
    });
    const offered = sweep.sizes
      .get(name)
      .slice(0, MOST_OFFERED)
      .map((size) => new Option(size));
    return element(
      "label",
      {},
      name,
      input,
      element("datalist", { id: `sizes-${at}` }, ...offered),
    );
  }

  /** The page's own controls are not repeated, except for a size that has enough to estimate between. */
  function fillForm(state, { fixed, offers }) {
    const { sweep, menus } = state;
    const focused = form.contains(document.activeElement) && document.activeElement;
    if (focused.tagName === "INPUT") return;
    const isLeftOver = ({ name, options }) =>
      options.some((option) => !offers(keyOf(name), option));
    const varying = [...sweep.columns.keys()].filter(
      (name) =>
        sweep.axes.includes(name) && sweep.sizes.get(name).length > (keyOf(name) in fixed ? 2 : 1),
    );
    form.replaceChildren(
      element("b", {}, "Your shape"),
      ...menus.filter(isLeftOver).map(menuOf),
      ...varying.map((name, at) => fieldOf(name, at, state)),
      element("small", {}, "A size between the measured ones gets an estimate."),
    );
    form.hidden = !varying.length || !sweep.rows.some((row) => shape.fieldsOf(row).value);
    if (focused) [...form.elements].find(({ name }) => name === focused.name)?.focus();
  }

  /** The query for these sizes, in the sweep on show. It clears whatever a link said in other words. */
  function queryFor(sizes) {
    const { sweep, menus } = shown;
    const values = Object.fromEntries([
      ...menus.map(({ name, value }) => [keyOf(name), value]),
      ...[...sweep.followers.keys(), ...table.labels].map((name) => [keyOf(name), ""]),
      ...sizes.map(([name, size]) => [keyOf(name), String(size)]),
    ]);
    const lowered = new Set(["type", ...Object.keys(values).map((key) => key.toLowerCase())]);
    const replaced = [...new URLSearchParams(location.search).keys()].filter((key) =>
      lowered.has(key.toLowerCase()),
    );
    return { ...Object.fromEntries(replaced.map((key) => [key, ""])), ...values };
  }

  function readForm({ target }) {
    const data = new FormData(form);
    const typed = shown.sweep.axes.filter((name) => data.has(keyOf(name)));
    const texts = typed.map((name) => [name, data.get(keyOf(name))]);
    const question = texts
      .map(([name, text]) => questionAbout(name, text, shown.sweep))
      .find(Boolean);
    if (question) {
      shape.showMachines();
      return page.tell(asking(question));
    }
    const query = queryFor(texts.map(([name, text]) => [name, parseSize(text)]));
    const isTyped = target.tagName === "INPUT";
    return page.go(isTyped ? query : { ...query, [target.name]: target.value }, isTyped);
  }

  // The answer.

  function notesOn(answer) {
    if (answer.basis === "estimated" && answer.reason)
      return [`The range is wider because ${answer.reason}.`];
    const valueIn = (name) => answer.neighbours[0][table.parameters.indexOf(name)];
    const labels =
      answer.basis === "measured" ? table.labels.filter((name) => valueIn(name) !== null) : [];
    const pairs = labels.map((name) => `${name}=${valueIn(name)}`);
    return pairs.length ? [`It was timed with ${pairs.join(", ")}.`] : [];
  }

  function linkWith(query) {
    const url = new URL(location.href);
    for (const [key, value] of Object.entries(query)) {
      if (value) url.searchParams.set(key, value);
      else url.searchParams.delete(key);
    }
    const link = element("a", { href: `${url.search}#shape` });
    link.onclick = (event) => {
      event.preventDefault();
      page.go(query);
    };
    return link;
  }

  function linkTo(row) {
    const { sweep } = shown;
    const sizes = sweep.axes.map((name) => [name, row[sweep.columns.get(name)]]);
    return [linkWith(queryFor(sizes)), titleOf(new Map(sizes), sweep)];
  }

  /** To the shape on show, on another machine. There, other parameters may need to be named. */
  function linkToMachine({ environment_id: host, hardware }) {
    const { sweep, sizes } = shown;
    const choices = table.parameters
      .map((name, at) => [name, String(sweep.rows[0][at] ?? "")])
      .filter(([name]) => !table.sizes.includes(name) && !table.labels.includes(name));
    return linkWith({ ...queryFor([...choices, ...sweep.withFollowers(sizes)]), host, hardware });
  }

  function titleOf(sizes, sweep) {
    const varying = [...sizes].filter(
      ([name, size]) => String(sweep.sizes.get(name)) !== String(size),
    );
    return varying
      .map(
        ([name, size]) => `${name} = ${size.toLocaleString("en", { maximumFractionDigits: 20 })}`,
      )
      .join(", ");
  }

  /** Given `go`, to change the address, and `tell`, to put something else in the panel. */
  shape.start = (callbacks) => {
    page = callbacks;
    form.onsubmit = (event) => event.preventDefault();
    form.oninput = readForm;
    address.onBack(() => form.contains(document.activeElement) && document.activeElement.blur());
  };

  /** The measured `cohort`, if there is one; the `nodes` of a panel; and `additions` to a built one. */
  shape.ask = async (opening) => {
    const mine = ++turn;
    shards = await siteBuild.shards(form.dataset.rows);
    table = shards.index;
    table.bySetting ??= shape.groupBy(table.rows, shape.settingOf);
    const index = address.get("type") && (await siteBuild.index());
    const setting = chooseSetting(opening.setting);
    const narrowed = narrow(setting, opening.defaults, index);
    const sweep = await sweepOf(setting, narrowed.rows, opening.defaults);
    // A later question may have been answered while this one's shard was loading.
    if (mine !== turn) return { nodes: [], additions: [] };
    const sizes = sizesOf(sweep, opening.defaults);
    shown = { sweep, sizes, menus: narrowed.menus };
    fillForm(shown, opening);
    const questions = [...sizes.keys()]
      .filter(asked)
      .map((name) => questionAbout(name, asked(name), sweep));
    if (questions.some(Boolean)) {
      shape.showMachines();
      return { nodes: [asking(questions.find(Boolean))] };
    }

    const answer = sweep.answer(sizes);
    shape.answer = answer;
    const names = [...sweep.grids.keys()];
    const toneOf = (name) => `is-colour-${colours.get(name) ?? names.indexOf(name) % 8}`;
    const point = sweep.axes.map((name) => sizes.get(name));
    shape.drawMap({
      sweep,
      point,
      toneOf,
      go: (chosen, more) => page.go({ ...queryFor(chosen), ...more }),
    });
    const sweepOn = (number, samples) => sweepOf(number, samples, opening.defaults);
    const question = { shards, table, setting, sweep, sizes, sweepOn, linkTo: linkToMachine };
    // Beside a row of a matrix, the page has its own table of machines.
    shape.showMachines(opening.isDense || location.hash === "#shape" ? question : undefined);
    const { metric, label } = table.settings[setting];
    const where = [titleOf(sizes, sweep), setting !== opening.setting && `on ${label}`]
      .filter(Boolean)
      .join(" ");
    return shape.panelFor(answer, {
      metric,
      where,
      notes: narrowed.notes,
      remarks: notesOn(answer),
      toneOf,
      linkTo,
    });
  };
}
