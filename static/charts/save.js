// Saves a chart as SVG or PNG. It is drawn again with a title, a key and a background of its own.
"use strict";

{
  const { charts, element } = siteBuild;
  const WIDTH = 800;
  const PNG_SCALE = 2;
  const FORMATS = {
    SVG: async (view) => new Blob([await view.toSVG()], { type: "image/svg+xml" }),
    PNG: async (view) => {
      const canvas = await view.toCanvas(PNG_SCALE);
      return new Promise((resolve) => canvas.toBlob(resolve));
    },
  };

  /** What the page says around the chart, since the file will travel without it. */
  function titleOf(chart) {
    const textOf = (node) => node?.textContent.replace(/\s+/g, " ").trim();
    const timeline = chart.closest(".timeline");
    const context = timeline
      ? [chart.closest(".setting").querySelector(".where"), timeline.querySelector("p")].map(textOf)
      : [chart.closest("[data-subtitle]")?.dataset.subtitle];
    return {
      text: textOf(document.querySelector("h1")),
      subtitle: [chart.getAttribute("aria-label"), ...context].filter(Boolean),
    };
  }

  async function save(chart, format) {
    const title = titleOf(chart);
    const spec = charts.specFor(charts.viewOf(chart, WIDTH), WIDTH, title);
    const { view } = await charts.embed(element("div"), spec);
    const href = URL.createObjectURL(await FORMATS[format](view));
    view.finalize();
    const name = `${title.text} ${chart.dataset.chart}`.replace(/[^\p{L}\p{N}]+/gu, "-");
    element("a", { href, download: `${name}.${format.toLowerCase()}` }).click();
    URL.revokeObjectURL(href);
  }

  /** Below the drawing, which is an image and so may hold no button. */
  charts.offerToSave = (chart) => {
    if (chart.nextElementSibling?.matches(".save")) return;
    const buttons = Object.keys(FORMATS).map((format) => {
      const button = element(
        "button",
        { type: "button", "aria-label": `Save as ${format}` },
        format,
      );
      button.onclick = () =>
        save(chart, format).catch((error) =>
          siteBuild.notify(`This chart could not be saved. ${error.message}`),
        );
      return button;
    });
    chart.after(element("p", { class: "save" }, "Save ", ...buttons));
  };
}
