import type { Handlers } from '../../src-shared/peer';
import type { EditorMethods, Target } from '../../src-shared/protocol';
import { estimateSizes, listFolder } from '../index/browse';
import { findMentioned } from '../search/by-exact-path';
import { search } from '../search/search';
import { blockOf } from '../sources/block-of';
import { describeWorkspace } from './describe';
import * as check from './params';

interface Asker {
  setTarget: (target: Target | undefined) => void;
  /** Runs work whose reply may be large once the asker has read the earlier ones. */
  inTurn: <T>(work: () => Promise<T>) => Promise<T>;
}

export const handlersFor = ({ setTarget, inTurn }: Asker): Handlers<EditorMethods> => ({
  get_workspace: (_, job) => describeWorkspace(job),
  search: ({ query }, job) => search(check.text(query, 'query'), job),
  list_folder_contents: ({ uri }, job) => inTurn(() => listFolder(check.text(uri, 'uri'), job)),
  get_block: ({ source }, job) => inTurn(() => blockOf(check.source(source), job)),
  estimate_tokens: async ({ uris }, job) => ({ tokens: await estimateSizes(check.texts(uris, 'uris'), job) }),
  find_paths: async ({ paths }, job) => ({ items: await findMentioned(check.texts(paths, 'paths'), job) }),
  register_active_target(params) {
    setTarget(check.target(params));
    return {};
  },
});
