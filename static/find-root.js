// For the 404 page of a site with no base_url: looks upward for the folder that holds the site.
(async () => {
  const link = document.getElementById("home");
  let folder = new URL(".", location.href);
  while (location.protocol !== "file:") {
    const found = await fetch(new URL(link.dataset.landmark, folder), { method: "HEAD" });
    if (found.ok) break;
    if (folder.pathname === "/") return;
    folder = new URL("..", folder);
  }
  link.href = new URL("index.html", folder);
  link.hidden = false;
})();
