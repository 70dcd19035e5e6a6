// Added to pages by the preview server alone: reloads on change, and shows what is broken.
"use strict";

(async () => {
  const shown = document.currentScript.dataset.site;
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const panel = make("div", { id: "preview-errors", role: "alert", hidden: true });
  document.head.append(make("link", { rel: "stylesheet", href: "/.preview/reload.css" }));
  document.body.append(panel);

  const show = (errors) => {
    const entries = errors.map(({ place, message, remedy }) =>
      make("pre", { textContent: `${place}\n${message}\n${remedy}` }),
    );
    const heading = make("h2", { textContent: "Errors in your files. The page below is the last that could be built." });
    panel.replaceChildren(...(errors.length ? [heading, ...entries] : []));
    panel.hidden = !errors.length;
  };

  for (let revision = ""; ; ) {
    // Browsers allow few connections to one server, so hidden tabs hold none.
    if (document.hidden) await new Promise((resume) => addEventListener("visibilitychange", resume, { once: true }));
    try {
      const state = await (await fetch(`/.preview/state?revision=${revision}`)).json();
      if (state.site !== shown) return location.reload();
      revision = state.revision;
      show(state.errors);
    } catch {
      await new Promise((resume) => setTimeout(resume, 1000));
    }
  }
})();
