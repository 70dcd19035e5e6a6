// One implementation's wins and losses, by size: ?implementation=NAME&outcome=loss#LEAGUE.
"use strict";

{
  const { element, tables, words } = siteBuild;
  const { asked } = tables;
  const source = document.currentScript.dataset.outcomes;
  const ROWS_AT_FIRST = 15;
  const KINDS = new Map([
    ["", "All"],
    ["win", "Wins"],
    ["tie", "Ties"],
    ["loss", "Losses"],
    ["failed", "Failed"],
  ]);

  const address = (league, name, kind) => {
    const url = new URL(location.href);
    for (const [key, value] of [
      ["implementation", name],
      ["outcome", kind],
    ]) {
      if (value) url.searchParams.set(key, value);
      else url.searchParams.delete(key);
    }
    url.hash = league.id;
    return url.href;
  };

  /** From 1× in the middle, on a logarithmic scale, in the colour of whichever is better. */
  const bar = (colour, ratio, widest) => {
    const [mark, share] = [
      element("i", { class: `is-${colour}` }),
      (48 * Math.log(ratio)) / widest,
    ];
    Object.assign(mark.style, {
      left: `${50 + Math.min(share, 0)}%`,
      width: `${Math.abs(share)}%`,
    });
    return mark;
  };

  const row = (
    [place, kind, count, doubted, ratio, figure, note],
    { cohorts, metric, colours },
    widest,
  ) => {
    const [link, name, detail, flags] = cohorts[place];
    const tags = [
      ...(doubted ? [["serious", siteBuild.words.IN_DOUBT]] : []),
      ...flags.map((text) => ["caution", text]),
    ];
    const kernel = [
      element("a", { href: `../kernels/${link}` }, name),
      " ",
      element("small", {}, detail),
    ];
    if (count > 1) {
      const others = `and ${siteBuild.count(count - 1)} more, by less`;
      kernel.push(element("small", { class: "below" }, others));
    }
    for (const [severity, text] of tags)
      kernel.push(" ", element("span", { class: `tag ${severity}` }, text));
    const cells = ratio
      ? [
          element(
            "td",
            { class: "number ratio-cell" },
            words.compared(ratio, metric, { tie: kind === "tie" }),
            element("small", { class: "below" }, note && `against ${note}`),
          ),
          element("td", { class: "ratio-bar" }, bar(colours[kind] ?? kind, ratio, widest)),
          element("td", { class: "number wide" }, words.amount(figure, metric.unit)),
        ]
      : [
          element(
            "td",
            { colspan: 3 },
            element("span", { class: "fail" }, figure),
            " ",
            element("small", {}, note),
          ),
        ];
    return element("tr", {}, element("td", {}, ...kernel), ...cells);
  };

  const listing = (league, data, entries, label) => {
    const widest = entries.reduce(
      (most, [, , , , ratio]) => Math.max(most, Math.abs(Math.log(ratio || 1))),
      Math.log(1.5),
    );
    const rows = entries.map((entry) => row(entry, data, widest));
    const headers = [
      ["Kernel", ""],
      ["Result", "number"],
      ["Worse · better", "align-center"],
      ["Its figure", "number wide"],
    ];
    const head = element(
      "tr",
      {},
      ...headers.map(([text, kind]) => element("th", { scope: "col", class: kind }, text)),
    );
    const table = element(
      "table",
      {},
      element("thead", {}, head),
      element("tbody", {}, ...rows.slice(0, ROWS_AT_FIRST)),
    );
    const box = element(
      "div",
      { class: "scroll", role: "group", "aria-label": label, tabindex: 0 },
      table,
    );
    return new siteBuild.Listing(
      element("div", { class: "listing", id: `${league.id}-outcomes` }, box),
      rows,
    ).root;
  };

  const panel = (league, data, name, all) => {
    const kind = KINDS.has(asked("outcome")) ? asked("outcome") : "";
    const of = (wanted) => all.filter((entry) => !wanted || entry[1] === wanted);
    const chips = [...KINDS]
      .filter(([own]) => own === kind || of(own).length)
      .map(([own, word]) => {
        const link = element(
          "a",
          { href: address(league, name, own) },
          `${word} ${siteBuild.count(of(own).reduce((sum, [, , count]) => sum + count, 0))}`,
        );
        if (own === kind) link.setAttribute("aria-current", "true");
        return link;
      });
    const rival = data.baseline && data.baseline !== name ? ` against ${data.baseline}` : "";
    const title = `${name}${rival}: ${kind === "loss" ? "the worst first" : "the best first"}`;
    const close = element("a", { href: address(league) }, "Close");
    return element(
      "section",
      { class: "outcomes", "aria-label": "Wins and losses", tabindex: -1 },
      element("div", { class: "table-head" }, element("h4", {}, title), element("p", {}, close)),
      element("div", { class: "chips" }, ...chips),
      listing(league, data, kind === "loss" ? of(kind).reverse() : of(kind), title),
    );
  };

  const show = async () => {
    const [name, at] = [asked("implementation"), location.href];
    const everyLeague = name && source ? await siteBuild.data(source) : {};
    if (at !== location.href) return null;
    const listIn = (league) => everyLeague[league?.id]?.lists.find(([own]) => own === name);
    const leagues = [...document.querySelectorAll(".league")];
    const league = leagues.find((own) =>
      location.hash ? `#${own.id}` === location.hash : listIn(own),
    );
    document.querySelector(".outcomes")?.remove();
    if (!listIn(league)) {
      if (name && (league || !location.hash))
        siteBuild.notify(`“${name}” has no results in these standings now.`);
      return null;
    }
    const [, [win, loss], all] = listIn(league);
    const made = panel(league, { ...everyLeague[league.id], colours: { win, loss } }, name, all);
    league.querySelector(":scope > .footnote").after(made);
    siteBuild.unfold(league);
    await made.querySelector(".listing").listing.update();
    return made;
  };

  const report = (error) => siteBuild.notify(error.message);
  const bringIntoView = (shown) => {
    shown?.focus({ preventScroll: true });
    shown?.scrollIntoView({ block: "nearest" });
  };
  const go = (url) => {
    history.pushState(null, "", url);
    siteBuild.address.shown = location.search;
    show().then(bringIntoView, report);
  };

  addEventListener("click", (event) => {
    const link = event.target.closest?.(".league .count a, .outcomes > div:not(.listing) a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const wanted = new URL(link.href).searchParams;
    go(address(link.closest(".league"), wanted.get("implementation"), wanted.get("outcome")));
  });
  addEventListener("popstate", () => show().catch(report));
  tables.prepare = () => show().then((shown) => history.state?.place || bringIntoView(shown));
}
