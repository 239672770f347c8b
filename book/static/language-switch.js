// The switch leads to the section that is being read, or to the same search.
for (const link of document.querySelectorAll(".language-switch")) {
  link.addEventListener("click", () => {
    const passed = [...document.querySelectorAll(".bd-article section section")].filter(
      (section) => section.getBoundingClientRect().top < innerHeight / 4,
    );
    link.hash = passed.at(-1)?.id ?? "";
    link.search = location.search;
  });
}
