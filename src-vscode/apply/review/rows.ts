// The rows of the review's list, as plain data:
//
//   cart.py        suggested +4 −2 · src
//   config.py      refused +1 −1
//     Refused edit LIMIT = 5
//       “LIMIT = 4” is not in the file.
//   Unused block   npm install
//   Run            npm install
import { escapeControls } from '../../../src-shared/block/format';
import { nameOf } from '../../workspace/path-strings';
import { isOffered, type LooseCode, type PlannedFile } from '../plan/project';
import { cautionsFor, type EditorSetup } from './cautions';
import { asShown, type Contents, type Entry } from './contents';

export interface Row {
  /** The same from one drawing to the next, so that the selection stays. */
  id: string;
  /** A `caution` or a `remark` is one line of a sentence about the row above it. */
  kind: PlannedFile['status'] | 'loose' | 'command' | 'caution' | 'remark';
  label: string;
  description: string;
  tooltip: string;
  children: Row[];
  /** The file that Enter shows. */
  entry?: Entry;
  /** The code that Enter places. */
  code?: LooseCode;
  /** The command that Enter asks about. */
  command?: string;
}

/** A list does not wrap its rows, and this many characters fit a side bar of the usual width. */
const WIDTH = 32;
const LINE = new RegExp(`\\S.{0,${WIDTH - 1}}(?=\\s|$)|\\S{1,${WIDTH}}`, 'gu');
const MAX_TOOLTIP_LINES = 20;
const MAX_TOOLTIP_CHARS = 2000;

function addSentence(parent: Row, kind: 'caution' | 'remark', sentence = ''): void {
  const tooltip = escapeControls(sentence);
  for (const [at, description] of (tooltip.match(LINE) ?? []).entries()) {
    const id = `${parent.id}/${parent.children.length}`;
    parent.children.push({
      ...parent,
      id,
      kind: at === 0 ? kind : 'remark',
      label: '',
      description,
      tooltip,
      children: [],
    });
  }
}

/** Such as `suggested +4 −2 · new`. */
export function stateOf(planned: PlannedFile): string {
  const { status, action, from, added, removed } = planned;
  if (!isOffered(planned)) return status === 'unchanged' ? 'already there' : status;
  const change = { edit: '', create: ' · new', delete: ' · deleted', rename: ` · renamed from ${from}` }[
    action
  ];
  return escapeControls(`${status} +${added} −${removed}${change}`);
}

function codeRow(code: LooseCode, id: string, label: string): Row {
  const text = code.lines.slice(0, MAX_TOOLTIP_LINES).join('\n').slice(0, MAX_TOOLTIP_CHARS);
  const tooltip = `Line ${code.line} of the reply. ${code.reason ?? ''}\n\n${text}`;
  const description = escapeControls(code.start);
  const row: Row = { id, kind: 'loose', label, description, tooltip, children: [], code };
  addSentence(row, 'remark', code.reason);
  return row;
}

function fileRow(entry: Entry, setup: EditorSetup): Row {
  const planned = asShown(entry);
  const { path, status, reason, loose = [] } = planned;
  const name = nameOf(path);
  const folder = path.slice(0, -name.length - 1);
  const row: Row = {
    id: entry.id,
    kind: status,
    label: escapeControls(name) || 'Code with no path',
    description: stateOf(planned) + (folder && ` · ${escapeControls(folder)}`),
    tooltip: escapeControls(`${path}: ${stateOf(planned)}. ${reason ?? ''}`),
    children: [],
    entry: isOffered(planned) ? entry : undefined,
    code: isOffered(planned) ? undefined : loose[0],
  };
  for (const caution of isOffered(planned) ? cautionsFor(planned, setup) : [])
    addSentence(row, 'caution', caution);
  if (!loose.some((code) => code.reason)) addSentence(row, 'remark', reason);
  for (const [at, code] of loose.entries()) {
    row.children.push(codeRow(code, `${row.id} edit ${code.line} ${at}`, 'Refused edit'));
  }
  return row;
}

function commandRow(command: string, id: string): Row {
  const description = escapeControls(command);
  return { id, kind: 'command', label: 'Run…', description, tooltip: description, children: [], command };
}

export function rowsOf({ id, entries, unused, commands }: Contents, setup: EditorSetup): Row[] {
  const blocks = unused.map((code, at) => codeRow(code, `${id} block ${code.line} ${at}`, 'Unused block'));
  const runs = commands.map((command, at) => commandRow(command, `${id} command ${at}`));
  return [...entries.map((entry) => fileRow(entry, setup)), ...blocks, ...runs];
}
