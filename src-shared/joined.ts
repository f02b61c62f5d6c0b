const partsOf = new WeakMap<object, string[]>();

/**
 * Gives `fields` a `text` that is joined only if it is read. Joining copies megabytes, and one letter beyond
 * Latin-1 doubles the size of the copy, while a socket can take the parts as they are.
 */
export function withJoinedText<T extends object>(fields: T, parts: string[]): T & { text: string } {
  let joined: string | undefined;
  const whole = {
    ...fields,
    get text(): string {
      return (joined ??= parts.join(''));
    },
  };
  partsOf.set(whole, parts);
  return whole;
}

/** The parts of the `text` of something that `withJoinedText` made. */
export const textPartsOf = (whole: object): string[] | undefined => partsOf.get(whole);
