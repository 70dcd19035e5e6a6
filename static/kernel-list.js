// The kernel list is filtered by the search index, whose kernels are in its rows' order.
"use strict";

{
  const { tables } = siteBuild;
  const { asked } = tables;
  const MOST_OFFERED = 200;
  // The value that asks for the kernels of no suite. The home page links to it.
  const NO_SUITE = "(none)";
  const facet = (name) => document.querySelector(`#facets [name=${name}]`);

  const loadIndex = () =>
    siteBuild.index().catch(() => {
      throw new Error(
        "The search index could not be loaded, so this list is not filtered. Reload the page.",
      );
    });

  tables.prepare = async () => {
    const index = await loadIndex();
    for (const name of ["hardware", "also"]) index.offerHardware(facet(name), asked(name));
    const suites = [...new Set(index.kernels.map(({ suite }) => suite))];
    const few = index.implementations.length <= MOST_OFFERED;
    const offered = index.implementations.filter(
      ({ name, url }) => few || url || name === asked("implementation"),
    );
    for (const suite of suites.sort())
      facet("suite").add(new Option(suite || "In no suite", suite || NO_SUITE));
    for (const name of offered.map((found) => found.name).sort())
      facet("implementation").add(new Option(name, name));
    // With one thing to choose there is no choice.
    for (const select of document.querySelectorAll("#facets select"))
      select.hidden = select.length <= 2 && !asked(select.name);
  };

  const withView = (row, view) => {
    const link = row.querySelector("a");
    link.href = link.getAttribute("href").replace(/[?#].*|$/, view);
    return row;
  };

  tables.narrow = async (rows, listing) => {
    for (const row of [...listing.ownRows, ...(listing.all ?? [])]) withView(row, "");
    if (!rows) return null;
    const index = await loadIndex();
    const [hardware, also, suite, name] = ["hardware", "also", "suite", "implementation"].map(
      asked,
    );
    const on = (wanted) => (model, implementation) =>
      (!wanted || [model.id, model.family].includes(wanted)) &&
      (!name || name === implementation.name);
    const found = index.find(asked("q"), on(hardware));
    const elsewhere = new Set(index.find("", on(also)).kernels);
    const apart = hardware && name && !index.find("", on(hardware)).kernels.length;
    for (const note of apart
      ? ["That hardware and that implementation never ran together."]
      : found.notes)
      tables.notes.add(note);
    // The GPU that was asked for here comes first on the kernel's page.
    const view = { ...found, gpu: hardware || found.gpu };
    return found.kernels
      .filter((kernel) => elsewhere.has(kernel) && (!suite || (kernel.suite || NO_SUITE) === suite))
      .map((kernel) => withView(rows[kernel.row], index.view(kernel, view)));
  };
}
