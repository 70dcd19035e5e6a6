// The kernel list is filtered by the search index, whose kernels are in its rows' order.
"use strict";

{
  const { tables } = siteBuild;
  const { asked } = tables;
  const MOST_OFFERED = 200;
  const facet = (name) => document.querySelector(`#facets [name=${name}]`);

  const loadIndex = () =>
    siteBuild.index().catch(() => {
      throw new Error("The search index could not be loaded, so this list is not filtered. Reload the page.");
    });

  tables.prepare = async () => {
    const index = await loadIndex();
    for (const name of ["hardware", "also"]) index.offerHardware(facet(name), asked(name));
    const suites = [...new Set(index.kernels.map(({ suite }) => suite))].filter(Boolean);
    const few = index.implementations.length <= MOST_OFFERED;
    const offered = index.implementations.filter(({ name, url }) => few || url || name === asked("implementation"));
    for (const suite of suites.sort()) facet("suite").add(new Option(suite, suite));
    for (const name of offered.map((found) => found.name).sort()) facet("implementation").add(new Option(name, name));
  };

  const withView = (row, view) => {
    const link = row.querySelector("a");
    link.href = link.getAttribute("href").replace(/[?#].*|$/, view);
    return row;
  };

  tables.narrow = async (rows, listing) => {
    listing.all?.forEach((row) => withView(row, ""));
    listing.ownRows.forEach((row) => withView(row, ""));
    if (!rows) return null;
    const index = await loadIndex();
    const [hardware, also, suite, name] = ["hardware", "also", "suite", "implementation"].map(asked);
    const on = (wanted) => (model, implementation) => (!wanted || [model.id, model.family].includes(wanted)) && (!name || name === implementation.name);
    const found = index.find(asked("q"), on(hardware));
    const elsewhere = new Set(index.find("", on(also)).kernels);
    const apart = hardware && name && !index.find("", on(hardware)).kernels.length;
    for (const note of apart ? ["That hardware and that implementation never ran together."] : found.notes) tables.notes.add(note);
    // The GPU that was asked for here comes first on the kernel's page.
    const view = { ...found, gpu: hardware || found.gpu };
    return found.kernels.filter((kernel) => elsewhere.has(kernel) && (!suite || kernel.suite === suite)).map((kernel) => withView(rows[kernel.row], index.view(kernel, view)));
  };
}
