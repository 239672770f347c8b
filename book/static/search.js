// The book's search, over the INDEX that book/search.py makes. A glossary term leads to the section
// that teaches it, and a public name to its cell. Then come the sections that have all the words.

const PARTICLE = /(?<=[가-힣]{2}|\w)(에서|으로|이란|까지|부터|[은는이가을를의에와과로란도만])$/;
const MOST = 40; // results

// One form for a term's spellings: over-fitting and Overfitting, 언어 모델 and 언어모델.
const spelling = (text) =>
  text.normalize().toLowerCase().replace(/[^\p{L}\p{N}]/gu, "").replace(/is(?=ation|e)/g, "iz");

// Finds a word in any of its forms. In Korean, spaces may fall anywhere, and so may the word.
function patternOf(word) {
  const stem = word.replace(PARTICLE, "").replace(/(?<=\w{4})(ing|ed|es|s|e|y)$/, "");
  const letters = [...stem].map((letter) => ("sz".includes(letter) ? "[sz]" : letter));
  return /^\w/.test(stem) ? `(?<![a-z])${letters.join("-?")}[a-z]*` : letters.join(" ?");
}

function termsFor(query) {
  const forms = [query, query.trim().replace(PARTICLE, ""), query.trim().replace(/s$/i, "")];
  const named = (form) => INDEX.terms.filter(({ names }) => names.map(spelling).includes(spelling(form)));
  return forms.map(named).find((found) => found.length) ?? [];
}

// A heading counts most, then words that stand together. Chapters come before the other pages.
function score({ link, page, heading, text }, patterns) {
  const count = (pattern, where) => where.match(new RegExp(pattern, "gi"))?.length ?? 0;
  if (!patterns.every((pattern) => count(pattern, `${heading} ${text}`))) return 0;
  const weight = (pattern) => 4 * !!count(pattern, heading) + !!count(pattern, page) + Math.log1p(count(pattern, text));
  const total = [...patterns, patterns.join("\\W*")].reduce((sum, pattern) => sum + weight(pattern), 0);
  const isExercise = /^\d\. /.test(heading) && link.includes("#");
  return total * (/\/\d+_\w+\.html/.test(link) && !isExercise ? 2 : 1);
}

function search(query) {
  const words = query.normalize().toLowerCase().match(/[\p{L}\p{N}_]+/gu)?.slice(0, 12) ?? [];
  const patterns = words.map(patternOf);
  const at = (link) => INDEX.sections.find((section) => section.link === link);
  const name = query.trim();
  const cells = Object.hasOwn(INDEX.names, name) ? [INDEX.names[name]] : [];
  const found = [
    ...termsFor(query.normalize()).map((term) => ({ ...at(term.link), ...term })),
    ...cells.map((link) => ({ ...at(link.split("#")[0]), link, heading: name, text: "" })),
    ...(words.length ? INDEX.sections : [])
      .map((section) => ({ ...section, score: score(section, patterns) }))
      .filter((section) => section.score)
      .sort((a, b) => b.score - a.score),
  ];
  const results = found.filter(({ link }, n) => found.findIndex((each) => each.link === link) === n);
  return { results: results.slice(0, MOST), words: new RegExp(`(${patterns.join("|")})`, "gi") };
}

function node(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function excerpt(text, words) {
  const start = Math.max(0, text.search(words) - 60);
  const cut = (start ? "…" : "") + text.slice(start, start + 240) + (text.length > start + 240 ? "…" : "");
  const mark = (part, n) => (n % 2 ? node("span", { className: "highlighted" }, part) : part);
  return node("p", { className: "context" }, ...cut.split(words).map(mark));
}

addEventListener("DOMContentLoaded", () => {
  const query = new URLSearchParams(location.search).get("q") ?? "";
  document.querySelectorAll("input[name=q]").forEach((box) => (box.value = query));
  if (!query.trim()) return;
  const { results, words } = search(query);
  const items = results.map(({ link, page, heading, text }) => {
    const title = heading === page ? page : `${page} › ${heading}`;
    return node("li", {}, node("a", { href: link }, title), excerpt(text, words));
  });
  const { found, none } = document.querySelector("#search-words").dataset;
  const summary = node("p", { className: "search-summary" }, results.length ? found : none);
  document.querySelector("#search-results").append(summary, node("ul", { className: "search" }, ...items));
  // Sphinx marks these on the page that is opened next.
  const stems = query.normalize().split(/\s+/).map((word) => word.replace(PARTICLE, ""));
  localStorage.setItem("sphinx_highlight_terms", stems.join(" "));
});
