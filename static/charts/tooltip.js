// Tells what is nearest to a pointer or a finger, or is reached by the arrow keys.
// It sets text only, so no name can become markup.
"use strict";

{
  const { charts, element } = siteBuild;
  const REACH = 40;
  const GAP = 14;
  const tooltip = element("div", {
    class: "tooltip",
    role: "tooltip",
    "aria-live": "polite",
    hidden: "",
  });
  const marker = element("div", { hidden: "" });
  document.body.append(marker, tooltip);

  // The chart that the tooltip is of.
  let owner;

  const hide = () => {
    tooltip.hidden = true;
    marker.hidden = true;
  };

  /** Each target with its place on the screen. One with no `y` is a column. */
  const placed = (chart, targets) => {
    const { e: left, f: top } = chart.querySelector("svg > g").getScreenCTM();
    const [x, y] = ["x", "y"].map((name) => chart.view.scale(name));
    return targets.map((target) => {
      const isColumn = target.y === undefined;
      return { target, isColumn, x: left + x(target.x), y: isColumn ? top : top + y(target.y) };
    });
  };

  const nearest = (places, { clientX, clientY }) => {
    let [found, least] = [undefined, Infinity];
    for (const place of places) {
      const distance = Math.hypot(place.x - clientX, place.isColumn ? 0 : place.y - clientY);
      if (distance < least && (place.isColumn || distance < REACH))
        [found, least] = [place, distance];
    }
    return found;
  };

  const contentOf = (
    { title, lines = [], notes = [], link, linkText = "See the evidence" },
    marks,
    byTouch,
  ) => {
    const line = ({ name, value, aside = "", slot, strong, failed }) =>
      element(
        "div",
        { class: `line${strong ? " strong" : ""}` },
        element(
          "span",
          {},
          lines.some((other) => other.slot >= 0) ? charts.swatch(slot, marks) : "",
          name,
        ),
        element("span", failed ? { class: "fail" } : {}, value),
        element("small", {}, aside),
      );
    return [
      element("p", {}, element("b", {}, title)),
      element("div", { class: "lines" }, ...lines.map(line)),
      ...notes.filter(Boolean).map((note) => element("p", {}, element("small", {}, note))),
      link && byTouch ? element("a", { href: link }, linkText) : "",
    ];
  };

  const moveTo = (box, x, y) =>
    Object.assign(box.style, { left: `${x + scrollX}px`, top: `${y + scrollY}px` });

  /** Beside the point if there is room, and otherwise above it, clear of a finger. */
  const place = (x, y) => {
    moveTo(tooltip, 0, 0);
    const { offsetWidth: width, offsetHeight: height } = tooltip;
    const { clientWidth: screenWidth, clientHeight: screenHeight } = document.documentElement;
    const beside = [x + GAP, x - GAP - width].find(
      (left) => left >= 0 && left + width <= screenWidth,
    );
    const top =
      beside !== undefined
        ? y - height / 2
        : y - 2 * GAP - height >= 0
          ? y - 2 * GAP - height
          : y + 2 * GAP;
    const within = (start, size, room) => Math.max(4, Math.min(start, room - size - 4));
    moveTo(
      tooltip,
      beside ?? within(x - width / 2, width, screenWidth),
      within(top, height, screenHeight),
    );
  };

  charts.addTooltip = (chart, { targets, tip, marks }) => {
    let [link, at] = [undefined, -1];
    const show = (event, found = nearest(placed(chart, targets), event)) => {
      const told = found && tip(found.target);
      const byTouch = event.pointerType === "touch";
      link = byTouch ? undefined : told?.link;
      chart.classList.toggle("linked", Boolean(link));
      if (!found) return hide();
      tooltip.replaceChildren(...contentOf(told, marks, byTouch));
      tooltip.hidden = false;
      marker.hidden = false;
      owner = chart;
      marker.className = found.isColumn ? "pointed column" : "pointed";
      marker.style.height = found.isColumn ? `${chart.view.height()}px` : "";
      moveTo(marker, found.x, found.y);
      place(found.x, found.isColumn ? (event.clientY ?? found.y) : found.y);
    };
    // A finger shows it on lifting, so that scrolling past a chart shows nothing.
    chart.onpointermove = (event) => event.pointerType !== "touch" && show(event);
    chart.onpointerup = show;
    chart.onpointerleave = (event) => event.pointerType !== "touch" && hide();
    chart.onclick = () => link && location.assign(link);
    chart.tabIndex = 0;
    // A tap on another chart shows its tooltip first, and only then takes the focus.
    chart.onblur = ({ relatedTarget }) =>
      owner === chart && relatedTarget && !tooltip.contains(relatedTarget) && hide();
    chart.onkeydown = (event) => {
      const step = {
        ArrowRight: 1,
        ArrowDown: 1,
        ArrowLeft: -1,
        ArrowUp: -1,
        End: Infinity,
        Home: -Infinity,
      }[event.key];
      if (event.key === "Enter") chart.onclick();
      if (!step) return;
      event.preventDefault();
      at = Math.min(Math.max(at + step, 0), targets.length - 1);
      show(event, placed(chart, targets)[at]);
    };
  };

  addEventListener("pointerdown", ({ target }) => tooltip.contains(target) || hide());
  addEventListener("keydown", ({ key }) => key === "Escape" && hide());
  addEventListener("resize", hide);
}
