import type { Version } from '../activity/bundle-schema';

/** `a.ts (HEAD)` and `a.ipynb (cell 2)`. The name of a file as it stands gains nothing. */
export function withVersion(name: string, { revision, cell }: Version): string {
  const words = [revision, cell && `cell ${cell}`].filter(Boolean).join(', ');
  return words ? `${name} (${words})` : name;
}
