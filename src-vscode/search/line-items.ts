// A matching line as a row, which inserts the function around it.
import type * as vscode from 'vscode';
import type { Item } from '../../src-shared/protocol';
import { itemOf } from '../workspace/items';
import { nameOf } from '../workspace/path-strings';
import { definitionAround, namesDefinedIn } from './find/definitions';
import { isCode } from './find/roles';
import type { MatchingLine } from './matching-lines';

const SURROUNDING_LINES = 10;
const PREVIEW_CHARS = 160;
/** A preview starts this far before the match, or sooner if that would leave it shorter than the least. */
const PREVIEW_LEAD_CHARS = 32;
const PREVIEW_LEAST_CHARS = 54;

function previewOf({ text, column }: MatchingLine): string {
  const latestStart = text.trimEnd().length - PREVIEW_LEAST_CHARS;
  const start = Math.max(0, Math.min(column - PREVIEW_LEAD_CHARS, latestStart));
  const ellipsis = text.slice(0, start).trim() ? '…' : '';
  return ellipsis + text.slice(start, start + PREVIEW_CHARS).trim();
}

export const linesOfText = (text: string): string[] => text.replace(/\n$/, '').split('\n');

/** Outside a function, the lines on each side. A short file of one function goes whole. */
function rangeAround(uri: vscode.Uri, lines: string[], line: number): { startLine: number; endLine: number } {
  const startLine = Math.max(1, line - SURROUNDING_LINES);
  const endLine = Math.min(lines.length, line + SURROUNDING_LINES);
  const isWholeFile = startLine === 1 && endLine === lines.length;
  if (!isCode(uri.path) || (isWholeFile && namesDefinedIn(lines.join('\n')).length < 2))
    return { startLine, endLine };
  return definitionAround(lines, line) ?? { startLine, endLine };
}

/** `lines` are the file's, masked. */
export function lineItem(uri: vscode.Uri, lines: string[], match: MatchingLine, score: number): Item {
  const { line } = match;
  const { startLine, endLine } = rangeAround(uri, lines, line);
  return itemOf(
    { kind: 'snippet', uri: uri.toString(), startLine, endLine },
    { label: `${nameOf(uri.path)}:${line}`, detail: previewOf(match), line, score, isHit: true },
  );
}
