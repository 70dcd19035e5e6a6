// An implementation's page. Under a filter, every count and ratio is of the rows that are shown.
"use strict";

{
  const { tables, words } = siteBuild;
  const kernelOf = (row) => /([^/]+)\.html$/.exec(row.querySelector("a").href)[1];
  const hostsIn = (places = []) => new Set(places.map(({ host }) => host));

  const worded = (ratio, metric) =>
    words.compared(ratio, metric, { tie: words.factorOf(ratio) < words.CLOSE });

  /** A copy of a kernel's row that counts only some hosts. `parts` are the page's `Totals`. */
  const recounted = (row, parts, metric) => {
    const copy = row.cloneNode(true);
    const [wins, ties, losses, failures, doubted] = [0, 1, 2, 3, 4].map((at) =>
      parts.reduce((sum, part) => sum + part[at], 0),
    );
    const ratios = parts.flatMap((part) => part.slice(5)).filter(Boolean);
    const [name, ...cells] = copy.cells;
    const [worst, best] = cells.splice(-2);
    for (const [at, cell] of cells.entries())
      cell.textContent = [wins, ties, losses, failures || ""][at];
    for (const [cell, pick] of [
      [worst, Math.min],
      [best, Math.max],
    ]) {
      cell.dataset.value = ratios.length ? pick(...ratios) : "";
      cell.textContent = ratios.length ? worded(pick(...ratios), metric) : "";
    }
    if (doubted) name.querySelector(".tag").textContent = siteBuild.words.inDoubt(doubted);
    else name.querySelector(".tag")?.remove();
    return copy;
  };

  const kernelRows = async (rows, listing, record) => {
    const matching = await tables.byQuery(rows, listing);
    if (!record.dataset.totals) return matching;
    const [{ places }, { kernels, metric }] = await Promise.all([
      tables.find(),
      siteBuild.data(record.dataset.totals),
    ]);
    return matching.flatMap((row) => {
      const kernel = kernelOf(row);
      // A row that only its text matched is left whole.
      if (!places.has(kernel)) return [row];
      const parts = [...hostsIn(places.get(kernel))]
        .map((host) => kernels[kernel][host])
        .filter(Boolean);
      return parts.length ? [recounted(row, parts, metric)] : [];
    });
  };

  /** A machine's row sums all its kernels, so it stays only if the filter leaves them all. */
  const hostRows = async (rows) => {
    const { places } = await tables.find();
    const everywhere = (await siteBuild.index()).find("", tables.inScope).places;
    const cut = new Set();
    for (const [kernel, all] of everywhere) {
      const left = hostsIn(places.get(kernel));
      for (const { host } of all) if (!left.has(host)) cut.add(host);
    }
    return rows.filter((row) => !cut.has(row.dataset.host));
  };

  const showSums = (record, rows) => {
    const sum = (column) =>
      rows.reduce((total, row) => total + Number(row.cells[column].textContent), 0);
    for (const span of record.querySelectorAll("[data-sum]")) {
      span.dataset.whole ??= span.textContent;
      const columns = { win: [1], loss: [3], compared: [1, 2, 3], failed: [4] }[span.dataset.sum];
      span.textContent = rows
        ? siteBuild.count(columns.reduce((total, column) => total + sum(column), 0))
        : span.dataset.whole;
      span.closest(".if-any")?.toggleAttribute("hidden", span.textContent === "0");
    }
  };

  tables.narrow = async (rows, listing) => {
    const record = listing.root.closest(".record");
    if (!record) return rows && tables.byQuery(rows, listing);
    if (listing.root.closest(".hosts")) return rows && hostRows(rows);
    const shown = rows && (await kernelRows(rows, listing, record));
    showSums(record, shown);
    return shown;
  };
}
