// The per-paper and opinion rules in JavaScript, as an engine that shares no code with symagg.
//
//   symagg conform -- node examples/engine.js

const sum = (values) => values.reduce((total, value) => total + value, 0);
const mean = (values) => sum(values) / values.length;

function number(text) {
  const [numerator, denominator = 1] = String(text).split("/");
  return Number(numerator) / Number(denominator);
}

// Dempster's rule multiplies b + i, d + i and i. Logarithms keep thousands of reviews from underflowing.
function opinion(shareOfIgnorance) {
  return (_, reviews, [low, high]) => {
    const logarithm = (loss) =>
      sum(reviews.map((r) => Math.log1p(-number(r.confidence) * loss((number(r.overall) - low) / (high - low)))));
    const sides = [logarithm((quality) => 1 - quality), logarithm((quality) => quality)];
    const ignorance = logarithm(() => 1);
    const largest = Math.max(...sides);
    const [support, opposition] = sides.map((side) =>
      side === -Infinity ? 0 : Math.exp(side - largest) * -Math.expm1(ignorance - side + Math.log1p(-shareOfIgnorance)),
    );
    return low + ((high - low) * support) / (support + opposition);
  };
}

// Each gets one paper's recommendations from lowest to highest, its reviews, and the scale.
const RULES = new Map(
  Object.entries({
    mean,
    median: (y) => (y[(y.length - 1) >> 1] + y[y.length >> 1]) / 2,
    "left-median": (y) => y[(y.length - 1) >> 1],
    "right-median": (y) => y[y.length >> 1],
    min: (y) => y[0],
    max: (y) => y.at(-1),
    midrange: (y) => (y[0] + y.at(-1)) / 2,
    "trimmed-mean": (y) => mean(y.length < 3 ? y : y.slice(1, -1)),
    "weighted-mean": (_, reviews) =>
      sum(reviews.map((r) => number(r.confidence) * number(r.overall))) / sum(reviews.map((r) => number(r.confidence))),
    "criteria-mean": (_, reviews) => mean(reviews.flatMap((r) => r.criteria.map(number))),
    "opinion:belief": opinion(0),
    "opinion:pignistic": opinion(1 / 2),
    "opinion:plausibility": opinion(1),
  }),
);

function answer({ rule, scale, reviews }) {
  if (!RULES.has(rule)) return { unsupported: true };
  const panels = new Map(reviews.map((review) => [review.paper, []]));
  for (const review of reviews) if (review.overall !== null) panels.get(review.paper).push(review);
  const scores = [...panels].map(([paper, panel]) => {
    const ascending = panel.map((review) => number(review.overall)).sort((a, b) => a - b);
    const score = panel.length ? RULES.get(rule)(ascending, panel, scale.map(number)) : NaN;
    return [paper, Number.isNaN(score) ? null : score]; // 0/0, as in total conflict, is no score.
  });
  return { scores: Object.fromEntries(scores) };
}

require("node:readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => {
    const request = JSON.parse(line);
    console.log(JSON.stringify({ id: request.id, ...answer(request) }));
  });
