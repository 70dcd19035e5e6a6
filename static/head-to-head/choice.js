// Keeps the pickers, the address and the report in step.
"use strict";

{
  const { address, element, headToHead } = siteBuild;
  const { hosts, homes, isNamed, hasPeer, contestedHosts, travellers } = headToHead;
  const [form, modes, report] = ["choice", "modes", "report"].map((id) =>
    document.getElementById(id),
  );
  const FIELDS = ["a", "b", "host", "host2", "kernel"];
  const NO_PAIR =
    "There is nothing to compare yet: no machine has two implementations, and no implementation ran on two machines.";
  let latest;

  const isHost = (field) => field.startsWith("host");
  const inTheAddress = () => Object.fromEntries(new URLSearchParams(location.search));

  /** A choice that is slow to make says so. */
  function kernelOption({ id, name, bytes }) {
    const megabytes = Math.round(bytes / 1e6);
    return new Option(megabytes > 2 ? `${name} (about ${megabytes} MB)` : name, id);
  }

  function optionsFor(field, { choice, kernels }) {
    if (field === "kernel") return kernels.map(kernelOption);
    const spansHosts = Boolean(choice.host2);
    if (isHost(field))
      return (spansHosts ? homes.get(choice.a) : contestedHosts()).map(
        ({ id, name }) => new Option(name, id),
      );
    return (spansHosts ? travellers() : choice.host.implementations).map(
      (name) => new Option(name, name),
    );
  }

  function fillPickers(pair) {
    const { choice } = pair;
    for (const field of FIELDS) {
      const picker = form.elements[field];
      picker.disabled = choice[field] === undefined;
      picker.closest("label").hidden = picker.disabled;
      picker.replaceChildren(...(picker.disabled ? [] : optionsFor(field, pair)));
      picker.value = choice[field]?.id ?? choice[field];
    }
    form.elements.mode.value = choice.host2 ? "hosts" : "implementations";
    modes.hidden = !(contestedHosts().length && travellers().length);
    form.hidden = false;
  }

  function writeAddress(isFromLink) {
    const values = FIELDS.map((field) => [
      field,
      form.elements[field].disabled ? "" : form.elements[field].value,
    ]);
    if (!isFromLink) return address.set(Object.fromEntries(values));
    // The defaults that were filled in are no step for Back to undo.
    const kept = [...new URLSearchParams(location.search)].filter(
      ([name]) => !FIELDS.includes(name),
    );
    history.replaceState(
      history.state,
      "",
      `?${new URLSearchParams([...kept, ...values.filter(([, value]) => value)])}`,
    );
    address.shown = location.search;
  }

  /** Says what was asked for and is not shown. */
  function explain(wish, choice, isFromLink) {
    const isMet = (field) =>
      isHost(field)
        ? choice[field] && isNamed(choice[field], wish[field])
        : (field === "kernel" ? (choice.kernel?.id ?? "all") : choice[field]) === wish[field];
    const named = (field) =>
      isHost(field)
        ? `the machine “${hosts.find(({ id }) => id === wish[field])?.name ?? wish[field]}”`
        : `“${wish[field]}”`;
    const unmet = FIELDS.filter((field) => wish[field] && !isMet(field))
      .map(named)
      .join(" and ");
    const told =
      unmet && !isFromLink
        ? `There is nothing to compare here for ${unmet}, so that choice has changed too.`
        : "";
    document.getElementById("adjusted").textContent = wish.note ?? told;
    if (unmet && isFromLink)
      siteBuild.notify(
        `This link names ${unmet}, with no results to compare here. Another pair is shown.`,
      );
  }

  async function show(wish, isFromLink) {
    latest = wish;
    // Shards may take seconds, and the last report must not pass for this one meanwhile.
    report.setAttribute("aria-busy", "true");
    try {
      await headToHead.load("directory");
      const pair = await headToHead.pairFor(wish);
      if (latest !== wish) return;
      if (!pair) return report.replaceChildren(element("p", { class: "answer" }, NO_PAIR));
      explain(wish, pair.choice, isFromLink);
      fillPickers(pair);
      writeAddress(isFromLink);
      report.replaceChildren(...headToHead.report(pair.comparisons, pair.sides));
      document.getElementById("announcement").textContent =
        report.querySelector(".answer").textContent;
    } catch (error) {
      // The last report would now pass for that of the pair in the pickers.
      if (latest === wish)
        report.replaceChildren(
          element("p", { class: "warning serious", role: "alert" }, error.message),
        );
    } finally {
      if (latest === wish) report.removeAttribute("aria-busy");
    }
  }

  function picked() {
    const { a, b, host, host2, kernel, mode } = Object.fromEntries(new FormData(form));
    return mode === "hosts" ? { a, host, host2: host2 ?? "", kernel } : { a, b, host, kernel };
  }

  function onChange({ target }) {
    const wish = picked();
    const opposite =
      wish.host2 === undefined ? { a: "b", b: "a" } : { host: "host2", host2: "host" };
    const other = opposite[target.name];
    if (other && wish[other] === target.value) {
      wish[other] = inTheAddress()[target.name];
      wish.note = "The other side had that already, so the two are swapped.";
    }
    // What was being looked at stays, unless no other host could be paired with it.
    const host = hosts.find(({ id }) => id === wish.host);
    if (wish.host2 !== "" || !host || hasPeer(host, wish.a)) return show(wish);
    return show({
      host2: "",
      note: `No other machine timed “${wish.a}” in the same way, so another pair is shown.`,
    });
  }

  form.onchange = onChange;
  modes.onchange = onChange;
  form.elements.swap.onclick = () => {
    const { a, b, host, host2, kernel } = picked();
    show(host2 ? { a, host: host2, host2: host, kernel } : { a: b, b: a, host, kernel });
  };
  const showAddress = () => show(inTheAddress(), true);
  address.onBack(showAddress);
  showAddress();
}
