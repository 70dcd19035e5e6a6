// One table: its rows from every page, in the order asked for. tables.js says what is asked.
"use strict";

{
  const { element } = siteBuild;
  const ROWS_AT_A_TIME = 300;
  const MATCHES_AT_FIRST = 100;
  const collator = new Intl.Collator("en", { numeric: true });

  /** A publisher's template may leave its header row outside any thead. */
  const bodyOf = (table) => {
    if (!table.tHead && table.rows[0]?.querySelector("th"))
      table.createTHead().append(table.rows[0]);
    return table.tBodies[0] ?? table.createTBody();
  };

  const sorted = (rows, header, descending) => {
    const numeric = header.classList.contains("number");
    const keyed = rows.map((row) => {
      const cell = row.cells[header.cellIndex];
      const text = cell.dataset.value ?? cell.textContent.trim();
      return { row, text, number: parseFloat(text.replaceAll(",", "")) };
    });
    const order = (a, b) => (numeric ? a.number - b.number : collator.compare(a.text, b.text));
    // Empty cells go last in either direction.
    keyed.sort((a, b) => !a.text - !b.text || (descending ? order(b, a) : order(a, b)) || 0);
    return keyed.map(({ row }) => row);
  };

  siteBuild.Listing = class {
    /** `all` holds every row of a table that a script has made, of which `root` shows the first. */
    constructor(root, all) {
      root.listing = this;
      Object.assign(this, { root, all, body: bodyOf(root.querySelector("table")) });
      this.rows = this.ownRows = [...this.body.rows];
      this.total = all?.length ?? Number(root.dataset.total);
      this.headers = [...root.querySelectorAll("th[data-sort]")];
      this.status = element("span", { role: "status" });
      this.more = element("button", { type: "button", class: "button" }, "Show more");
      this.more.onclick = () =>
        siteBuild.tables.showMore(this, this.body.rows.length + ROWS_AT_A_TIME);
      root.append(element("div", { class: "listing-foot" }, this.more, this.status));
      for (const header of this.headers) {
        const button = element("button", { type: "button" }, ...header.childNodes);
        button.onclick = () => siteBuild.tables.sortBy(header);
        header.append(button);
      }
      this.describe(this.total, false);
    }

    async allRows() {
      if (this.all || !this.root.dataset.rows) return this.all ?? this.ownRows;
      const chunks = await siteBuild.data(this.root.dataset.rows);
      const tables = () => [
        ...siteBuild.parsed(chunks.map((chunk) => `<table>${chunk}</table>`).join("")).children,
      ];
      this.all ??= tables().flatMap((table) => [...bodyOf(table).rows]);
      return this.all;
    }

    /** `count` is how many rows the reader has asked to see, if more than at first. */
    async update(count = this.count) {
      const { asked, isFiltered, narrow } = siteBuild.tables;
      const address = location.search;
      const sort = asked("sort");
      const header = this.headers.find((th) => th.dataset.sort === sort.replace(/^-/, ""));
      const filtered = isFiltered();
      const whole = filtered || header || count;
      let rows = whole ? await this.allRows() : this.ownRows;
      rows = (await narrow(filtered ? rows : null, this)) ?? rows;
      if (address !== location.search) return;
      this.count = count;
      this.rows = header ? sorted(rows, header, sort.startsWith("-")) : rows;
      for (const th of this.headers) th.removeAttribute("aria-sort");
      header?.setAttribute("aria-sort", sort.startsWith("-") ? "descending" : "ascending");
      const atFirst = filtered
        ? Math.max(this.ownRows.length, MATCHES_AT_FIRST)
        : this.ownRows.length;
      this.body.replaceChildren(...this.rows.slice(0, count ?? atFirst));
      this.describe(whole ? rows.length : this.total, filtered, whole);
    }

    describe(available, filtered, whole) {
      const [shown, { count }] = [this.body.rows.length, siteBuild];
      // A later page of a table keeps its pager, until it shows rows of the whole table.
      const paged = this.root.classList.contains("continued") && !whole;
      this.root.querySelector(".pager")?.toggleAttribute("hidden", !paged);
      this.more.hidden = paged || shown >= available;
      const showing = this.more.hidden ? "" : `Showing ${count(shown)} of ${count(available)}.`;
      this.status.textContent = filtered
        ? `${count(available)} of ${count(this.total)} match. ${showing}`.trim()
        : showing;
    }
  };
}
