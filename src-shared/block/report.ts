// Tells the user what a block holds, and how that differs from what they asked for.
import type { Block, LeftOut } from '../protocol';
import { count, grouped, roughTokens } from '../text';

export type Report = Pick<Block, 'tokens' | 'files' | 'largest' | 'leftOut' | 'masked' | 'guessed'> & {
  /** How many entries were dropped from `leftOut` to keep the report small. */
  moreLeftOut?: number;
};

export interface ReportGroup {
  title: string;
  rows: (Pick<LeftOut, 'path' | 'source'> & { detail: string })[];
}

const LARGEST_FILES_LISTED = 5;
const ENCODING_ADVICE = 'To settle it, set files.encoding in VS Code, or save the file as UTF-8.';

const UNMASKING_ADVICE = 'If a mask is wrong, open the file in VS Code and run Send File to Chat Unmasked.';

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

const isCut = ({ kind }: LeftOut): boolean => kind === 'cut';
const isMissing = (entry: LeftOut): boolean => !isCut(entry);

export const largestOf = (files: Report['largest']): Report['largest'] =>
  files.toSorted((a, b) => b.tokens - a.tokens).slice(0, LARGEST_FILES_LISTED);

/** `auth.ts`, or `3 blocks`. */
export const titleOf = (blocks: Pick<Block, 'metadata'>[]): string =>
  blocks.length > 1 ? count(blocks.length, 'block') : (blocks[0]?.metadata.label ?? '');

/** One report for blocks that are sent or copied together. */
export function combineReports(reports: Report[]): Report {
  return {
    tokens: sum(reports.map((report) => report.tokens)),
    files: sum(reports.map((report) => report.files)),
    largest: largestOf(reports.flatMap((report) => report.largest)),
    leftOut: reports.flatMap((report) => report.leftOut),
    moreLeftOut: sum(reports.map((report) => report.moreLeftOut ?? 0)),
    masked: reports.flatMap((report) => report.masked),
    guessed: reports.flatMap((report) => report.guessed),
  };
}

/** Whatever differs from what the user asked for, in a few words each: `3 left out`. */
export function caveats({ leftOut, moreLeftOut = 0, masked, guessed }: Report): string[] {
  const secrets = sum(masked.map((entry) => entry.count));
  const missing = leftOut.filter(isMissing).length + moreLeftOut;
  const said: string[] = [];
  if (missing > 0) said.push(`${grouped(missing)} left out`);
  if (leftOut.some(isCut)) said.push('cut short');
  if (secrets > 0) said.push(`${count(secrets, 'secret')} masked`);
  if (guessed.length > 0) said.push(`${count(guessed.length, 'encoding')} in doubt`);
  return said;
}

/** `12 files, ~4.5k tokens, 3 left out` */
export function summarize(report: Report): string {
  const files = report.files > 1 ? [count(report.files, 'file')] : [];
  return [...files, roughTokens(report.tokens), ...caveats(report)].join(', ');
}

export function encodingWarning({ guessed }: Report): string | undefined {
  const [first, ...more] = guessed;
  if (!first) return undefined;
  const others = more.length > 0 ? `, like that of ${count(more.length, 'other file')}` : '';
  return `The encoding of ${first.path} may be wrong (${first.encoding})${others}. ${ENCODING_ADVICE}`;
}

/** The report in full, without its empty groups. */
export function reportGroups(report: Report): ReportGroup[] {
  const { files, leftOut, moreLeftOut, masked, guessed } = report;
  const largest = files > 1 ? report.largest : [];
  const groups: ReportGroup[] = [
    {
      title: moreLeftOut ? `Left out (and ${grouped(moreLeftOut)} more)` : 'Left out',
      rows: leftOut.filter(isMissing).map(({ path, reason, source }) => ({ path, source, detail: reason })),
    },
    {
      title: 'Cut short',
      rows: leftOut.filter(isCut).map(({ path, reason }) => ({ path, detail: reason })),
    },
    {
      title: files > 0 ? `Masked. ${UNMASKING_ADVICE}` : 'Masked',
      rows: masked.map(({ path, kind, count }) => ({ path, detail: `${count} × ${kind}` })),
    },
    {
      title: `Encoding in doubt. ${ENCODING_ADVICE}`,
      rows: guessed.map(({ path, encoding }) => ({ path, detail: encoding })),
    },
    {
      title: 'Largest files',
      rows: largest.map(({ path, tokens }) => ({ path, detail: roughTokens(tokens) })),
    },
  ];
  return groups.filter(({ rows }) => rows.length > 0);
}
