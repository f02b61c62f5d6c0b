// What `@apply` shows, and its row in the menu.
import type { ListedReply } from '../reply/review';
import type { List, Row } from '../ui/list';
import type { RowActions } from './item-rows';

export const APPLY = 'apply';

function reviewRow(listed: ListedReply, actions: RowActions): Row | undefined {
  const { review, summary } = listed;
  if (!review) return undefined;
  const run = (): void => actions.review(listed);
  return { key: APPLY, icon: 'apply', label: `Review in ${review.name}`, detail: summary, run };
}

function firstRow(listed: ListedReply, actions: RowActions): Row {
  const { refusals, summary } = listed;
  const review = reviewRow(listed, actions);
  if (review) {
    const side = refusals && { label: 'Tell the model', run: () => actions.insert([refusals]) };
    return { ...review, side };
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
  return {
    key: APPLY,
    title: 'Edits in the last reply',
    rows: [first, ...fileRows, ...matches.map((row) => ({ ...row, group: `Named like “${APPLY}”` }))],
    note,
    hint: listed.review && 'Nothing is written until you accept it in VS Code',
  };
}

/** None unless the reply holds edits. The model wrote them, so the user has to move to the row. */
export function applyMenuRows(listed: ListedReply | undefined, actions: RowActions): Row[] {
  if (!listed?.files.length) return [];
  const showFiles = (): void => actions.open(applyList(listed, [], actions));
  return [
    {
      key: APPLY,
      icon: 'apply',
      label: 'Apply Last Reply',
      detail: listed.summary,
      run: reviewRow(listed, actions)?.run ?? showFiles,
      side: { label: 'Files', run: showFiles },
      neverPreselected: true,
    },
  ];
}
