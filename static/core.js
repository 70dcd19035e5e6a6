// What the other scripts share, and permanent links. Pages are complete without any script.
// These are classic scripts, and data comes as scripts too, because file:// allows nothing else.
"use strict";

window.siteBuild = {
  settings: document.documentElement.dataset,
  loading: new Map(),

  /** Loads a script once, by its path from the site's root. After a failure it tries again. */
  load(path) {
    if (!this.loading.has(path)) {
      const script = this.element("script", { src: this.settings.root + path });
      const loaded = new Promise((resolve, reject) => {
        script.onload = () => resolve(script);
        script.onerror = () => {
          this.loading.delete(path);
          reject(new Error(`Could not load ${path}. Reload the page.`));
        };
      });
      this.loading.set(path, loaded);
      document.head.append(script);
    }
    return this.loading.get(path);
  },

  /** The value that `Page.data` wrote at `path`. */
  async data(path) {
    const script = await this.load(path);
    script.value ??= this.unpack(script.packed).json();
    return script.value;
  },

  receiveData(packed) {
    document.currentScript.packed = packed;
  },

  /** Base64 of deflated data, as a response to read it from. */
  unpack(packed) {
    const text = atob(packed);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
  },

  /** The search index, with the means to query it. See matching/index.js. */
  async index() {
    await Promise.all([this.load(this.settings.matching), this.load(this.settings.search)]);
    this.searchIndex ??= new this.SearchIndex(this.indexData);
    return this.searchIndex;
  },

  receiveIndex(data) {
    this.indexData = data;
  },

  /** Strings among the children become text, never markup. */
  element(tag, attributes = {}, ...children) {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  },

  count: (number) => String(number).replace(/\B(?=(\d{3})+$)/g, ","),

  /** As `Map.groupBy`, which Safari 16 lacks. */
  groupBy(entries, keyOf) {
    const groups = new Map();
    for (const entry of entries) {
      const key = keyOf(entry);
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key).push(entry);
    }
    return groups;
  },

  /** Lower case with no separators, so that "log softmax" and "24_Log" meet "24_LogSoftmax". */
  fold: (text) =>
    text
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, ""),

  /** A page's choices. Each is a step that Back undoes, though typing is one step in all. */
  address: {
    get: (name) => new URLSearchParams(location.search).get(name) ?? "",

    set(values, { typed = false, hash } = {}) {
      const url = new URL(location.href);
      for (const [name, value] of Object.entries(values)) {
        if (value) url.searchParams.set(name, value);
        else url.searchParams.delete(name);
      }
      if (hash !== undefined) url.hash = hash;
      if (url.href === location.href) return;
      history[typed && history.state?.typed ? "replaceState" : "pushState"]({ typed }, "", url);
      this.shown = location.search;
    },

    shown: location.search,

    /** `show` is called when Back or Forward leads to other choices. */
    onBack: (show) => addEventListener("choiceschange", show),
  },

  /** Only for the generator's own escaped HTML, the same as on the pages that it also lies on. */
  parsed: (html) => Object.assign(document.createElement("template"), { innerHTML: html }).content,

  /** Opens every fold around an element. */
  unfold(element) {
    let details = element.closest("details");
    for (; details; details = details.parentElement.closest("details")) details.open = true;
  },

  /** Tells the reader something that must not pass in silence, until they dismiss it. */
  notify(text) {
    const area =
      document.getElementById("notices") ?? this.element("div", { id: "notices", role: "alert" });
    if (!area.isConnected) document.body.append(area);
    if ([...area.querySelectorAll("span")].some((shown) => shown.textContent === text)) return;
    const dismiss = this.element("button", { type: "button", "aria-label": "Dismiss" }, "×");
    const notice = this.element(
      "p",
      { class: "warning caution" },
      this.element("span", {}, text),
      dismiss,
    );
    dismiss.onclick = () => notice.remove();
    area.append(notice);
  },

  /** What a browser remembers between pages. It may forbid that, and then nothing is. */
  remembered(key) {
    try {
      return localStorage.getItem(`site-build.${key}`);
    } catch {
      return null;
    }
  },

  remember(key, value) {
    try {
      localStorage.setItem(`site-build.${key}`, value);
    } catch {}
  },

  /** The reader's GPU: a hardware id, a family's name, or null. Choosing one fires "gpuchange". */
  gpu: {
    own: undefined,

    chosen() {
      return (this.own ?? siteBuild.remembered("gpu")) || null;
    },

    /** The one to put first. A link may name another, for its own page alone. */
    get() {
      return siteBuild.address.get("gpu") || this.chosen();
    },

    /** Given `name`, no later page need load the search index to show it. */
    set(value, name) {
      this.own = value ?? "";
      siteBuild.remember("gpu", this.own);
      if (name) siteBuild.remember(`name.${value}`, name);
      siteBuild.address.set({ gpu: "" });
      dispatchEvent(new Event("gpuchange"));
    },
  },
};

document.documentElement.classList.add("js");

{
  const wantedId = () => {
    try {
      return decodeURIComponent(location.hash.slice(1));
    } catch {
      return location.hash.slice(1);
    }
  };

  const forward = async (id, forwarding) => {
    const pages = forwarding ? await siteBuild.data(forwarding.dataset.lookup) : {};
    if (Object.hasOwn(pages, id)) location.replace(`${pages[id]}${location.search}#${id}`);
    else
      siteBuild.notify(
        `This link points to “${id}”, which is no longer on this page. It may have been removed or replaced.`,
      );
  };

  /** Opens what the address points to, going to a later page if that is where it lies. */
  const reveal = async (event) => {
    const [id, moved] = [wantedId(), document.getElementById("moved")];
    if (moved) return location.replace(moved.href + location.search);
    if (!id || id === "top") return;
    const target = document.getElementById(id);
    const forwarding = document.getElementById("forwarding");
    if (target && !forwarding?.contains(target)) {
      siteBuild.unfold(target);
      // On coming back, tables.js restores the very place that the reader left.
      if (event.type === "hashchange" || !history.state?.place) target.scrollIntoView();
      return;
    }
    await forward(id, forwarding).catch((error) => siteBuild.notify(error.message));
  };
  addEventListener("popstate", () => {
    if (siteBuild.address.shown === location.search) return;
    siteBuild.address.shown = location.search;
    dispatchEvent(new Event("choiceschange"));
  });
  addEventListener("DOMContentLoaded", reveal);
  addEventListener("hashchange", reveal);
}

// The masthead's menus close as menus do.
addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
});
addEventListener("keydown", ({ key, target }) => {
  const menu = key === "Escape" && target.closest?.(".menu[open]");
  if (!menu) return;
  menu.open = false;
  menu.querySelector("summary").focus();
});
