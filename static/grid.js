// Narrows the grid to the kernels measured on some hardware, or to those that failed.
"use strict";

{
  const { tables } = siteBuild;
  const { asked } = tables;
  const FACETS = ["hardware", "also"];

  tables.prepare = async () => {
    const index = await siteBuild.index();
    for (const name of FACETS) index.offerHardware(document.querySelector(`#facets [name=${name}]`), asked(name));
  };

  tables.narrow = async (rows, listing) => {
    const index = await siteBuild.index();
    const wanted = FACETS.map(asked).filter(Boolean);
    const isOf = (name) => (model) => [model.id, model.family].includes(name);
    // With many models, the other one's column may be in another table.
    const onEach = wanted.map((name) => new Set(index.find("", isOf(name)).kernels.map(({ url }) => `../${url}`)));
    const headers = [...listing.root.querySelectorAll("th[data-hardware]")];
    const chosen = headers.filter(({ dataset }) => !wanted.length || wanted.some((name) => isOf(name)({ id: dataset.hardware, family: dataset.family })));
    const holds = (row, header) => row.cells[header.cellIndex].matches(asked("only") ? ".partly, .broken" : "[class]");
    const fits = (row) => onEach.every((urls) => urls.has(row.querySelector("a").getAttribute("href"))) && chosen.some((header) => holds(row, header));
    const found = rows && (await tables.byQuery(rows)).filter(fits);
    // A column with nothing to show goes too.
    for (const header of headers) {
      header.hidden = Boolean(found) && !(chosen.includes(header) && found.some((row) => holds(row, header)));
      for (const row of found ?? [...listing.ownRows, ...(listing.all ?? [])]) row.cells[header.cellIndex].hidden = header.hidden;
    }
    return found;
  };
}
