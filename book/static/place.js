// The switch leads to the place that is being read, or to the same search. Both editions have the
// same blocks in the same order, so a place is a section, a block's number in it, and a share of that.
const LINE = 100; // pixels below the top of the window, clear of the header
const blocksOf = (section) => [...section.children].filter((block) => !block.matches("section") && block.offsetHeight);

function placeBeingRead() {
  const blocks = [...document.querySelectorAll(".bd-article section")].flatMap(blocksOf);
  const passed = blocks.filter((block) => block.getBoundingClientRect().top <= LINE);
  const block = passed.sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top).at(-1);
  if (!block || scrollY === 0) return null;
  const { top, height } = block.getBoundingClientRect();
  return { id: block.parentNode.id, number: blocksOf(block.parentNode).indexOf(block), share: (LINE - top) / height };
}

for (const link of document.querySelectorAll(".language-switch")) {
  link.addEventListener("click", () => {
    const place = placeBeingRead();
    link.hash = place?.id ?? "";
    link.search = location.search;
    sessionStorage.setItem("place", JSON.stringify(place));
  });
}

// Widgets, maths and fonts arrive late and push the text down. So the page holds on to the place,
// or to a link's anchor, until the reader moves.
{
  const place = JSON.parse(sessionStorage.getItem("place"));
  sessionStorage.removeItem("place");
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  const hold = new ResizeObserver(() => {
    if (place?.id !== target.id) return target.scrollIntoView({ behavior: "instant" });
    const { top, height } = (blocksOf(target)[place.number] ?? target).getBoundingClientRect();
    scrollBy({ top: top + place.share * height - LINE, behavior: "instant" });
  });
  const isFresh = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  if (target && isFresh) hold.observe(document.querySelector(".bd-article"));
  for (const move of ["wheel", "pointerdown", "keydown"]) addEventListener(move, () => hold.disconnect(), true);
}

// On a phone, the contents of a page cover it. They close when a section is chosen.
addEventListener("click", ({ target }) => target.closest("dialog a[href^='#']")?.closest("dialog").close());
