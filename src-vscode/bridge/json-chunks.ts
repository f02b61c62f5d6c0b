import { textPartsOf } from '../../src-shared/joined';
import { isRecord } from '../../src-shared/peer';

/** Small enough that a piece stays among V8's young objects, which are the cheapest to make and to drop. */
export const PIECE_CHARS = 32 * 1024;
const PIECE_ITEMS = 200;

function* stringPieces(parts: string[]): Generator<string> {
  yield '"';
  for (const part of parts) {
    // A surrogate pair that is cut in two becomes two escapes, which parse as the pair.
    for (let at = 0; at < part.length; at += PIECE_CHARS)
      yield JSON.stringify(part.slice(at, at + PIECE_CHARS)).slice(1, -1);
  }
  yield '"';
}

/** `JSON.stringify` of plain data, a piece at a time. In one call a large block stalls the extension host. */
export function* jsonPieces(value: unknown): Generator<string> {
  if (typeof value === 'string' && value.length > PIECE_CHARS) {
    yield* stringPieces([value]);
  } else if (Array.isArray(value) && value.length > PIECE_ITEMS) {
    for (let at = 0; at < value.length; at += PIECE_ITEMS)
      yield (at ? ',' : '[') + JSON.stringify(value.slice(at, at + PIECE_ITEMS)).slice(1, -1);
    yield ']';
  } else if (isRecord(value)) {
    let before = '';
    yield '{';
    for (const key of Object.keys(value)) {
      const parts = key === 'text' ? textPartsOf(value) : undefined;
      if (!parts && value[key] === undefined) continue;
      yield `${before}${JSON.stringify(key)}:`;
      yield* parts ? stringPieces(parts) : jsonPieces(value[key]);
      before = ',';
    }
    yield '}';
  } else yield JSON.stringify(value);
}
