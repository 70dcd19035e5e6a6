// Narrows the list of changes. The choices live in the address, and cover all its pages.
"use strict";

{
  const { address } = siteBuild;
  const form = document.getElementById("narrowing");
  const blocks = document.getElementById("blocks");
  const status = document.getElementById("narrowed");
  const own = [...blocks.children];
  const fields = form ? [...form.elements] : [];
  const MOST_UNFOLDED = 40;

  /** When a revision or tag was made. A long hash finds its short form. */
  const momentOf = (name, notes) => {
    const options = [...(document.getElementById("revisions")?.options ?? [])];
    const isHash = /^[0-9a-f]{7,}$/.test(name);
    const found = options.find(({ value }) => value === name) ?? options.find(({ value }) => isHash && value === name.slice(0, 7));
    if (name && !found) notes.push(`Left out: “${name}”, which is no revision that was timed.`);
    return found && Number(found.dataset.at);
  };

  const show = async () => {
    const at = location.search;
    for (const field of fields.filter(({ name, value }) => value.trim() !== address.get(name))) field.value = address.get(field.name);
    const asked = Object.fromEntries(fields.map(({ name }) => [name, address.get(name)]));
    const narrowed = Object.values(asked).some(Boolean);
    document.querySelector("main > .pager")?.toggleAttribute("hidden", narrowed);
    status.textContent = "";
    if (!narrowed) return blocks.replaceChildren(...own);
    const pages = blocks.dataset.pages && (await siteBuild.data(blocks.dataset.pages));
    const found = asked.kernel && (await siteBuild.index()).find(asked.kernel);
    if (at !== location.search) return;
    const [kernels, notes] = [found && new Set(found.kernels.map(({ id }) => id)), [...(found.notes ?? [])]];
    const [from = -Infinity, to = Infinity] = [asked.from, asked.to].map((name) => (name ? momentOf(name, notes) : undefined));
    if (from > to) notes.push("The first revision is the later of the two.");
    const fits = ({ dataset }) =>
      (!kernels || kernels.has(dataset.kernel)) && ["direction", "status", "hardware"].every((name) => !asked[name] || dataset[name].split(" ").includes(asked[name]));
    const all = pages ? [...siteBuild.parsed(pages.join("")).children] : own.map((event) => event.cloneNode(true));
    const events = all.filter((event) => {
      for (const story of event.querySelectorAll(".stories > li")) if (!fits(story)) story.remove();
      return from < Number(event.dataset.at) && Number(event.dataset.at) <= to && event.querySelector(".stories > li");
    });
    const counts = { worse: 0, better: 0 };
    for (const event of events) {
      const stories = [...event.querySelectorAll(".stories > li")];
      event.open = counts.worse + counts.better < MOST_UNFOLDED;
      event.querySelector("summary > span").textContent = `${stories.length} matching`;
      for (const { className } of stories) counts[className]++;
    }
    blocks.replaceChildren(...events);
    status.textContent = [...notes, events.length ? `${counts.worse} worse and ${counts.better} better.` : "No change matches."].join(" ");
  };

  if (form) {
    const update = () => show().catch((error) => siteBuild.notify(error.message));
    form.onsubmit = (event) => event.preventDefault();
    form.oninput = ({ target }) => {
      address.set({ [target.name]: target.value.trim() }, { typed: target.matches("input") });
      update();
    };
    address.onBack(update);
    if (location.search) update();
  }
}
