// What `@apply` shows, and its row in the menu.
import type { Reply } from '../../port-methods';
import type { List, Row } from '../ui/list';
import type { ListedReply, RowActions } from './rows';

export const APPLY = 'apply';

/** The start of a block of code or of a patch. */
const SIGN_OF_CODE = /```|~~~|<<<|@@|\*\*\* Begin|^(---|\+\+\+|diff) /m;
/** A line such as "Delete `Makefile`" or "a.py (removed)": the verb, and inline code or a name with a dot. */
const LINE_ON_A_FILE = /^(?=.*\b(delet|remov|renam|mov)e).*(`|\.[a-z])/im;

function firstRow(listed: ListedReply, actions: RowActions): Row {
  const { review, refusals, summary } = listed;
  if (review) {
    return {
      key: APPLY,
      icon: 'apply',
      label: `Review in VS Code (${review.name})`,
      detail: summary,
      run: () => actions.review(listed),
      side: refusals && { label: 'Tell the model', run: () => actions.insert([refusals]) },
    };
  }
  if (refusals) {
    return {
      key: APPLY,
      icon: refusals.source.kind,
      label: 'Tell the model what failed',
      detail: summary,
      items: [refusals],
    };
  }
  // It takes Enter, which would otherwise send the query to the model.
  const run = (): void =>
    actions.say('There is nothing to apply. To send the message as it is, press Esc first.');
  return { key: APPLY, icon: 'apply', label: 'Nothing to apply', detail: summary, isEmpty: true, run };
}

/** `matches` are the rows of an ordinary search for the word. */
export function applyList(listed: ListedReply, matches: Row[], actions: RowActions): List {
  const { files, refusals, note } = listed;
  const first = firstRow(listed, actions);
  const fileRows = files.map(({ name, place, outcome, reason, isRefused }, index): Row => {
    const row: Row = { key: `${APPLY} ${index}`, icon: 'file', label: name, path: place, outcome, reason };
    const tellsModel = refusals && (isRefused || !first.run);
    return { ...row, run: tellsModel ? () => actions.insert([refusals]) : first.run };
  });
  // Loose matches, such as `apps/cli/factory.py`, would bury the edits.
  const namesakes = matches.filter((row) => !row.neverPreselected);
  return {
    key: APPLY,
    title: 'Edits in the last reply',
    rows: [first, ...fileRows, ...namesakes.map((row) => ({ ...row, group: `Named like “${APPLY}”` }))],
    note,
    hint: listed.review && 'Nothing is written until you accept it in VS Code',
  };
}

/** Goes by the reply's text alone. The model wrote the edits, so the user has to move to the row. */
export function applyMenuRows(
  reply: Reply | undefined,
  apply: (reply: Reply, goal: 'review' | 'list') => void,
): Row[] {
  if (!reply || reply.isStreaming || reply.lacksLines) return [];
  const holdsCode = SIGN_OF_CODE.test(reply.markdown);
  if (!holdsCode && !LINE_ON_A_FILE.test(reply.markdown)) return [];
  return [
    {
      key: APPLY,
      icon: 'apply',
      label: 'Apply Last Reply',
      detail: holdsCode ? 'It holds code' : 'It may delete or rename a file',
      run: () => apply(reply, 'review'),
      side: { label: 'Files', run: () => apply(reply, 'list') },
      neverPreselected: true,
    },
  ];
}
