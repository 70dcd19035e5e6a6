// A table that sets one side against another: two revisions, or head to head.
"use strict";

{
  const { element, words } = siteBuild;
  const ROWS_AT_A_TIME = 500;
  // A table is not cut for the sake of so few.
  const SPARE_ROWS = 2;
  const LEAST_REACH = Math.log(1.25);

  /** Its first `head` and last `tail` entries, with a button for those between. */
  function table(headings, entries, rowOf, { head, tail = 0 }) {
    const end = entries.length - tail > head + SPARE_ROWS ? entries.length - tail : head;
    const body = element("tbody", {}, ...entries.slice(0, head).map(rowOf));
    if (end > head) body.append(gap(entries.slice(head, end), rowOf, headings.length));
    body.append(...entries.slice(end).map(rowOf));
    const header = element("tr", {}, ...headings.map((text) => element("th", {}, text)));
    return element("table", { class: "versus" }, element("thead", {}, header), body);
  }

  function gap(unseen, rowOf, columns) {
    const button = element("button", { type: "button", class: "button" });
    const row = element("tr", { class: "gap" }, element("td", { colspan: columns }, button));
    const relabel = () => {
      const share = unseen.length > ROWS_AT_A_TIME ? `${ROWS_AT_A_TIME} of ` : "";
      button.textContent = `Show ${share}the other ${siteBuild.count(unseen.length)}`;
    };
    button.onclick = () => {
      const rows = unseen.splice(0, ROWS_AT_A_TIME).map(rowOf);
      row.before(...rows);
      rows[0].querySelector("a").focus();
      if (unseen.length) relabel();
      else row.remove();
    };
    relabel();
    return row;
  }

  const nameCell = (name, link, detail) =>
    element("td", {}, element("a", { href: link }, name), " ", element("small", {}, detail));

  /** The logarithm of the gain that fills a bar. */
  const reachOf = (gains) =>
    gains.reduce((most, gain) => Math.max(most, Math.log(words.factorOf(gain))), LEAST_REACH);

  function ratioCell(text, gain, reach, tone) {
    const bar = element("span", { class: tone });
    bar.style.width = `${(50 * Math.abs(Math.log(gain))) / reach}%`;
    bar.style[gain >= 1 ? "left" : "right"] = "50%";
    return element("td", {}, element("b", {}, text), element("div", { class: "balance" }, bar));
  }

  /** A title, its finding, and a body that is made only once it is opened. */
  function fold(title, finding, bodyOf, isOpen = false) {
    const details = element(
      "details",
      { class: "fold" },
      element("summary", {}, element("h2", {}, title), " ", finding),
    );
    const fill = () => details.children.length > 1 || details.append(...bodyOf());
    details.ontoggle = fill;
    details.open = isOpen;
    if (isOpen) fill();
    return details;
  }

  const geometricMean = (ratios) =>
    Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);

  siteBuild.versus = { table, nameCell, reachOf, ratioCell, fold, geometricMean };
}
