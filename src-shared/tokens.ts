/** About how many tokens a model will count in `text`. */
export function estimateTokens(text: string): number {
  return Math.ceil(text.length / 4);
}

/** A rougher estimate, for a file of which only the size is known. */
export function tokensForBytes(bytes: number): number {
  return Math.ceil(bytes / 4);
}
