export const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'));

/** `a|b|c` for `a b c`, so that a long list can run over several lines. */
export const wordsOf = (list: string): string => list.split(/\s+/).join('|');
