// The lists for the last reply. `@apply` has what Enter does, then each file, then each code block that went to no
// file. `@asked` has one row for all of the reply's requests, and one for each command.
import { escapeControls } from '../../../src-shared/block/format';
import type { Answer, Item } from '../../../src-shared/protocol';
import { queryLabel, type WithRequest } from '../../../src-shared/source-kinds';
import { count, cutShort, roughTokens } from '../../../src-shared/text';
import type { Reply, SentList } from '../../port-methods';
import { sentBadgeOf } from '../tab/items';
import type { List, Row } from '../ui/list';
import {
  allRows,
  APPLY,
  ASKED,
  checklist,
  emptyRow,
  offered,
  type Asked,
  type ListedReply,
  type RowActions,
} from './rows';

const ASKED_LABEL = 'Asked for';
const MAX_LABEL_CHARS = 200;
/** More unused blocks than this share the last row, lest a tutorial's commands bury its files. */
const MAX_UNUSED_ROWS = 5;
const SHARED_ROW_CHARS = 600;

/** What Enter does with a reply: opens the review, or else tells the model what failed. */
function firstApplyRow(listed: ListedReply, actions: RowActions): Row {
  const { review, refusals, summary } = listed;
  const row = { key: APPLY, icon: 'apply', detail: summary } as const;
  if (review) {
    const side = refusals && { label: 'Tell the model', run: () => actions.insert([refusals]) };
    return { ...row, label: `Review in VS Code (${review.name})`, run: () => actions.review(listed), side };
  }
  if (refusals) return { ...row, icon: 'refusals', label: 'Tell the model what failed', items: [refusals] };
  const isInPanel = listed.reply?.hasUnreadPanel && !listed.files.length;
  const label = isInPanel ? 'The reply’s code is in a panel' : 'Nothing to apply';
  return emptyRow({ ...row, label }, 'There is nothing to apply', actions);
}

function unusedRows(starts: string[], run: Row['run']): Row[] {
  const rowFor = (label: string, index: number): Row => ({
    key: `${APPLY} unused ${index}`,
    icon: 'snippet',
    label: label || 'An empty block',
    group: 'Unused blocks, which you can place in the review',
    run,
  });
  if (starts.length <= MAX_UNUSED_ROWS) return starts.map(rowFor);
  const alone = starts.slice(0, MAX_UNUSED_ROWS - 1);
  const others = starts.slice(alone.length);
  const reason = cutShort(others.join('  ·  '), SHARED_ROW_CHARS);
  return [...alone.map(rowFor), { ...rowFor(`${others.length} more`, alone.length), reason }];
}

/** What `@apply` shows. `matches` are the rows of an ordinary search for the word, such as `apply.py`. */
export function applyList(listed: ListedReply, matches: Row[], actions: RowActions): List {
  const { files, unused, refusals, note } = listed;
  const first = firstApplyRow(listed, actions);
  const fileRows = files.map(({ name, place, outcome, reason, isRefused, goesToReview }, index): Row => {
    const row: Row = { key: `${APPLY} ${index}`, icon: 'file', label: name, path: place, outcome, reason };
    const tellsModel = refusals && ((isRefused && !goesToReview) || !first.run);
    return { ...row, run: tellsModel ? () => actions.insert([refusals]) : first.run };
  });
  // Loose matches, such as `apps/cli/factory.py`, would bury the edits.
  const namesakes = matches.filter((row) => !row.neverPreselected);
  return {
    key: APPLY,
    title: 'Edits in the last reply',
    rows: [
      first,
      ...fileRows,
      ...unusedRows(unused, first.run),
      ...namesakes.map((row) => ({ ...row, group: `Named like “${APPLY}”` })),
    ],
    note,
    hint: listed.review && 'Nothing is written until you accept it in VS Code',
  };
}

function labelOf(request: WithRequest): string {
  if (request.untaken) return `${request.untaken} more`;
  return cutShort(escapeControls(queryLabel(request)), MAX_LABEL_CHARS);
}

/** A file goes by its own path, of which the model may have given only the end. */
function nameOf({ item, reason }: Answer): string {
  const { source, path, label } = item;
  if (path && !reason && !('query' in source && source.query.startsWith('tree:'))) {
    return escapeControls(path.slice(0, path.lastIndexOf('/') + 1) + label);
  }
  return source.kind === 'request' ? labelOf(source) : label;
}

const itemsOf = (answers: Answer[]): Item[] => answers.map(({ item }) => item);

function sizeOf(answers: Answer[]): string {
  const tokens = roughTokens(answers.reduce((sum, answer) => sum + answer.tokens, 0));
  return answers.some(({ isLimit }) => isLimit) ? `up to ${tokens}` : tokens;
}

function projectsOf(answers: Answer[]): string {
  const names = new Set(answers.flatMap(({ item }) => item.workspaceFolderName ?? []));
  return names.size > 0 ? `, from ${[...names].join(' and ')}` : '';
}

/** What → opens. */
function partsOfAsked(answers: Answer[]): List {
  const rows = answers.map((answer, at): Row => ({
    key: `${ASKED} ${at}`,
    icon: 'request',
    label: nameOf(answer),
    detail: answer.reason ? 'cannot be given' : sizeOf([answer]),
    reason: answer.reason && `The model is told: ${answer.reason}`,
    items: [answer.item],
  }));
  return checklist('Asked for in the last reply', offered([...rows, ...allRows(itemsOf(answers))]));
}

/** It shows at once, with the reply's own words, and gains its size when VS Code has answered. */
export function askedRows(asked: Asked | undefined, sent: SentList | undefined, actions: RowActions): Row[] {
  if (!asked?.requests.length) return [];
  const { requests, answers, whenAnswered } = asked;
  const described = answers?.map((answer) => {
    const remark = answer.reason ? 'cannot be given' : sentBadgeOf(answer.item, sent);
    return remark ? `${nameOf(answer)} (${remark})` : nameOf(answer);
  });
  const parts = count(requests.filter(({ untaken }) => !untaken).length, 'request');
  const row: Row = {
    key: ASKED,
    icon: 'request',
    label: ASKED_LABEL,
    detail: answers ? `${parts}, ${sizeOf(answers)}${projectsOf(answers)}` : parts,
    reason: (described ?? requests.map(labelOf)).join('  ·  '),
    side: { label: 'Choose', run: () => actions.load('Looking…', () => whenAnswered.then(partsOfAsked)) },
    items: answers && itemsOf(answers),
    run: answers ? undefined : () => actions.insert(whenAnswered.then(itemsOf)),
  };
  return [row];
}

export function commandRows(asked: Asked | undefined, actions: RowActions): Row[] {
  return (asked?.commands ?? []).map((command) => ({
    key: `run ${command}`,
    icon: 'terminal',
    label: labelOf({ query: command }),
    detail: 'Run in VS Code…',
    run: () => actions.proposeCommand(command),
  }));
}

function whyNothing(reply: Reply | undefined): string {
  if (reply?.isStreaming) return 'The last reply is still being written';
  return reply?.markdown ? 'The last reply asks for no code' : 'No reply could be read on this page';
}

/** What `@asked` shows. */
export function askedList(
  reply: Reply | undefined,
  asked: Asked | undefined,
  sent: SentList | undefined,
  actions: RowActions,
): List {
  const nothing = emptyRow(
    { key: `${ASKED} nothing`, icon: 'request', label: ASKED_LABEL },
    whyNothing(reply),
    actions,
  );
  const [first = nothing] = askedRows(asked, sent, actions);
  return { key: ASKED, title: `Results for '@${ASKED}'`, rows: [first, ...commandRows(asked, actions)] };
}
