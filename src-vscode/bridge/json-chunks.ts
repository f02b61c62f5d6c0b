import { isRecord } from '../../src-shared/peer';
import { ChunkedText } from '../text/chunked-text';

/** Small enough that a chunk stays among V8's young objects, which are the cheapest to make and to drop. */
export const CHUNK_CHARS = 32 * 1024;
const CHUNK_ITEMS = 200;

/** The JSON of a string without its quotes, or of a list without its brackets. */
const innerJson = (value: string | unknown[]): string => JSON.stringify(value).slice(1, -1);

function* stringChunks(strings: string[]): Generator<string> {
  yield '"';
  for (const string of strings) {
    // A surrogate pair that is cut in two becomes two escapes, which parse as the pair.
    for (let at = 0; at < string.length; at += CHUNK_CHARS)
      yield innerJson(string.slice(at, at + CHUNK_CHARS));
  }
  yield '"';
}

function* listChunks(list: unknown[]): Generator<string> {
  yield '[';
  for (let at = 0; at < list.length; at += CHUNK_ITEMS) {
    if (at > 0) yield ',';
    yield innerJson(list.slice(at, at + CHUNK_ITEMS));
  }
  yield ']';
}

function* objectChunks(object: Record<string, unknown>): Generator<string> {
  let separator = '';
  yield '{';
  for (const [key, value] of Object.entries(object)) {
    if (value === undefined) continue;
    yield `${separator}${JSON.stringify(key)}:`;
    yield* jsonChunks(value);
    separator = ',';
  }
  yield '}';
}

/** `JSON.stringify` of plain data, a chunk at a time. In one call a large block stalls the extension host. */
export function* jsonChunks(value: unknown): Generator<string> {
  if (value instanceof ChunkedText) yield* stringChunks(value.chunks);
  else if (typeof value === 'string' && value.length > CHUNK_CHARS) yield* stringChunks([value]);
  else if (Array.isArray(value)) yield* listChunks(value);
  else if (isRecord(value)) yield* objectChunks(value);
  else yield JSON.stringify(value);
}
