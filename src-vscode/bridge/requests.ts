// What VS Code answers. Each method checks its params and calls the one function that does the work.
import * as vscode from 'vscode';
import { version } from '../../package.json';
import type { Handlers } from '../../src-shared/peer';
import {
  MAX_FRAME_BYTES,
  type EditorMethods,
  type FilterType,
  type Item,
  type Target,
  type Workspace,
} from '../../src-shared/protocol';
import { FIND, MAX_QUESTION_CHARS } from '../../src-shared/query';
import { SOURCE_KINDS } from '../../src-shared/source-kinds';
import { within } from '../../src-shared/time';
import { proposeEdits } from '../apply/review/current-review';
import type { Origin } from '../apply/target/origin';
import { sentState, storedBlockOf } from '../changes/for-browser';
import { keptBlock, restoreBlock } from '../changes/sent-blocks';
import { listFolder } from '../index/folder-contents';
import { filterTypeOf } from '../index/ignore-scope';
import { indexOf } from '../index/watched-index';
import { Job } from '../pace';
import { askToRun } from '../run/ask';
import { findMentioned, namesSentIn } from '../search/by-mention';
import { suggestFiles } from '../search/by-words';
import { findInstructions } from '../search/instructions';
import { offerToSave } from '../search/save-set';
import { search } from '../search/search';
import { blockOf, estimateAll, liveStates } from '../sources/block-of';
import { describeRequests } from '../sources/describe-requests';
import type { ChunkedText } from '../text/chunked-text';
import { requireTrust } from '../workspace/access';
import {
  activeEditor,
  activeFile,
  hasSelection,
  isOutputPanel,
  snippetsOf,
  tabUris,
} from '../workspace/editors';
import { authority, itemOf, windowId } from '../workspace/item-of';
import { isVersionControlData } from '../workspace/path-strings';
import { workspaceFolders } from '../workspace/paths';
import {
  checkBlockIds,
  checkFlag,
  checkList,
  checkRequests,
  checkSentIds,
  checkSource,
  checkStoredBlock,
  checkTarget,
  checkText,
  checkTexts,
  optionalText,
} from './check-params';
import { focusTimes } from './focus';
import type { Outbox } from './outbox';

const MAX_QUERY_CHARS = FIND.length + MAX_QUESTION_CHARS;

export function handlersFor(
  outbox: Outbox,
  onTarget: (target: Target | undefined) => void,
  onProposal: (conversation: string | undefined) => void,
): Handlers<EditorMethods<ChunkedText>> {
  return {
    get_workspace: (_, caller) => describeWorkspace(new Job(caller)),
    search: ({ query }, caller) => search(checkText(query, 'query', MAX_QUERY_CHARS), new Job(caller)),
    suggest_files: ({ text }, caller) => suggestFiles(checkText(text, 'text'), new Job(caller)),
    list_folder_contents: ({ uri }, caller) =>
      outbox.inTurn(() => listFolder(checkText(uri, 'uri'), new Job(caller))),
    get_block: ({ source }, caller) => outbox.inTurn(() => blockOf(checkSource(source), new Job(caller))),
    get_live_state: (_, caller) => liveStates(new Job(caller)),
    estimate_tokens: async ({ uris }, caller) => ({
      tokens: await estimateAll(checkTexts(uris, 'uris'), new Job(caller)),
    }),
    find_paths: async ({ paths, names = [] }, caller) => ({
      items: await findMentioned(checkTexts(paths, 'paths'), checkTexts(names, 'names'), new Job(caller)),
    }),
    propose_edits({ reply, dryRun, claim, blockIds = [], conversation }, caller) {
      const origin: Origin = {
        asker: 'chat',
        blockIds: checkBlockIds(blockIds),
        conversation: optionalText(conversation, 'conversation'),
      };
      const flags = { dryRun: checkFlag(dryRun, 'dryRun'), claim: checkFlag(claim, 'claim') };
      if (!flags.dryRun) onProposal(origin.conversation);
      return proposeEdits(checkText(reply, 'reply', MAX_FRAME_BYTES), origin, flags, new Job(caller));
    },
    describe_requests: async ({ sources }, caller) => ({
      answers: await describeRequests(checkRequests(sources), new Job(caller)),
    }),
    propose_command({ command, conversation, folder }) {
      const proposed = {
        command: checkText(command, 'command'),
        conversation: optionalText(conversation, 'conversation'),
        folder: optionalText(folder, 'folder'),
      };
      askToRun(proposed);
      onProposal(proposed.conversation);
      return {};
    },
    find_instructions: async (_, caller) => ({ items: await findInstructions(new Job(caller)) }),
    compare_sent: (ids, caller) => sentState(checkSentIds(ids), new Job(caller)),
    find_sent_names: async ({ blockIds, names }, caller) => ({
      names: await namesSentIn(checkBlockIds(blockIds), checkTexts(names, 'names'), new Job(caller)),
    }),
    recall_block({ blockId }) {
      const block = keptBlock(checkText(blockId, 'blockId'));
      return block ? { holds: storedBlockOf(block), checksum: block.checksum } : {};
    },
    restore_block({ blockId, holds }) {
      requireTrust();
      restoreBlock(checkText(blockId, 'blockId'), checkStoredBlock(holds));
      return {};
    },
    save_set({ sources, name = '', others = [] }) {
      offerToSave(
        checkList(sources, 'sources').map(checkSource),
        checkText(name, 'name'),
        checkTexts(others, 'others'),
      );
      return {};
    },
    register_active_target(params) {
      onTarget(checkTarget(params));
      return {};
    },
  };
}

const LISTING_MS = 1000;

async function filterTypeIn(folder: vscode.WorkspaceFolder, job: Job): Promise<FilterType> {
  if (!vscode.workspace.isTrusted) return 'default';
  const root = await within(LISTING_MS, indexOf(folder).list('', job));
  return root ? filterTypeOf(root.scope) : 'default';
}

function fileItem(uri: vscode.Uri | undefined): Item | undefined {
  if (!uri || !vscode.workspace.isTrusted || isVersionControlData(uri.path)) return undefined;
  return itemOf({ kind: 'file', uri: uri.toString() });
}

function selectionItems(): Item[] {
  const editor = activeEditor();
  if (!editor || isOutputPanel(editor.document.uri) || !hasSelection(editor)) return [];
  return snippetsOf(editor).map((source) => itemOf(source));
}

/** The answer to `get_workspace`: what this window has open, for the picker's menu. */
async function describeWorkspace(job: Job): Promise<Workspace> {
  const folders = await Promise.all(
    workspaceFolders().map(async (folder) => ({
      uri: folder.uri.toString(),
      name: folder.name,
      filterType: await filterTypeIn(folder, job),
    })),
  );
  const active = fileItem(activeFile());
  return {
    protocol: 1,
    version,
    windowId,
    authority,
    ...focusTimes(),
    name: vscode.workspace.name ?? 'No folder',
    trusted: vscode.workspace.isTrusted,
    folders,
    activeFile: active ?? null,
    openFiles: tabUris().flatMap((uri) => fileItem(uri) ?? []),
    selections: active ? selectionItems() : [],
    kinds: Object.keys(SOURCE_KINDS),
  };
}
