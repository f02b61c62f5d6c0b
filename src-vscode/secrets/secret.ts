import type { Block } from '../../src-shared/protocol';

/** Where a secret value stands in a text. */
export interface Secret {
  start: number;
  end: number;
  /** A short phrase for people, such as 'GitHub token'. */
  kind: string;
}

export const MASK = '[masked]';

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
