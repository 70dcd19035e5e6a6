// Narrows the grid to the kernels measured on some hardware, or to those that failed.
"use strict";

{
  const { tables } = siteBuild;
  const { asked } = tables;
  const FACETS = ["hardware", "also"];

  tables.prepare = async () => {
    const index = await siteBuild.index();
    for (const name of FACETS)
      index.offerHardware(document.querySelector(`#facets [name=${name}]`), asked(name));
  };

  const isOf = (name) => (model) => [model.id, model.family].includes(name);

  /** Whether a row has something to show under a header. Typed words narrow it as the menus do. */
  const cellTest = async () => {
    const index = await siteBuild.index();
    const wanted = FACETS.map(asked).filter(Boolean);
    // With many models, the other one's column may be in another table.
    const onEach = wanted.map((name) => index.find("", isOf(name)).places);
    const { places } = await tables.find();
    const shown = asked("only") ? ".partly, .broken" : "[class]";
    return (row, { cellIndex, dataset }) => {
      const kernel = /([^/]+)\.html$/.exec(row.querySelector("a").href)[1];
      const isColumn = ({ model }) => model.id === dataset.hardware;
      return (
        row.cells[cellIndex].matches(shown) &&
        (places.get(kernel)?.some(isColumn) ?? true) &&
        onEach.every((found) => found.has(kernel)) &&
        (!wanted.length || onEach.some((found) => found.get(kernel).some(isColumn)))
      );
    };
  };

  tables.narrow = async (rows, listing) => {
    const headers = [...listing.root.querySelectorAll("th[data-hardware]")];
    const holds = await cellTest();
    const found =
      rows &&
      (await tables.byQuery(rows, listing)).filter((row) =>
        headers.some((header) => holds(row, header)),
      );
    // A column with nothing to show goes too.
    for (const header of headers) {
      header.hidden = Boolean(found) && !found.some((row) => holds(row, header));
      for (const row of found ?? [...listing.ownRows, ...(listing.all ?? [])])
        row.cells[header.cellIndex].hidden = header.hidden;
    }
    return found;
  };
}
