// How numbers and comparisons are worded: the twin of words.py and units.py, and tested against them.
// A `gain` is how many times better: 2 is twice as fast, or half the memory.
// A `metric` has a `name`, a `unit` and which way is `better`.
"use strict";

{
  const LEVEL = "level";
  const TOO_NOISY = "too noisy to tell";
  const IN_DOUBT = "may be invalid";
  const UNCONFIRMED = "too few reruns to be sure";
  const CLOSE = 1.02;
  const TIME = { name: "latency", unit: "ns", better: "lower" };
  const TIME_UNITS = [
    ["s", 1e9],
    ["ms", 1e6],
    ["µs", 1e3],
  ];

  const formats = [];

  /** Rounds the exact value, and a half to even, as Python does and `toFixed` does not. */
  function fixed(value, decimals) {
    formats[decimals] ??= new Intl.NumberFormat("en-US", {
      minimumFractionDigits: decimals,
      maximumFractionDigits: decimals,
      roundingMode: "halfEven",
    });
    return formats[decimals].format(value.toFixed(60));
  }

  /** At least `digits` significant digits, with no exponent: 6.50, 20.9, 12,300. */
  function figure(value, digits = 3) {
    if (!value) return "0";
    const exponent = Number(value.toExponential(digits - 1).split("e")[1]);
    return fixed(value, Math.min(20, Math.max(0, digits - 1 - exponent)));
  }

  function amount(value, unit) {
    const [name, size] = (unit === "ns" && TIME_UNITS.find(([, size]) => value >= size)) || [
      unit,
      1,
    ];
    return `${figure(value / size)} ${name}`;
  }

  const counted = (count, noun, plural = `${noun}s`) =>
    `${fixed(count, 0)} ${count === 1 ? noun : plural}`;

  /** `a, b and c`, or `a, b, c and 7 more`. */
  function listed(items, most = 4) {
    const shown =
      items.length > most
        ? [...items.slice(0, most - 1), `${fixed(items.length - most + 1, 0)} more`]
        : items;
    return [shown.slice(0, -1).join(", "), shown.at(-1)].filter(Boolean).join(" and ");
  }

  const isSpeed = (metric) => metric.unit === "ns" || metric.better === "higher";
  const factorOf = (ratio) => Math.max(ratio, 1 / ratio);

  function digitsOf(ratio) {
    if (ratio === Infinity) return "∞";
    if (ratio < 0.1) return figure(ratio, 2);
    if (Number(fixed(ratio, 2)) < 2) return fixed(ratio, 2);
    return fixed(ratio, Number(fixed(ratio, 1)) < 10 ? 1 : 0);
  }

  const times = (ratio) => `${digitsOf(ratio)}×`;

  function ratioSpan(low, high) {
    const closest = Math.min(Math.abs(low - 1), Math.abs(high - 1));
    const decimals = closest === 0 || closest >= 0.005 ? 2 : closest >= 0.0005 ? 3 : 4;
    return [low, high]
      .map((end) => (end >= 0.1 && end < 10 ? fixed(end, decimals) : digitsOf(end)))
      .join("–");
  }

  /** `4.1× slower`, `33% more memory`, `level` or `too noisy to tell`. */
  function compared(gain, metric = TIME, { tie = false } = {}) {
    if (tie) return factorOf(gain) < CLOSE ? LEVEL : TOO_NOISY;
    return comparedRange([gain], metric);
  }

  /** `1.20–1.80× faster`, of gains that all lie on one side of 1. */
  function comparedRange(gains, metric = TIME) {
    const ordered = gains.toSorted((a, b) => factorOf(a) - factorOf(b));
    const [least, most] = [ordered[0], ordered.at(-1)];
    if (digitsOf(factorOf(most)) === "1.00") return LEVEL;
    const asFactor = isSpeed(metric) || factorOf(most) >= 2;
    const size = (gain) =>
      asFactor ? digitsOf(factorOf(gain)) : fixed(Math.abs(1 / gain - 1) * 100, 0);
    const ends = [...new Set([size(least), size(most)])];
    return `${ends.join("–")}${asFactor ? "×" : "%"} ${comparative(metric, { better: most > 1 })}`;
  }

  /** `faster`, `slower`, `less memory` or `more memory`. */
  function comparative(metric = TIME, { better = true } = {}) {
    if (isSpeed(metric)) return better ? "faster" : "slower";
    return `${better ? "less" : "more"} ${metric.name}`;
  }

  /** `4.1× faster than eager`, `level with eager` or `too noisy to tell from eager`. */
  function against(gain, rival, metric = TIME, options = {}) {
    const text = compared(gain, metric, options);
    const link = { [LEVEL]: "with", [TOO_NOISY]: "from" }[text] ?? "than";
    return `${text} ${link} ${rival}`;
  }

  /** `Triton is 4.1× faster than eager`, or `Triton uses 33% more memory`. */
  function claim(name, gain, rival = "", metric = TIME, options = {}) {
    const text = compared(gain, metric, options);
    const verb = isSpeed(metric) || text === LEVEL || text === TOO_NOISY ? "is" : "uses";
    return `${name} ${verb} ${rival ? against(gain, rival, metric, options) : text}`;
  }

  /** `7% off the best`, or `4.1× off the best`. `behind` is 1 for the best itself. */
  function offTheBest(behind) {
    if (behind >= 2) return `${times(behind)} off the best`;
    const percent = fixed((behind - 1) * 100, 0);
    return percent === "0" ? "level with the best" : `${percent}% off the best`;
  }

  const superlative = (metric = TIME) => (isSpeed(metric) ? "fastest" : `least ${metric.name}`);
  const isBest = (metric = TIME) => `${isSpeed(metric) ? "is" : "uses the"} ${superlative(metric)}`;
  const onlyTimed = (name, metric = TIME) =>
    `Only ${name} was ${isSpeed(metric) ? "timed" : "measured"} here`;
  const inDoubt = (count, noun = "result") => `${counted(count, noun)} ${IN_DOUBT}`;

  siteBuild.words = {
    LEVEL,
    TOO_NOISY,
    IN_DOUBT,
    UNCONFIRMED,
    CLOSE,
    figure,
    amount,
    counted,
    listed,
    isSpeed,
    factorOf,
    times,
    ratioSpan,
    compared,
    comparedRange,
    comparative,
    against,
    claim,
    offTheBest,
    superlative,
    isBest,
    onlyTimed,
    inDoubt,
  };
}
