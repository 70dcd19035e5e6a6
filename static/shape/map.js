// The map of winners over two sizes. Each cell is a measured workload, placed as the build placed it.
// A pointer or an arrow key only reads a cell. A click, Enter or the button below makes it the shape.
"use strict";

{
  const { address, element, count, shape, words } = siteBuild;
  const [LEFT, RIGHT, BOTTOM, TOP, HEIGHT, MOST_CELLS] = [50, 18, 34, 6, 270, 160];
  const TALLEST_CELL = 34;
  // The margin at which a colour is at its fullest.
  const FULL_MARGIN = 1.5;
  const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
  const box = document.getElementById("map");
  const fold = box.closest("details");
  const svg = (...parts) => shape.svg(...parts);
  let latest;

  function toldOf(best, next, margin) {
    if (!next) return best ? `only ${best.name}` : "no result";
    if (best.place !== "best") return "no clear winner";
    return `${best.name} by ${words.times(margin)}${best.lead === "reported" ? ", as reported" : ""}`;
  }

  function cellOf({ point, rows }, toneOf) {
    const [best, next] = [...rows.values()].map(shape.fieldsOf).filter(({ value }) => value);
    const failed = [...rows.values()].filter(shape.hasFailed).map(shape.nameOf);
    const margin = next ? words.factorOf(next.value / best.value) : 1;
    const told = [
      toldOf(best, next, margin),
      best?.doubts?.split(" ").map(shape.tagOf).join(", "),
      failed.length && `failed: ${failed.join(", ")}`,
    ];
    const cell = {
      point,
      hasFailure: failed.length > 0,
      told: told.filter(Boolean).join("; "),
      opacity: 1,
    };
    if (!next) return { ...cell, name: "no rival", kind: "alone" };
    if (best.place !== "best") return { ...cell, name: "no clear winner", kind: "level" };
    const opacity = 0.35 + 0.65 * Math.min(Math.log(margin) / Math.log(FULL_MARGIN), 1);
    return { ...cell, name: best.name, kind: toneOf(best.name), opacity };
  }

  /** The other sizes are held at those of `nearest`, a measured point. */
  function layOut({ sweep, toneOf }, pair, nearest, width) {
    const [x, y] = pair.map((name) => sweep.axes.indexOf(name));
    const slice = sweep.workloadsLike(nearest.with(x, null).with(y, null));
    const [xs, ys] = [x, y].map((at) => {
      const sizes = [...new Set(slice.map(({ point }) => point[at]))].sort((a, b) => a - b);
      const start = Math.max(
        0,
        Math.min(sizes.indexOf(nearest[at]) - MOST_CELLS / 2, sizes.length - MOST_CELLS),
      );
      return sizes.slice(start, start + MOST_CELLS);
    });
    const [w, h] = [(width - LEFT - RIGHT) / xs.length, Math.min(HEIGHT / ys.length, TALLEST_CELL)];
    const base = TOP + h * ys.length;
    const cells = slice
      .map((workload) => ({
        workload,
        column: xs.indexOf(workload.point[x]),
        row: ys.indexOf(workload.point[y]),
      }))
      .filter(({ column, row }) => column >= 0 && row >= 0)
      .map(({ workload, column, row }) => ({
        ...cellOf(workload, toneOf),
        column,
        row,
        title: `${pair[0]} = ${count(xs[column])}, ${pair[1]} = ${count(ys[row])}`,
        frame: { x: LEFT + w * column, y: base - h * (row + 1), width: w, height: h },
      }));
    return { cells, xs, ys, w, h, base, width };
  }

  function labelsOf({ xs, ys, w, h, base, width }, pair) {
    const spaced = (sizes, room) =>
      [...sizes.entries()].filter(([at]) => at % Math.ceil(room) === 0);
    const text = (x, y, anchor, content) => svg("text", { x, y, "text-anchor": anchor }, content);
    return [
      ...spaced(xs, 48 / w).map(([at, size]) =>
        text(LEFT + w * (at + 0.5), base + 14, "middle", count(size)),
      ),
      ...spaced(ys, 14 / h).map(([at, size]) =>
        text(LEFT - 6, base - h * (at + 0.5) + 4, "end", count(size)),
      ),
      text((LEFT + width - RIGHT) / 2, base + 30, "middle", `${pair[0]} across, ${pair[1]} up`),
    ];
  }

  function keyOf(cells) {
    const leads = [...shape.groupBy(cells, ({ name }) => name)].sort(
      (a, b) => b[1].length - a[1].length,
    );
    const entries = leads.map(([name, own]) =>
      element("li", { class: own[0].kind }, element("i"), `${name} ${count(own.length)}`),
    );
    const failures = cells.filter(({ hasFailure }) => hasFailure).length;
    if (failures) entries.push(element("li", {}, `✕ has a failure ${count(failures)}`));
    return element("ul", { class: "chart-key" }, ...entries);
  }

  /** The nearest cell that way, since a row may have gaps. */
  function stepFrom(from, [across, up], cells) {
    const along = (cell) => (cell.column - from.column) * across + (cell.row - from.row) * up;
    const aside = (cell) => Math.abs(across ? cell.row - from.row : cell.column - from.column);
    const ahead = cells.filter((cell) => along(cell) > 0);
    return ahead.sort((a, b) => aside(a) - aside(b) || along(a) - along(b))[0] ?? from;
  }

  /** The drawing, and the line below it that reads a cell. */
  function drawing(layout, pair, nearest, choose) {
    const { cells, w, h, base, width } = layout;
    const here = cells.find(({ point }) => String(point) === String(nearest));
    const cursor = svg("rect", { class: "cursor" });
    const reading = element("span", { role: "status" });
    const button = element(
      "button",
      { type: "button", class: "button", hidden: "" },
      "Use this shape",
    );
    let pointed = here;
    let isTouch = false;
    const point = (cell) => {
      pointed = cell;
      for (const [name, value] of Object.entries(cell.frame)) cursor.setAttribute(name, value);
      reading.textContent = `${cell.title}: ${cell.told}`;
      button.hidden = !isTouch;
    };
    const rects = cells.map((cell) => {
      const rect = svg("rect", { ...cell.frame, class: cell.kind, "fill-opacity": cell.opacity });
      rect.onpointerover = ({ pointerType }) => {
        isTouch = pointerType === "touch";
        if (!isTouch) point(cell);
      };
      rect.onclick = () => (isTouch ? point(cell) : choose(cell));
      return rect;
    });
    const crosses = cells
      .filter(({ hasFailure }) => hasFailure)
      .map(({ frame }) => `M${frame.x} ${frame.y}l${w} ${h}m0 ${-h}l${-w} ${h}`);
    const label = `Who leads at each ${pair[0]} and ${pair[1]}. Arrow keys move, and Enter chooses.`;
    const map = svg(
      "svg",
      { viewBox: `0 0 ${width} ${base + BOTTOM}`, role: "img", "aria-label": label, tabindex: 0 },
      ...rects,
      svg("path", { class: "crosses", d: crosses.join("") }),
      svg("rect", { ...here.frame, class: "here" }),
      cursor,
      ...labelsOf(layout, pair),
    );
    map.onkeydown = (event) => {
      if (event.key === "Enter") choose(pointed);
      if (!(event.key in STEPS)) return;
      event.preventDefault();
      point(stepFrom(pointed, STEPS[event.key], cells));
    };
    button.onclick = () => choose(pointed);
    point(here);
    return [map, element("p", { class: "reading" }, reading, " ", button)];
  }

  function headingOf(swept, pair, choosePair) {
    if (swept.length === 2) return [];
    const menus = pair.map((name, at) => {
      const options = swept
        .filter((other) => other !== pair[1 - at])
        .map((other) => new Option(other, other, false, other === name));
      const menu = element(
        "select",
        { "aria-label": at ? "Up the map" : "Across the map" },
        ...options,
      );
      menu.onchange = () => choosePair(pair.with(at, menu.value));
      return menu;
    });
    return [element("p", {}, "Who leads, over ", menus[0], " and ", menus[1])];
  }

  function draw() {
    const { sweep, point, go } = latest;
    const swept = sweep.axes.filter((name) => sweep.sizes.get(name).length > 1);
    const wanted = address
      .get("map")
      .split(",")
      .filter((name) => swept.includes(name));
    const pair = [...new Set([...wanted, ...swept])].slice(0, 2);
    (fold ?? box).hidden = pair.length < 2 || sweep.grids.size < 2;
    if ((fold ?? box).hidden || fold?.open === false || !box.clientWidth) return;
    const [[nearest]] = sweep.all.nearest(point, 1);
    const named = (sizes) => sweep.axes.map((name, at) => [name, sizes[at]]);
    const choose = (cell) => {
      go(named(cell.point));
      document.getElementById("panel").scrollIntoView({ block: "nearest" });
    };
    const layout = layOut(latest, pair, nearest, box.clientWidth);
    const held = named(nearest).filter(([name]) => swept.includes(name) && !pair.includes(name));
    const at = held.length
      ? `, at ${held.map(([name, size]) => `${name} = ${count(size)}`).join(", ")}`
      : "";
    const focusable = () => [...box.querySelectorAll("select, svg, button")];
    const focused = focusable().indexOf(document.activeElement);
    box.replaceChildren(
      ...headingOf(swept, pair, (other) => go(named(point), { map: other.join(",") })),
      keyOf(layout.cells),
      ...drawing(layout, pair, nearest, choose),
      element(
        "p",
        { class: "footnote" },
        `Measured workloads only${at}. A deeper colour is a wider margin, up to ${FULL_MARGIN}×. The frame is nearest to your shape.`,
      ),
    );
    focusable()[focused]?.focus({ preventScroll: true });
  }

  /** `go` is given a cell's sizes, and any other keys for the address. */
  shape.drawMap = async (state) => {
    latest = state;
    // Thousands of cells take longer to draw than the answer, which must not wait for them.
    await shape.afterPaint();
    if (latest === state) draw();
  };
  fold?.addEventListener("toggle", () => latest && draw());
}
