/** A repeatable source of choices for property tests. */
export function seeded(seed) {
  let state = (Math.imul(seed, 0x9e3779b1) ^ 0x5bd1e995) >>> 0;
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) >>> 0) / 2 ** 32;
  };
  const int = (below) => Math.floor(next() * below);
  const pick = (choices) => choices[int(choices.length)];
  const text = (pieces, most) => Array.from({ length: int(most + 1) }, () => pick(pieces)).join('');
  return { next, int, pick, text };
}
