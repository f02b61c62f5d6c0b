// A terminal may show only some lines of a file, as `sed -n 5,9p` and `git diff` do, and a saved patch holds no more.
// The `BEGIN` line or the `kind: Secret` that marks a secret is then out of view, so it is told by its encoding.
import type { Secret } from '../secret';
import { findUnmarkedKeys } from './private-keys';

/** `  db: aHVudGVyMg==`. Its group is the value. */
const ENCODED_ENTRY =
  /^[ +-] +[\w.-]{1,253}: ["']?((?:[A-Za-z\d+/]{4}){1,1024}(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?)["']?$/dgm;

export function findInFragment(text: string, found: Secret[]): void {
  findUnmarkedKeys(text, found);
  for (const { 1: value = '', indices } of text.matchAll(ENCODED_ENTRY)) {
    const [start = 0, end = 0] = indices?.[1] ?? [];
    if (/^[ -~\n]{6,}$/.test(atob(value))) found.push({ start, end, kind: 'value of a Kubernetes Secret' });
  }
}
