// The rows for what the last reply asks: one for all of its requests, a list of them, and one for each command.
// The model wrote them, so none is preselected unless the user has typed `@asked`.
import { escapeControls } from '../../../src-shared/block/format';
import type { Answer } from '../../../src-shared/protocol';
import { queryLabel, type WithRequest } from '../../../src-shared/source-kinds';
import { count, cutShort, roughTokens } from '../../../src-shared/text';
import type { Reply, SentList } from '../../port-methods';
import { sentBadgeOf } from '../tab/items';
import type { List, Row } from '../ui/list';
import { allRows, ASKED, CHECKLIST_HINT, type Asked, type RowActions } from './rows';

const LABEL = 'Asked for';
const MAX_LABEL_CHARS = 200;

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

function sizeOf(answers: Answer[]): string {
  const tokens = roughTokens(answers.reduce((sum, answer) => sum + answer.tokens, 0));
  return answers.some(({ isLimit }) => isLimit) ? `up to ${tokens}` : tokens;
}

function projectsOf(answers: Answer[]): string {
  const names = new Set(answers.flatMap(({ item }) => item.workspaceFolderName ?? []));
  return names.size > 0 ? `, from ${[...names].join(' and ')}` : '';
}

/** What → opens. */
export function partsOfAsked(answers: Answer[]): List {
  const rows = answers.map((answer, at): Row => ({
    key: `${ASKED} ${at}`,
    icon: 'request',
    label: nameOf(answer),
    detail: answer.reason ? 'cannot be given' : sizeOf([answer]),
    reason: answer.reason && `The model is told: ${answer.reason}`,
    items: [answer.item],
  }));
  return {
    key: `${ASKED} parts`,
    title: 'Asked for in the last reply',
    rows: [...rows, ...allRows(answers.map(({ item }) => item))].map((row) => ({
      ...row,
      neverPreselected: true,
    })),
    checkboxes: true,
    hint: CHECKLIST_HINT,
  };
}

/** It shows at once, with the reply's own words, and gains its size when VS Code has answered. */
export function askedRows(asked: Asked | undefined, sent: SentList | undefined, actions: RowActions): Row[] {
  if (!asked?.requests.length) return [];
  const { requests, answers } = asked;
  const described = answers?.map((answer) => {
    const remark = answer.reason ? 'cannot be given' : sentBadgeOf(answer.item, sent);
    return remark ? `${nameOf(answer)} (${remark})` : nameOf(answer);
  });
  const parts = count(requests.filter(({ untaken }) => !untaken).length, 'request');
  const row: Row = {
    key: ASKED,
    icon: 'request',
    label: LABEL,
    detail: answers ? `${parts}, ${sizeOf(answers)}${projectsOf(answers)}` : parts,
    reason: (described ?? requests.map(labelOf)).join('  ·  '),
    side: { label: 'Choose', run: () => actions.listAsked(asked) },
    neverPreselected: true,
  };
  return [
    answers
      ? { ...row, items: answers.map(({ item }) => item) }
      : { ...row, run: () => actions.answer(asked) },
  ];
}

export function commandRows(asked: Asked | undefined, actions: RowActions): Row[] {
  return (asked?.commands ?? []).map((command) => ({
    key: `run ${command}`,
    icon: 'terminal',
    label: labelOf({ query: command }),
    detail: 'Run in VS Code…',
    run: () => actions.proposeCommand(command),
    neverPreselected: true,
  }));
}

function whyNothing(reply: Reply | undefined): string {
  if (reply?.isStreaming) return 'The last reply is still being written';
  return reply?.markdown ? 'The last reply asks for no code' : 'No reply could be read on this page';
}

/** What `@asked` shows. Its first row takes Enter, which would otherwise send the word to the model. */
export function askedList(
  reply: Reply | undefined,
  asked: Asked | undefined,
  sent: SentList | undefined,
  actions: RowActions,
): List {
  const detail = whyNothing(reply);
  const run = (): void => actions.say(`${detail}. To send the message as it is, press Esc first.`);
  const nothing: Row = { key: `${ASKED} nothing`, icon: 'request', label: LABEL, detail, isEmpty: true, run };
  const [first = nothing] = askedRows(asked, sent, actions);
  return {
    key: ASKED,
    title: `Results for '@${ASKED}'`,
    rows: [{ ...first, neverPreselected: false }, ...commandRows(asked, actions)],
  };
}
