// Words a window's proposal for the `@apply` list. The tab gets words and counts, and never the proposal, whose digests
// would let a page test a guess at a file's text.
import type { Proposal, ProposedFile } from '../../src-shared/protocol';
import { count } from '../../src-shared/text';
import type { EditList, ListedFile, NamedWindow } from '../port-methods';

/** Version 0.2 of the VS Code extension gives no `unused`. */
type AnyProposal = Omit<Proposal, 'unused'> & Partial<Proposal>;

const ACTIONS: Record<ProposedFile['action'], string> = {
  edit: 'Edit',
  create: 'Create',
  delete: 'Delete',
  rename: 'Rename',
};

/** The review has something of it to accept or to place. */
function goesToReview({ status, needsPath, canBePlaced, digest }: ProposedFile): boolean {
  if (status === 'refused') return !!needsPath || !!canBePlaced || !!digest;
  return status !== 'unchanged';
}

/** Plain code that a file has already may be only a quotation of it, and its reason says so in other words. */
const isApplied = ({ status, reason = 'Already applied.' }: ProposedFile): boolean =>
  status === 'unchanged' && /^Already \w+\.$/.test(reason);

/** `+3 −1`, `+3`, or nothing where no line changes. */
function lineCounts(files: ProposedFile[]): string {
  const added = files.reduce((sum, file) => sum + file.added, 0);
  const removed = files.reduce((sum, file) => sum + file.removed, 0);
  return [added > 0 && `+${added}`, removed > 0 && `−${removed}`].filter(Boolean).join(' ');
}

function outcomeOf(file: ProposedFile): string {
  const action = ACTIONS[file.action];
  const counts = lineCounts([file]);
  switch (file.status) {
    case 'ready':
      return `${action} ${counts}`.trim();
    case 'suggested':
      return `Suggested: ${action.toLowerCase()} ${counts}`.trim();
    case 'unchanged':
      return isApplied(file) ? 'Already applied' : 'No change';
    case 'refused':
      if (file.needsPath) return 'The review asks which file';
      return counts ? `Partly refused ${counts}` : 'Refused';
  }
}

const needsModel = ({ status, needsPath }: ProposedFile): boolean => status === 'refused' && !needsPath;

function listed(file: ProposedFile): ListedFile {
  const { path, from, reason } = file;
  const nameAt = path.lastIndexOf('/') + 1;
  const folder = path.slice(0, Math.max(nameAt - 1, 0));
  return {
    name: path.slice(nameAt) || 'Code with no path',
    place: from ? `${from} → ${path}` : folder,
    outcome: outcomeOf(file),
    reason: isApplied(file) ? undefined : reason,
    isRefused: needsModel(file),
    goesToReview: goesToReview(file),
  };
}

/** `2 files, +3 −1 · 1 suggested · 1 refused · 2 unused blocks`. Each file counts once. */
function summaryOf(files: ProposedFile[], unusedCount: number): string {
  const having = (wanted: ProposedFile['status']): ProposedFile[] =>
    files.filter(({ status }) => status === wanted);
  const ready = having('ready');
  const suggested = having('suggested').length;
  const unchanged = having('unchanged');
  const refused = files.filter(needsModel).length;
  const pathless = having('refused').length - refused;
  const areApplied = unusedCount === 0 && unchanged.every(isApplied);
  const phrases = [
    ready.length > 0 && [count(ready.length, 'file'), lineCounts(ready)].filter(Boolean).join(', '),
    suggested > 0 && `${suggested} suggested`,
    refused > 0 && `${refused} refused`,
    pathless > 0 && `${pathless} to place`,
    unchanged.length > 0 && `${unchanged.length} ${areApplied ? 'already applied' : 'unchanged'}`,
    unusedCount > 0 && count(unusedCount, 'unused block'),
  ];
  return phrases.filter(Boolean).join(' · ');
}

/** `problems` are those of other windows, for which the reply may have been meant. */
export function editListOf(window: NamedWindow, proposal: AnyProposal, problems: string[]): EditList {
  const { files, note, refusals } = proposal;
  const unused = proposal.unused?.filter(({ isRequest }) => !isRequest) ?? [];
  const { windowId, name } = window;
  const isEmpty = files.length === 0 && unused.length === 0;
  return {
    files: files.map(listed),
    unused: unused.map(({ start }) => start),
    summary: summaryOf(files, unused.length),
    note: [isEmpty && 'The last reply holds no edits.', note, ...problems].filter(Boolean).join('\n'),
    review: files.some(goesToReview) || unused.length > 0 ? { windowId, name } : undefined,
    refusals,
  };
}
