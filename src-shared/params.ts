// Checks of what arrives over the socket. Each returns the value with its type, or throws an error that names it.
import { BridgeError } from './errors';

const MAX_TEXT_CHARS = 8192;
const MAX_LIST_LENGTH = 200;

/** An object from the other side, not yet checked. */
export type Fields = Record<string, unknown>;

export const invalid = (name: string, expected: string): BridgeError =>
  new BridgeError('INVALID_REQUEST', `"${name}" must be ${expected}.`);

export function checkText(value: unknown, name: string): string {
  if (typeof value === 'string' && value.length <= MAX_TEXT_CHARS) return value;
  throw invalid(name, `a string of at most ${MAX_TEXT_CHARS} characters`);
}

export function checkTexts(value: unknown, name: string): string[] {
  if (Array.isArray(value) && value.length <= MAX_LIST_LENGTH) {
    return value.map((entry) => checkText(entry, `${name}[]`));
  }
  throw invalid(name, `a list of at most ${MAX_LIST_LENGTH} strings`);
}

/** A reply is limited only by the size of its frame. */
export function checkLongText(value: unknown, name: string): string {
  if (typeof value === 'string') return value;
  throw invalid(name, 'a string');
}

export function checkFlag(value: unknown, name: string): boolean {
  if (value === undefined || typeof value === 'boolean') return value === true;
  throw invalid(name, 'true or false');
}

function checkWholeNumber(value: unknown, name: string, least: number): number {
  if (typeof value === 'number' && Number.isSafeInteger(value) && value >= least) return value;
  throw invalid(name, `a whole number, ${least} or more`);
}

export interface AtUri {
  uri: string;
}

export const checkUri = (source: Fields): AtUri => ({ uri: checkText(source.uri, 'source.uri') });

/** Names something that VS Code keeps in memory. */
export interface WithId {
  id: string;
}

export const checkId = (source: Fields): WithId => ({ id: checkText(source.id, 'source.id') });

/** 1-based. Both lines are included; `endColumn` is the first column that is not. */
export interface LinesAtUri extends AtUri {
  startLine: number;
  endLine: number;
  startColumn?: number;
  endColumn?: number;
}

export function checkLines(source: Fields): LinesAtUri {
  const number = (name: string, least: number): number =>
    checkWholeNumber(source[name], `source.${name}`, least);
  const optional = (name: string, least: number): number | undefined =>
    source[name] === undefined ? undefined : number(name, least);
  const startLine = number('startLine', 1);
  const endLine = number('endLine', startLine);
  const startColumn = optional('startColumn', 1);
  const leastEndColumn = startLine === endLine ? (startColumn ?? 1) : 1;
  const endColumn = optional('endColumn', leastEndColumn);
  return { ...checkUri(source), startLine, endLine, startColumn, endColumn };
}
