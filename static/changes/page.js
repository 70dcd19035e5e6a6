// Keeps the changes page in step with its choices, which live in the address.
"use strict";

{
  const { address, element, changes } = siteBuild;
  const [form, between, whole, notes] = ["narrowing", "between", "history", "notes"].map((id) =>
    document.getElementById(id),
  );
  const fields = [...form.elements];

  /** The implementations that a query names, by words that name no kernel. */
  function implementationsIn({ kept, kernels }, index) {
    const terms = kept.filter(
      (term) => !term.models && !kernels.some(({ text }) => term.fit(text)),
    );
    const named = index.implementations.filter(({ text }) => terms.some((t) => t.fit(text) > 1));
    return new Set(named.map(({ name }) => name));
  }

  /** A test of whatever has a `kernel`, `implementation` and `hardware`, unless none is asked for. */
  async function selection({ kernel, hardware }, remarks) {
    if (!kernel && !hardware) return undefined;
    const index = kernel && (await siteBuild.index());
    const found = kernel && index.find(kernel);
    const names = found ? implementationsIn(found, index) : new Set();
    const ids = found && new Set(found.kernels.map(({ id }) => id));
    remarks.push(...(found?.notes ?? []));
    return (one) =>
      (!ids || ids.has(one.kernel)) &&
      (!names.size || names.has(one.implementation)) &&
      (!hardware || one.hardware === hardware);
  }

  /** Alone, `from` is compared with the newest, and `to` with the one before it. */
  function chosenRevisions(asked, revisions, remarks) {
    const unknown = [asked.from, asked.to].find(
      (name) => name && !changes.revisionsNamed(name, revisions).length,
    );
    if (unknown) {
      remarks.push(
        `“${unknown}” is no commit or tag that was timed on the branch that this site follows.`,
      );
      return undefined;
    }
    const to = changes.revisionsNamed(asked.to || revisions.at(-1).name, revisions);
    const from = changes.revisionsNamed(
      asked.from || revisions[Math.max(to[0] - 1, 0)].name,
      revisions,
    );
    if (from[0] < to[0]) return [from, to];
    // Swapped, a slowdown would pass as a gain.
    remarks.push(
      from[0] === to[0]
        ? "Choose two different revisions."
        : "The first revision is the later of the two. Swap them.",
    );
    return undefined;
  }

  async function comparison(asked, selects, remarks) {
    if (!asked.from && !asked.to) return undefined;
    const data = await siteBuild.data(form.dataset.histories);
    const sides = chosenRevisions(asked, data.revisions, remarks);
    if (!sides) return undefined;
    const findings = changes
      .findings(data, ...sides)
      .filter(({ timeline }) => !selects || selects(timeline));
    return changes.report(
      findings,
      sides.map(([first]) => data.revisions[first]),
    );
  }

  async function show() {
    const [search, remarks] = [location.search, []];
    const asked = Object.fromEntries(fields.map(({ name }) => [name, address.get(name)]));
    for (const field of fields)
      if (field.value.trim() !== asked[field.name]) field.value = asked[field.name];
    const selects = await selection(asked, remarks);
    const report = await comparison(asked, selects, remarks);
    const narrow = report ? undefined : await changes.narrowing(asked, selects);
    if (search !== location.search) return;
    narrow?.();
    between.replaceChildren(...(report ?? []));
    [between.hidden, whole.hidden] = [!report, Boolean(report)];
    notes.textContent = remarks.join(" ");
  }

  async function offerRevisions() {
    const { revisions } = await siteBuild.data(form.dataset.histories);
    const options = revisions
      .toReversed()
      .flatMap(({ short, tags, subject, date }) =>
        [...tags, short].map((value) => element("option", { value }, `${date} ${subject}`)),
      );
    document.getElementById("revisions").replaceChildren(...options);
  }

  /** A trend's caption tells the point that is pointed at, and the arrow keys move along it. */
  function enliven(trend) {
    const caption = trend.querySelector("figcaption");
    const usual = caption.textContent;
    const tell = ({ target }) =>
      (caption.textContent = target.closest("a")?.querySelector("title").textContent ?? usual);
    for (const type of ["pointerover", "focusin"]) trend.addEventListener(type, tell);
    trend.onpointerleave = () => (caption.textContent = usual);
    trend.onkeydown = ({ key, target }) => {
      const links = [...trend.querySelectorAll("a[href]")];
      links[links.indexOf(target) + ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0)]?.focus();
    };
  }

  const report = (error) => siteBuild.notify(error.message);
  const update = () => show().catch(report);
  for (const field of fields) {
    field.oninput = () => {
      address.set({ [field.name]: field.value.trim() }, { typed: field.matches("input") });
      update();
    };
  }
  form.onsubmit = (event) => event.preventDefault();
  form
    .querySelector(".two-revisions")
    ?.addEventListener("focusin", () => offerRevisions().catch(report), { once: true });
  document.querySelectorAll(".trend").forEach(enliven);
  address.onBack(update);
  if (location.search) update();
}
