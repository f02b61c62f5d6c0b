import type { Block } from '../protocol';
import { count, roughly } from '../text';

export type Report = Pick<Block, 'tokens' | 'files' | 'largest' | 'leftOut' | 'masked' | 'guessed'> & {
  /** How many entries were dropped from `leftOut` to keep the report small. */
  moreLeftOut?: number;
};

const ENCODING_ADVICE = 'To settle it, set files.encoding in VS Code, or save the file as UTF-8.';

/** Whatever differs from what the user asked for, in a few words each. */
export function caveats({ leftOut, moreLeftOut = 0, masked, guessed }: Report): string[] {
  const secrets = masked.reduce((sum, entry) => sum + entry.count, 0);
  return [
    leftOut.length ? `${(leftOut.length + moreLeftOut).toLocaleString('en-US')} left out` : '',
    secrets ? `${count(secrets, 'secret')} masked` : '',
    guessed.length ? `${count(guessed.length, 'encoding')} guessed` : '',
  ].filter(Boolean);
}

export function summarize(report: Report): string {
  const files = report.files > 1 ? [count(report.files, 'file')] : [];
  return [...files, `${roughly(report.tokens)} tokens`, ...caveats(report)].join(', ');
}

export function encodingWarning({ guessed }: Report): string | undefined {
  const [first, ...more] = guessed;
  const others = more.length ? `, like that of ${count(more.length, 'other file')}` : '';
  return (
    first && `The encoding of ${first.path} was guessed (${first.encoding})${others}. ${ENCODING_ADVICE}`
  );
}

export interface ReportGroup {
  title: string;
  rows: (Pick<Block['leftOut'][number], 'path' | 'source'> & { detail: string })[];
}

export function reportGroups({
  files,
  largest,
  leftOut,
  moreLeftOut,
  masked,
  guessed,
}: Report): ReportGroup[] {
  return [
    {
      title: moreLeftOut ? `Left out (and ${moreLeftOut.toLocaleString('en-US')} more)` : 'Left out',
      rows: leftOut.map(({ path, reason, source }) => ({ path, source, detail: reason })),
    },
    {
      title: 'Masked',
      rows: masked.map(({ path, kind, count }) => ({ path, detail: `${count} × ${kind}` })),
    },
    {
      title: `Encoding guessed. ${ENCODING_ADVICE}`,
      rows: guessed.map(({ path, encoding }) => ({ path, detail: encoding })),
    },
    {
      title: 'Largest files',
      rows:
        files > 1 ? largest.map(({ path, tokens }) => ({ path, detail: `${roughly(tokens)} tokens` })) : [],
    },
  ].filter(({ rows }) => rows.length);
}
