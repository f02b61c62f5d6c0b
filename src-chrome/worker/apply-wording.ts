// Puts a proposal into the words that the tab shows. The tab gets these and never the proposal, whose digests would
// let it test a guess at a file's text.
import { MAX_FRAME_BYTES, type Proposal, type ProposedFile } from '../../src-shared/protocol';
import { count, sizeOf, utf8Length } from '../../src-shared/text';
import type { EditList, ListedFile, NamedWindow, Reply } from '../port-methods';

/** Room in a frame for the request around the reply. */
const ENVELOPE_BYTES = 200;
const BY_CLIPBOARD = 'copy it with the site’s own button, and run “Apply Reply from Clipboard” in VS Code.';
const NO_EDITS = 'The last reply holds no edits.';

export const NO_REPLY = `No reply could be read on this page. If there is one, ${BY_CLIPBOARD}`;
export const UNTRUSTED =
  'It is not trusted. In VS Code, run “Workspaces: Manage Workspace Trust” and trust it.';
export const NO_ANSWER = 'It did not answer in time.';

const ACTIONS: Record<ProposedFile['action'], string> = {
  edit: 'Edit',
  create: 'Create',
  delete: 'Delete',
  rename: 'Rename',
};

/** The page closes every fence, so VS Code would take a part of a reply for the whole. */
export function whyNotWhole({ markdown, isStreaming, lacksLines }: Reply): string | undefined {
  if (isStreaming) return `The last reply is still being written. If it has in fact ended, ${BY_CLIPBOARD}`;
  if (!markdown) return NO_REPLY;
  if (lacksLines) return `This page shows only part of the last reply’s code. To apply it, ${BY_CLIPBOARD}`;
  const bytes = utf8Length(JSON.stringify(markdown)) + ENVELOPE_BYTES;
  if (bytes <= MAX_FRAME_BYTES) return undefined;
  return `The last reply is over the limit of ${sizeOf(MAX_FRAME_BYTES)}. Ask the model for fewer files at a time.`;
}

const goesToReview = ({ status, needsPath }: ProposedFile): boolean => status === 'ready' || !!needsPath;

/** `+3 −1`, `+3`, or nothing where no line changes. */
function lineCounts(files: ProposedFile[]): string {
  const added = files.reduce((sum, file) => sum + file.added, 0);
  const removed = files.reduce((sum, file) => sum + file.removed, 0);
  return [added > 0 && `+${added}`, removed > 0 && `−${removed}`].filter(Boolean).join(' ');
}

function outcomeOf(file: ProposedFile): string {
  if (file.status === 'unchanged') return 'Already applied';
  if (file.status === 'refused') return file.needsPath ? 'The review asks which file' : 'Refused';
  return `${ACTIONS[file.action]} ${lineCounts([file])}`.trim();
}

function listed(file: ProposedFile): ListedFile {
  const { path, from, status, reason } = file;
  const nameAt = path.lastIndexOf('/') + 1;
  const folder = path.slice(0, Math.max(nameAt - 1, 0));
  return {
    name: path.slice(nameAt) || 'Code with no path',
    place: from ? `${from} → ${path}` : folder,
    outcome: outcomeOf(file),
    reason: status === 'refused' ? reason : undefined,
    isRefused: status === 'refused' && !goesToReview(file),
  };
}

/** `2 files, +3 −1 · 1 refused` */
function summaryOf(files: ProposedFile[]): string {
  const reviewed = files.filter(goesToReview);
  const unchanged = files.filter(({ status }) => status === 'unchanged').length;
  const refused = files.length - reviewed.length - unchanged;
  const phrases = [
    reviewed.length > 0 && [count(reviewed.length, 'file'), lineCounts(reviewed)].filter(Boolean).join(', '),
    refused > 0 && `${refused} refused`,
    unchanged > 0 && `${unchanged} already applied`,
  ];
  return phrases.filter(Boolean).join(' · ');
}

/** `problems` are those of other windows, for which the reply may have been meant. */
export function editListOf(window: NamedWindow, proposal: Proposal, problems: string[]): EditList {
  const { files, note, refusals } = proposal;
  const { windowId, name } = window;
  return {
    files: files.map(listed),
    summary: summaryOf(files),
    note: [!files.length && NO_EDITS, note, ...problems].filter(Boolean).join('\n'),
    review: files.some(goesToReview) ? { windowId, name } : undefined,
    refusals,
  };
}

export const onlyNote = (note: string): EditList => ({ files: [], summary: '', note });
