// A site with no public address still has the one that it is being read at. Write that into the
// notebook's first cell, which then installs the package from there.
for (const link of document.querySelectorAll(".run-it[data-local] a[href$='.ipynb']")) {
  link.addEventListener("click", async (event) => {
    if (location.protocol === "file:") return;
    event.preventDefault();
    const notebook = await (await fetch(link.href)).text();
    const filled = notebook.replace('site = \\"\\"', () => `site = \\"${new URL(".", link.href)}\\"`);
    const href = URL.createObjectURL(new Blob([filled], { type: "application/x-ipynb+json" }));
    Object.assign(document.createElement("a"), { href, download: link.href.split("/").pop() }).click();
  });
}
