// A secret that has been found: where it stands, how it is masked, and how it is counted.
import type { Block } from '../../src-shared/protocol';

/** Where a secret value stands in a text. */
export interface Secret {
  start: number;
  end: number;
  /** A short phrase for people, such as 'GitHub token'. */
  kind: string;
}

export const MASK = '[masked]';

/** The same secrets, with their offsets in a text that has `offset` more characters before them. */
export const movedBy = (offset: number, secrets: Secret[]): Secret[] =>
  secrets.map(({ start, end, kind }) => ({ start: start + offset, end: end + offset, kind }));

/** Sorts secrets and joins those that touch. It changes the list and the secrets that it is given. */
export function inOrderAndApart(found: Secret[]): Secret[] {
  const merged: Secret[] = [];
  for (const secret of found.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (!last || secret.start > last.end) merged.push(secret);
    else last.end = Math.max(last.end, secret.end);
  }
  return merged;
}

/** `text.slice(from, to)` with its secrets masked, on as many lines as before. */
export function maskSecrets(text: string, secrets: Secret[], from = 0, to = text.length): string {
  let masked = '';
  let at = from;
  for (const secret of secrets) {
    if (secret.start >= to) break;
    const start = Math.max(secret.start, at);
    const end = Math.min(secret.end, to);
    if (start >= end) continue;
    masked += text.slice(at, start) + text.slice(start, end).replace(/[^\n]+/g, MASK);
    at = end;
  }
  return masked + text.slice(at, to);
}

type Entry = Block['masked'][number];

/**
 * Counts masked secrets. In a file each place counts, since each is a line that the reader cannot see. Elsewhere
 * each value counts once: a bundle quotes a command at its start, at its exit and as the failure.
 */
export class SecretTally {
  private readonly found: { value: string; kind: string; path?: string }[] = [];

  /** `label` stands for text that came from no file. */
  constructor(private readonly label: string) {}

  add(value: string, kind: string, path?: string): void {
    this.found.push({ value, kind, path });
  }

  get entries(): Entry[] {
    const counted = this.found.filter(({ path }) => path !== undefined);
    const values = new Set(counted.map(({ value }) => value));
    for (const secret of this.found) {
      if (!values.has(secret.value)) counted.push(secret);
      values.add(secret.value);
    }
    const entries = new Map<string, Entry>();
    for (const { kind, path = this.label } of counted) {
      const key = `${path}\0${kind}`;
      entries.set(key, { path, kind, count: (entries.get(key)?.count ?? 0) + 1 });
    }
    return [...entries.values()];
  }
}
