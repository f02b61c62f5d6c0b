// What VS Code answers. Each method checks its params and calls the one function that does the work.
import { checkHoldings } from '../../src-shared/holdings';
import {
  checkBlockIds,
  checkList,
  checkFlag,
  checkLongText,
  checkText,
  checkTexts,
} from '../../src-shared/params';
import type { Handlers } from '../../src-shared/peer';
import type { EditorMethods, Target } from '../../src-shared/protocol';
import { checkSource } from '../../src-shared/check-source';
import { MAX_QUESTION_CHARS } from '../../src-shared/search/query';
import { proposeEdits } from '../apply/propose';
import type { ChunkedText } from '../chunked-text';
import { listFolder } from '../index/browse';
import { estimateSizes } from '../index/estimates';
import { findMentioned } from '../search/by-mention';
import { suggestFiles } from '../search/by-words';
import { search } from '../search/search';
import { blockOf } from '../blocks/block-of';
import { liveStates } from '../blocks/live-state';
import { sentState } from '../blocks/sent-state';
import { restoreBlock } from '../sent/given';
import { offerToSave } from '../sets/save';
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
    get_workspace: (_, job) => describeWorkspace(job),
    search: ({ query }, job) => search(checkText(query, 'query', MAX_QUERY_CHARS), job),
    suggest_files: ({ text }, job) => suggestFiles(checkText(text, 'text'), job),
    list_folder_contents: ({ uri }, job) => outbox.inTurn(() => listFolder(checkText(uri, 'uri'), job)),
    get_block: ({ source }, job) => outbox.inTurn(() => blockOf(checkSource(source), job)),
    get_live_state: (_, job) => liveStates(job),
    estimate_tokens: async ({ uris }, job) => ({
      tokens: await estimateSizes(checkTexts(uris, 'uris'), job),
    }),
    find_paths: async ({ paths, names = [] }, job) => ({
      items: await findMentioned(checkTexts(paths, 'paths'), checkTexts(names, 'names'), job),
    }),
    propose_edits: ({ reply, dryRun, claim }, job) =>
      proposeEdits(
        checkLongText(reply, 'reply'),
        { dryRun: checkFlag(dryRun, 'dryRun'), claim: checkFlag(claim, 'claim') },
        job,
      ),
    compare_sent: (params, job) => sentState(checkBlockIds({ ...params }).blockIds, job),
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
