// What VS Code answers. Each method checks its params and calls the one function that does the work.
import { checkSource } from '../../src-shared/check-source';
import {
  checkBlockIds,
  checkFlag,
  checkList,
  checkLongText,
  checkText,
  checkTexts,
} from '../../src-shared/params';
import type { Handlers } from '../../src-shared/peer';
import type { EditorMethods, Target } from '../../src-shared/protocol';
import { MAX_QUESTION_CHARS } from '../../src-shared/query';
import { proposeEdits } from '../apply/review/current-review';
import { checkHoldings } from '../changes/check-holdings';
import { restoreBlock } from '../changes/given';
import { sentState } from '../changes/sent-state';
import { estimateSizes, listFolder } from '../index/folder-contents';
import { Job } from '../pace';
import { findMentioned } from '../search/by-mention';
import { suggestFiles } from '../search/by-words';
import { offerToSave } from '../search/save-set';
import { search } from '../search/search';
import { blockOf } from '../sources/block-of';
import { liveStates } from '../sources/live-state';
import type { ChunkedText } from '../text/chunked-text';
import { requireTrust } from '../workspace/access';
import { describeWorkspace } from './describe';
import type { Outbox } from './outbox';
import { checkTarget } from './target';

const MAX_QUERY_CHARS = 'find:'.length + MAX_QUESTION_CHARS;

export function handlersFor(
  outbox: Outbox,
  onTarget: (target: Target | undefined) => void,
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
      tokens: await estimateSizes(checkTexts(uris, 'uris'), new Job(caller)),
    }),
    find_paths: async ({ paths, names = [] }, caller) => ({
      items: await findMentioned(checkTexts(paths, 'paths'), checkTexts(names, 'names'), new Job(caller)),
    }),
    propose_edits: ({ reply, dryRun, claim }, caller) =>
      proposeEdits(
        checkLongText(reply, 'reply'),
        { dryRun: checkFlag(dryRun, 'dryRun'), claim: checkFlag(claim, 'claim') },
        new Job(caller),
      ),
    compare_sent: (params, caller) => sentState(checkBlockIds({ ...params }).blockIds, new Job(caller)),
    restore_block({ blockId, holds }) {
      requireTrust();
      restoreBlock(checkText(blockId, 'blockId'), checkHoldings(holds));
      return {};
    },
    save_set({ sources, name = '' }) {
      offerToSave(checkList(sources, 'sources').map(checkSource), checkText(name, 'name'));
      return {};
    },
    register_active_target(params) {
      onTarget(checkTarget(params));
      return {};
    },
  };
}
