// Passes over a text of many megabytes, a step at a time. Each gives what its plain namesake gives in one call.
import { StringDecoder } from 'node:string_decoder';
import { backticksAt, fenceFor } from '../../src-shared/block/format';
import { toLf } from '../../src-shared/text';
import { STEP_CHARS, type InSteps } from '../pace';

function* slicesOf(text: string, size: number): Generator<string> {
  for (let at = 0; at < text.length; at += size) yield text.slice(at, at + size);
}

/** The decoder keeps the first bytes of a character until its last have come. */
function* decodedSlicesOf(bytes: Buffer, size: number): Generator<string> {
  const decoder = new StringDecoder('utf8');
  for (let at = 0; at < bytes.length; at += size) yield decoder.write(bytes.subarray(at, at + size));
}

function* joinedWithLf(slices: Iterable<string>): InSteps<string> {
  const converted: string[] = [];
  let followsCr = false;
  for (const slice of slices) {
    converted.push(toLf(followsCr && slice.startsWith('\n') ? slice.slice(1) : slice));
    followsCr = slice.endsWith('\r');
    yield;
  }
  const text = converted.join('');
  // Joining is the longest step, so nothing is added to it.
  yield;
  return text;
}

export function* toLfInSteps(text: string, size = STEP_CHARS): InSteps<string> {
  if (text.length <= size) return toLf(text);
  yield;
  return text.includes('\r') ? yield* joinedWithLf(slicesOf(text, size)) : text;
}

/** The text of valid UTF-8, with LF line ends. */
export function* decodeInSteps(bytes: Buffer, size = STEP_CHARS): InSteps<string> {
  if (bytes.length <= size) return toLf(bytes.toString('utf8'));
  yield;
  return yield* joinedWithLf(decodedSlicesOf(bytes, size));
}

function closingBackticks(text: string): number {
  let start = text.length;
  while (text[start - 1] === '`') start--;
  return text.length - start;
}

export function* fenceInSteps(text: string, size = STEP_CHARS): InSteps<string> {
  if (text.length <= size) return fenceFor(text);
  let fenceLength = 0;
  let openRun = 0;
  for (const slice of slicesOf(text, size)) {
    yield;
    const opening = backticksAt(slice, 0).length;
    fenceLength = Math.max(fenceLength, fenceFor(slice).length, openRun + opening + 1);
    openRun = opening === slice.length ? openRun + opening : closingBackticks(slice);
  }
  return '`'.repeat(fenceLength);
}
