import { isRecord } from '../../src-shared/peer';

/** Small enough that a piece stays among V8's young objects, which are the cheapest to make and to drop. */
export const PIECE_CHARS = 32 * 1024;
const PIECE_ITEMS = 200;

/** `JSON.stringify` of plain data, a piece at a time. In one call a large block stalls the extension host. */
export function* jsonPieces(value: unknown): Generator<string> {
  if (typeof value === 'string' && value.length > PIECE_CHARS) {
    // A surrogate pair that is cut in two becomes two escapes, which parse as the pair.
    for (let at = 0; at < value.length; at += PIECE_CHARS)
      yield (at ? '' : '"') + JSON.stringify(value.slice(at, at + PIECE_CHARS)).slice(1, -1);
    yield '"';
  } else if (Array.isArray(value) && value.length > PIECE_ITEMS) {
    for (let at = 0; at < value.length; at += PIECE_ITEMS)
      yield (at ? ',' : '[') + JSON.stringify(value.slice(at, at + PIECE_ITEMS)).slice(1, -1);
    yield ']';
  } else if (isRecord(value)) {
    const fields = Object.entries(value).filter(([, field]) => field !== undefined);
    yield '{';
    for (const [index, [key, field]] of fields.entries()) {
      yield `${index ? ',' : ''}${JSON.stringify(key)}:`;
      yield* jsonPieces(field);
    }
    yield '}';
  } else yield JSON.stringify(value);
}
