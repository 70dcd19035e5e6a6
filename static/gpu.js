// The choice of the reader's GPU: the menu in the masthead, and the buttons on hardware pages.
"use strict";

{
  const { element, gpu } = siteBuild;
  const picker = document.getElementById("gpu");
  // A site with one GPU has no picker.
  const label = picker?.querySelector("summary");

  const choices = (index) => [
    ...index.familyPages.map(({ name }) => ({ value: name, name, text: `Any ${name}` })),
    ...index.hardware
      .filter(({ family }) => family)
      .map(({ id, name }) => ({ value: id, name, text: name })),
  ];

  /** Null for a GPU that this site does not have. */
  const nameOf = async (value) => {
    const known = siteBuild.remembered(`name.${value}`);
    if (known) return known;
    const models = (await siteBuild.index()).hardware;
    return (
      models.find(({ id }) => id === value)?.name ??
      models.find(({ family }) => family.toLowerCase() === value.toLowerCase())?.family ??
      null
    );
  };

  const showChoice = async () => {
    const [value, first] = [gpu.chosen(), gpu.get()];
    for (const button of document.querySelectorAll(".my-gpu"))
      button.setAttribute("aria-pressed", button.dataset.gpu === value);
    for (const card of document.querySelectorAll("[data-gpus]")) {
      if (card.classList.toggle("mine", card.dataset.gpus.split("|").includes(first)))
        card.parentElement.prepend(card);
    }
    const name = value && (await nameOf(value).catch(() => value));
    if (value !== gpu.chosen()) return;
    label?.replaceChildren(name?.replace(/^(NVIDIA|AMD) /, "") ?? "Your GPU");
    picker?.classList.toggle("chosen", Boolean(name));
    const isHere = document.querySelector(`[data-hardware="${CSS.escape(first ?? "")}"]`);
    if (first !== value && !isHere && !(await nameOf(first).catch(() => first)))
      siteBuild.notify(`This site has no results on “${first}”.`);
  };

  const choose = ({ value, name }) => {
    picker.open = false;
    label.focus();
    gpu.set(value, name);
  };

  picker?.addEventListener("toggle", async () => {
    if (!picker.open) return;
    const index = await siteBuild.index().catch((error) => siteBuild.notify(error.message));
    if (!index) return picker.removeAttribute("open");
    const buttons = [{ value: null, text: "No preference" }, ...choices(index)].map((choice) => {
      const button = element(
        "button",
        { type: "button", "aria-pressed": choice.value === gpu.chosen() },
        choice.text,
      );
      button.onclick = () => choose(choice);
      return button;
    });
    picker
      .querySelector("div")
      .replaceChildren(element("small", {}, "It comes first on every kernel's page."), ...buttons);
  });
  addEventListener("click", ({ target }) => {
    const { gpu: value, name } = target.closest?.(".my-gpu")?.dataset ?? {};
    if (value) gpu.set(value === gpu.chosen() ? null : value, name);
  });
  addEventListener("gpuchange", showChoice);
  showChoice();
}
