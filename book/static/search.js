// What the book changes in Sphinx's searchtools.js. book/search.py makes the index.

// Words split as they do in the index. A particle goes, if two syllables or more stay.
const PARTICLE = /(?<=[가-힣]{2})(에서|으로|이란|[은는이가을를의에와과로란])$/;
splitQuery = (query) =>
  query
    .normalize()
    .replace(/(?<=\w)[가-힣]$|(?<=\w)[가-힣](?=\s)/g, "") // the particle in "GPT는"
    .match(/[가-힣]+|(?:(?![가-힣])[\p{Letter}\p{Number}_])+/gu)
    ?.map((word) => word.replace(PARTICLE, "")) ?? [];

// Sphinx takes a word of two letters for optional, but 모델 and 학습 are whole words. So each word
// is looked up alone, and a page must have them all. A result is [page, title, , , score].
const findAll = Search.performTermsSearch;
Search.performTermsSearch = (words, excluded) => {
  const found = [...words].map((word) => findAll(new Set([word]), excluded));
  return (found[0] ?? []).flatMap((result) => {
    const hits = found.map((results) => results.find(([page]) => page === result[0]));
    if (!hits.every(Boolean)) return [];
    result[4] = hits.reduce((sum, hit) => sum + hit[4], 0);
    return [result];
  });
};

// Chapters come before the toolbox, and in reading order. A public name leads the results only
// if it was typed in full.
Object.assign(Scorer, {
  objNameMatch: 14,
  objPartialMatch: -4,
  score([page, , , , score]) {
    const chapter = page.match(/\/(\d+)_\w+$/);
    return chapter ? score + 3 - chapter[1] / 100 : score;
  },
});

// An excerpt comes from the prose if the words are there, and never from a solution.
Search.htmlToText = (html, anchor) => {
  const article = new DOMParser().parseFromString(html, "text/html").querySelector(".bd-article");
  const frame = "h1, script, style, .headerlink, .export-label, .run-it, .live-gpt, .edition-notice";
  const folded = ".exercise-hint, .exercise-solution, summary";
  for (const element of article.querySelectorAll(`${frame}, ${folded}`)) element.remove();
  const part = (anchor && article.querySelector(`[id="${anchor.slice(1)}"]`)) || article;
  part.append(...part.querySelectorAll(".cell"));
  return part.textContent.replace(/\s+/g, " ");
};

// Sphinx centres an excerpt on a stem. Cut "penalti" to one that the text has, or start at the top.
const excerpt = Search.makeSearchSummary;
Search.makeSearchSummary = (html, stems, anchor) =>
  excerpt(html, ["", ...[...stems].map((stem) => stem.replace(/(?<=..)i$/, ""))], anchor);
