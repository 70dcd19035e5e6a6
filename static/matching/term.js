// One word of a query, and how well it fits a text.
"use strict";

{
  // How well a word fits a text, and what a kernel's name adds to that.
  const [RELATED, INSIDE, START, WHOLE, IN_THE_NAME] = [1, 2, 3, 4, 4];

  /** " 24 log softmax | n 64 ": a space at each boundary, and a bar between labels. */
  const spaced = (text) =>
    ` ${text
      .normalize("NFKC")
      .replace(
        /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})|(?<=\p{L})(?=\p{N})|(?<=\p{N})(?=\p{L})/gu,
        " ",
      )
      .toLowerCase()
      .replace(/[^\p{L}\p{N},]+/gu, " ")
      .replace(/ ?, ?/g, " | ")
      .trim()} `;

  /** A folded word holds only letters and digits, so it is safe in a pattern. */
  const spelled = (word) => [...word].join(" ?");

  /** One word of a query. It may name `models` of hardware, or a number `type`. */
  class Term {
    /** Unless `loose`, a number must end where the text's does: 512 is not 5120. */
    constructor(word, related = [], loose = false) {
      this.word = word;
      const end = /\d$/.test(word) && !loose ? " " : "";
      // Inside a word, a short one may not span a boundary: "mla" is not in "gemm layer".
      const within = word.length > 4 ? spelled(word) : word;
      // Two letters are inside too many words: "ce" is not in "sequence".
      const mustStart = /^\p{L}{2}$/u.test(word) || (/^\d/.test(word) && !loose);
      const inside = mustStart ? ` ${spelled(word)}` : within;
      this.whole = new RegExp(` ${spelled(word)} `, "u");
      this.start = new RegExp(` ${spelled(word)}${end}`, "u");
      this.inside = new RegExp(inside + end, "u");
      // With the rest of its last word: "max pool" takes up "max pooling".
      this.span = new RegExp(` ${spelled(word)}${end ? "" : "\\p{L}*"}(?= )`, "u");
      const others = related.map((other) => ` ${spelled(other)}${other.length < 6 ? " " : ""}`);
      this.any = new RegExp([this.start.source, this.inside.source, ...others].join("|"), "u");
    }

    fit(text) {
      if (!this.any.test(text)) return 0;
      return this.whole.test(text)
        ? WHOLE
        : this.start.test(text)
          ? START
          : this.inside.test(text)
            ? INSIDE
            : RELATED;
    }

    names(model) {
      if (this.models) return this.models.includes(model);
      return this.whole.test(model.text) || (this.word.length > 2 && this.start.test(model.text));
    }

    /** How well it fits a kernel, apart from where and by whom that was run. */
    points(kernel) {
      if (this.type) return kernel.types.includes(this.type) ? WHOLE : 0;
      if (this.models) return WHOLE * this.whole.test(kernel.text);
      if (this.value)
        return this.whole.test(kernel.labels) || this.whole.test(kernel.text)
          ? WHOLE
          : START * kernel.labels.includes(` ${spaced(this.name).trim()} `);
      // A kernel may be named for its level, which is still no name of a kernel.
      const inName = /^level\d+$/.test(this.word) ? 0 : this.fit(kernel.text);
      return inName ? IN_THE_NAME + inName : this.fit(kernel.labels);
    }
  }

  siteBuild.matching = { RELATED, IN_THE_NAME, spaced, Term };
}
