// The book's tokenizers, worked from the tables that Python wrote. A browser test holds them to Python's.

const utf8 = (text) => [...new TextEncoder().encode(text)];

class Characters {
  constructor({ characters, unknown }) {
    Object.assign(this, { characters, unknown, ids: new Map(characters.map((each, id) => [each, id])) });
  }

  // Pairs of an id and, for a character that has no token of its own, that character.
  cut(text) {
    const pairs = [...text].map((each) => (this.ids.has(each) ? [this.ids.get(each)] : [this.unknown, each]));
    return pairs.filter(([id]) => id !== null);
  }

  decode = (ids) => ids.map((id) => this.characters[id] ?? "").join("");
}

// Part of a character decodes to \ufffd.
class Bytes {
  constructor(tables) {
    Object.assign(this, tables);
  }

  cut = (text) => this.encode(text).map((id) => [id]);

  decode(ids) {
    const bytes = Uint8Array.from(ids.flatMap((id) => this.spelling[id]));
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  }
}

class Jamo extends Bytes {
  encode(text) {
    const ids = (each) => [...each.normalize("NFD")].map((letter) => 256 + this.letters.indexOf(letter));
    return [...text].flatMap((each) => (/[가-힣ㄱ-ㅣ]/.test(each) ? ids(each) : utf8(each)));
  }

  // NFC puts letters together. One that is left over is written as it is when alone.
  decode(ids) {
    const letters = (run) => run.map((id) => this.letters[id - 256]).join("").normalize();
    const alone = (letter) => super.decode([256 + this.letters.indexOf(letter)]);
    const runs = [];
    ids.forEach((id, n) => (n && id < 256 === ids[n - 1] < 256 ? runs.at(-1).push(id) : runs.push([id])));
    return runs.map((run) => (run[0] < 256 ? super.decode(run) : letters(run).replace(/[\u1100-\u11ff]/g, alone))).join("");
  }
}

class BPE extends Bytes {
  encode(text) {
    this.newIds ??= new Map(this.merges.map((pair, n) => [String(pair), 256 + n]));
    return (text.match(new RegExp(this.word, "gu")) ?? []).flatMap((word) => {
      const ids = utf8(word);
      for (;;) {
        const merged = ids.slice(1).map((id, n) => this.newIds.get(`${ids[n]},${id}`) ?? Infinity);
        const first = Math.min(...merged);
        if (first === Infinity) return ids;
        ids.splice(merged.indexOf(first), 2, first);
      }
    });
  }
}

export const makeTokenizer = (tables) => new { Characters, Jamo, BPE }[tables.kind](tables);
