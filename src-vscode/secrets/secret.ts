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
  private readonly inFiles = new Map<string, Entry>();
  private readonly valuesInFiles = new Set<string>();
  private readonly kindsOfOtherValues = new Map<string, string>();

  /** `label` stands for text that came from no file. */
  constructor(private readonly label: string) {}

  get entries(): Entry[] {
    const entries = new Map(Array.from(this.inFiles, ([key, entry]) => [key, { ...entry }]));
    for (const [value, kind] of this.kindsOfOtherValues) {
      if (!this.valuesInFiles.has(value)) countIn(entries, this.label, kind);
    }
    return [...entries.values()];
  }

  add(value: string, kind: string, path?: string): void {
    if (path !== undefined) {
      countIn(this.inFiles, path, kind);
      this.valuesInFiles.add(value);
    } else if (!this.kindsOfOtherValues.has(value)) {
      this.kindsOfOtherValues.set(value, kind);
    }
  }
}

function countIn(entries: Map<string, Entry>, path: string, kind: string): void {
  const key = `${path}\0${kind}`;
  const entry = entries.get(key) ?? { path, kind, count: 0 };
  entry.count++;
  entries.set(key, entry);
}
