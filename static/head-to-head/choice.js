// Keeps the pickers, the address and the report in step. Whatever is not chosen gets a default.
"use strict";

{
  const { address, element, headToHead } = siteBuild;
  const form = document.getElementById("choice");
  const report = document.getElementById("report");
  const FIELDS = ["a", "b", "host", "host2"];
  const { hosts, homes } = headToHead;
  const MOST_TRIED = 12;
  let latest;

  const best = (entries, scores) => headToHead.sortedBy(entries, scores)[0];
  /** A link may name a host's label, a GPU or a family in place of its id. */
  const isNamed = (host, id) => Boolean(id) && [host.id, host.label, host.hardwareId, host.family].includes(id);
  const isReaders = (host) => isNamed(host, siteBuild.gpu.get());
  const has = (host, name) => host.implementations.includes(name);
  const contestedHosts = () => hosts.filter(({ implementations }) => implementations.length > 1);
  const travellers = () => [...homes.keys()].filter((name) => homes.get(name).length > 1);

  const areAlike = (host, other) => host !== other && host.protocols.some((key) => other.protocols.includes(key));
  const hasPeer = (host, name) => homes.get(name).some((other) => areAlike(host, other));

  const twoImplementations = async (wish) => {
    const host = best(contestedHosts(), (one) => [isNamed(one, wish.host), has(one, wish.a) + has(one, wish.b), one.contested > 0, isReaders(one), one.contested]);
    const cohorts = await headToHead.cohortsOf(host);
    let [a, b] = [wish.a, wish.b].map((name) => (has(host, name) ? name : undefined));
    if (b === undefined || b === a) b = headToHead.usualRival(cohorts, a);
    a ??= headToHead.usualRival(cohorts, b);
    const comparisons = headToHead.compare([a, b].map((name) => ({ name, cohorts })), true);
    return { choice: { a, b, host }, comparisons, sides: { labels: [a, b] } };
  };

  const isSound = ({ comparisons: [first] }) => first?.pairs.length && !first.otherInputs;

  /** The first pair of hosts that has something in common and no doubt on it, or else the fullest. */
  const soundest = async (name, pairs) => {
    const tried = [];
    for (const pair of pairs.slice(0, MOST_TRIED)) {
      const cohorts = await Promise.all(pair.map(headToHead.cohortsOf));
      tried.push({ pair, comparisons: headToHead.compare(cohorts.map((own) => ({ name, cohorts: own })), false) });
      if (isSound(tried.at(-1))) return tried.at(-1);
    }
    return best(tried, ({ comparisons }) => [comparisons[0]?.pairs.length ?? 0]);
  };

  const twoHosts = async (wish) => {
    const ranOn = (name, id) => homes.get(name).some((host) => isNamed(host, id));
    const a = best(travellers(), (name) => [name === wish.a, ranOn(name, wish.host) + ranOn(name, wish.host2), homes.get(name).some((one) => hasPeer(one, name)), homes.get(name).length]);
    const ranked = headToHead.sortedBy(homes.get(a), (one) => [isNamed(one, wish.host), hasPeer(one, a), isReaders(one), one.cohorts]);
    const pairs = ranked.slice(0, MOST_TRIED).flatMap((host) => ranked.filter((one) => one !== host).map((one) => [host, one]));
    const wanted = ([host, host2]) => isNamed(host, wish.host) + isNamed(host2, wish.host2);
    const ordered = headToHead.sortedBy(pairs, (pair) => [wanted(pair), areAlike(...pair), pair[0].hardware !== pair[1].hardware]);
    const most = wanted(ordered[0]);
    const chosen = await soundest(a, ordered.filter((pair) => wanted(pair) === most));
    const [host, host2] = chosen.pair;
    const part = ["hardware", "own"].find((name) => host[name] && host2[name] && host[name] !== host2[name]) ?? "name";
    const sides = { implementation: a, hosts: chosen.pair, labels: chosen.pair.map((one) => one[part]) };
    if (!isSound(chosen)) {
      const kin = (one) => headToHead.sortedBy(ranked.filter((other) => other === one || (other.family && other.family === one.family)), (other) => [other.hardware === one.hardware]);
      const others = kin(host).flatMap((one) => kin(host2).filter((other) => other !== one && areAlike(one, other)).map((other) => [one, other]));
      const instead = others.length && (await soundest(a, others));
      if (instead && isSound(instead)) sides.instead = { hosts: instead.pair, mean: instead.comparisons[0].mean, link: `?${new URLSearchParams({ a, host: instead.pair[0].id, host2: instead.pair[1].id })}` };
    }
    return { choice: { a, host, host2 }, comparisons: chosen.comparisons, sides };
  };

  const fillPickers = (choice) => {
    const spansHosts = Boolean(choice.host2);
    const option = (value, text) => element("option", { value }, text);
    const names = () => (spansHosts ? travellers() : choice.host.implementations).map((name) => option(name, name));
    const places = () => (spansHosts ? homes.get(choice.a) : contestedHosts()).map(({ id, name }) => option(id, name));
    for (const field of FIELDS) {
      const picker = form.elements[field];
      picker.closest("label").hidden = picker.disabled = choice[field] === undefined;
      picker.replaceChildren(...(picker.disabled ? [] : field.startsWith("host") ? places() : names()));
      picker.value = choice[field]?.id ?? choice[field];
    }
    form.elements.mode.value = spansHosts ? "hosts" : "implementations";
    form.elements.mode[0].disabled = !contestedHosts().length;
    form.elements.mode[1].disabled = !travellers().length;
    form.hidden = false;
  };

  const writeAddress = (isFromLink) => {
    const values = Object.fromEntries(FIELDS.map((field) => [field, form.elements[field].disabled ? "" : form.elements[field].value]));
    if (!isFromLink) return address.set(values);
    // The defaults that were filled in are no step for Back to undo.
    const kept = [...new URLSearchParams(location.search)].filter(([name]) => !FIELDS.includes(name));
    history.replaceState(history.state, "", `?${new URLSearchParams([...kept, ...Object.entries(values).filter(([, value]) => value)])}`);
    address.shown = location.search;
  };

  const explain = (wish, choice, isFromLink) => {
    const isMet = (field) => (field.startsWith("host") ? choice[field] && isNamed(choice[field], wish[field]) : choice[field] === wish[field]);
    const unmet = FIELDS.filter((field) => wish[field] && !isMet(field));
    const named = (field) => (field.startsWith("host") ? `the host “${hosts.find(({ id }) => id === wish[field])?.name ?? wish[field]}”` : `“${wish[field]}”`);
    const names = unmet.map(named).join(" and ");
    const told = unmet.length && !isFromLink ? `There is nothing to compare here for ${names}, so that choice has changed too.` : "";
    document.getElementById("adjusted").textContent = wish.note ?? told;
    if (unmet.length && isFromLink) siteBuild.notify(`This link names ${names}, with no results to compare here. Another pair is shown.`);
  };

  const show = async (wish, isFromLink) => {
    latest = wish;
    try {
      await headToHead.load("directory");
      const spansHosts = travellers().length && (wish.host2 !== undefined || !contestedHosts().length);
      if (!spansHosts && !contestedHosts().length) {
        return report.replaceChildren(element("p", {}, "There is nothing to compare yet: no host has two implementations, and no implementation ran on two hosts."));
      }
      const { choice, comparisons, sides } = await (spansHosts ? twoHosts(wish) : twoImplementations(wish));
      if (latest !== wish) return;
      explain(wish, choice, isFromLink);
      fillPickers(choice);
      writeAddress(isFromLink);
      report.replaceChildren(...headToHead.report(comparisons, sides));
      document.getElementById("announcement").textContent = report.querySelector("h2").textContent;
    } catch (error) {
      // The last report would now pass for that of the pair in the pickers.
      if (latest === wish) report.replaceChildren(element("p", { class: "warning serious", role: "alert" }, error.message));
    }
  };

  const picked = () => {
    const { a, b, host, host2, mode } = Object.fromEntries(new FormData(form));
    return mode === "hosts" ? { a, host, host2: host2 ?? "" } : { a, b, host };
  };
  form.onchange = ({ target }) => {
    const [before, wish] = [Object.fromEntries(new URLSearchParams(location.search)), picked()];
    // Choosing what the other side has swaps the two.
    const other = wish.host2 === undefined ? { a: "b", b: "a" }[target.name] : { host: "host2", host2: "host" }[target.name];
    if (other && wish[other] === target.value) Object.assign(wish, { [other]: before[target.name], note: "The other side had that already, so the two are swapped." });
    // What was being looked at stays, unless no other host could be paired with it.
    if (wish.host2 === "" && !hasPeer(hosts.find(({ id }) => id === wish.host), wish.a)) Object.assign(wish, { a: undefined, host: undefined, note: `No other host timed “${wish.a}” in the same way, so another pair is shown.` });
    show(wish);
  };
  form.elements.swap.onclick = () => {
    const { a, b, host, host2 } = picked();
    show(host2 ? { a, host: host2, host2: host } : { a: b, b: a, host });
  };

  const showAddress = () => show(Object.fromEntries(new URLSearchParams(location.search)), true);
  address.onBack(showAddress);
  showAddress();
}
