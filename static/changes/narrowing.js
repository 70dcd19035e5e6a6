// Narrows what is worse now, and the list of every change on all its pages.
"use strict";

{
  const { element, words, changes } = siteBuild;
  const MOST_UNFOLDED = 40;
  const blocks = document.getElementById("blocks");
  const status = document.getElementById("narrowed");
  const ownEvents = [...blocks.children];
  const listings = [...document.querySelectorAll(".state .listing, #versions")];

  async function everyRow(listing) {
    const pages = listing.dataset.rows && (await siteBuild.data(listing.dataset.rows));
    const table = pages
      ? siteBuild.parsed(`<table>${pages.join("")}</table>`)
      : listing.cloneNode(true);
    return [...table.querySelectorAll("tr[data-kernel]")];
  }

  async function everyEvent() {
    if (!blocks.dataset.pages) return ownEvents.map((event) => event.cloneNode(true));
    return [...siteBuild.parsed((await siteBuild.data(blocks.dataset.pages)).join("")).children];
  }

  /** A table of the matching rows stands in for the whole one. */
  function showRows(listing, rows, fits) {
    listing.parentElement.querySelector(":scope > .matching")?.remove();
    listing.hidden = Boolean(fits);
    if (!fits) return;
    const matching = rows.filter(({ dataset }) => fits(dataset));
    const table = element(
      "table",
      { class: listing.querySelector("table").className },
      listing.querySelector("thead").cloneNode(true),
      element("tbody", {}, ...matching),
    );
    const tally = `${siteBuild.count(matching.length)} of ${siteBuild.count(rows.length)} match.`;
    listing.after(
      element(
        "div",
        { class: "matching" },
        matching.length ? table : "",
        element("p", { class: "footnote" }, tally),
      ),
    );
  }

  /** Counted as above: baselines apart, and what is still worse by its benchmarks. */
  function summaryOf(stories, asked) {
    const ours = stories.filter(({ dataset }) => !("baseline" in dataset));
    const benchmarks = new Set(ours.map(({ dataset }) => dataset.regression)).size;
    const within = asked.status === "open" ? ` in ${words.counted(benchmarks, "benchmark")}` : "";
    const others = stories.length - ours.length;
    return stories.length
      ? `${words.counted(ours.length, "change")}${within}${others ? `, and ${siteBuild.count(others)} of baselines` : ""}.`
      : "No change matches.";
  }

  function showEvents(events, fits, asked) {
    const shown = [];
    const matching = events.filter((event) => {
      for (const story of event.querySelectorAll(".stories > li"))
        if (!fits(story.dataset)) story.remove();
      const stories = [...event.querySelectorAll(".stories > li")];
      const baselines = event.querySelector(".baselines");
      const count = baselines?.querySelectorAll(".stories > li").length;
      if (count)
        baselines.firstElementChild.textContent = `${words.counted(count, "change")} of baselines`;
      else baselines?.remove();
      event.open = shown.length < MOST_UNFOLDED;
      event.querySelector(".tally").textContent = words.counted(stories.length, "change");
      shown.push(...stories);
      return stories.length;
    });
    blocks.replaceChildren(...matching);
    status.textContent = summaryOf(shown, asked);
  }

  /** Loads what is needed, and gives the function that shows it. `selects` is by kernel and hardware. */
  changes.narrowing = async (asked, selects) => {
    const isNarrowed = Boolean(status && (selects || asked.direction || asked.status));
    const [events, ...rows] = await Promise.all([
      isNarrowed && everyEvent(),
      ...listings.map((listing) => selects && everyRow(listing)),
    ]);
    const fits = (story) =>
      (!selects || selects(story)) &&
      ["direction", "status"].every((name) => !asked[name] || story[name] === asked[name]);
    return () => {
      for (const [at, listing] of listings.entries()) showRows(listing, rows[at], selects);
      document.querySelector("#history > .pager")?.toggleAttribute("hidden", isNarrowed);
      if (isNarrowed) return showEvents(events, fits, asked);
      status?.replaceChildren();
      blocks.replaceChildren(...ownEvents);
    };
  };
}
