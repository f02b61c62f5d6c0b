/**
 * A long text that is joined only when someone needs it whole. Joining copies megabytes, and one letter
 * beyond Latin-1 doubles the size of the copy, while a socket can take the chunks as they are.
 */
export class ChunkedText {
  constructor(readonly chunks: string[]) {}

  toString(): string {
    return this.chunks.join('');
  }

  toJSON(): string {
    return this.toString();
  }
}
