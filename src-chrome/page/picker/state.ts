// The picker's state, how each event changes it, and what a key means in it. picker.ts carries it out.

import { searchesContents } from '../../../src-shared/query';
import type { ConnectedWindows } from '../tab/answers';
import type { Action, List } from '../ui/list';
import type { MenuFacts } from './menu';

/** A list is on its way. The one on screen, if any, is out of date. */
interface Loading {
  name: 'loading';
  /** The wait has been long enough to be shown. */
  isSlow?: boolean;
  /** An Enter that came early, and will act on the list when that arrives. */
  heldAction?: Action;
  /** The empty list of the windows that have answered, while others have not. */
  emptySoFar?: List;
}

/** The list on screen is the one to pick from. */
interface Ready {
  name: 'ready';
}

/** Blocks are on their way into the message. If none arrives, the picker goes on as `before`. */
interface Inserting {
  name: 'inserting';
  before: Loading | Ready;
}

export interface PickerState {
  phase: Loading | Ready | Inserting;
  /** Absent until the trigger shows in the draft. */
  query?: string;
  /** Absent until VS Code has answered. */
  connected?: ConnectedWindows;
  /** What has been found out for the menu in these windows. */
  menuFacts?: MenuFacts;
  /** The user has been told that Enter picked nothing for this query, and that the next one sends. */
  isWarned?: boolean;
  /** The lists that Back returns to, and last the one that is showing. */
  trail: List[];
}

export const OPENING: PickerState = { phase: { name: 'loading' }, trail: [] };

export const loadingOf = ({ phase }: PickerState): Loading | undefined =>
  phase.name === 'loading' ? phase : undefined;

/** Changes nothing once the list has arrived. */
export function whileLoading(state: PickerState, changes: Omit<Loading, 'name'>): PickerState {
  const loading = loadingOf(state);
  return loading ? { ...state, phase: { ...loading, ...changes } } : state;
}

/** A held Enter was meant for the old query, so it is dropped. */
export function withQuery(state: PickerState, query: string): PickerState {
  return whileLoading({ ...state, query, isWarned: false }, { heldAction: undefined });
}

export function withWindows(state: PickerState, connected: ConnectedWindows): PickerState {
  return { ...state, connected, menuFacts: undefined };
}

/** A held Enter outlasts the request that it waited for, since it may have come before VS Code's first answer. */
export function startLoading(state: PickerState): PickerState {
  if (state.phase.name === 'inserting') return state;
  return { ...state, phase: { ...loadingOf(state), name: 'loading', emptySoFar: undefined } };
}

export function stopLoading(state: PickerState): PickerState {
  const ready: Ready = { name: 'ready' };
  return { ...state, phase: state.phase.name === 'inserting' ? { name: 'inserting', before: ready } : ready };
}

/** The results of a query start a new trail. */
export const withResults = (state: PickerState, list: List): PickerState =>
  stopLoading({ ...state, trail: [list] });

/** Opening a list that is already on the trail goes back to it. */
export function withOpenedList(state: PickerState, list: List): PickerState {
  const index = state.trail.findIndex(({ key }) => key === list.key);
  const earlier = index < 0 ? state.trail : state.trail.slice(0, index);
  return stopLoading({ ...state, trail: [...earlier, list] });
}

export function startInserting(state: PickerState): PickerState {
  if (state.phase.name === 'inserting') return state;
  return { ...state, phase: { name: 'inserting', before: state.phase } };
}

export function stopInserting(state: PickerState): PickerState {
  return state.phase.name === 'inserting' ? { ...state, phase: state.phase.before } : state;
}

/** A space continues a query only in a search of contents, or while some path holds it, as in `my docs/`. */
function hasDoubtfulSpace({ query = '' }: PickerState): boolean {
  return /\S /.test(query) && !searchesContents(query);
}

/** `@app is` finds nothing, so the user has gone on with their sentence. */
export const endsAsProse = (state: PickerState, results: List): boolean =>
  hasDoubtfulSpace(state) && results.rows.length === 0;

/** In a search of contents, as in `@text:a @b`, another trigger belongs to the query. Elsewhere it starts anew. */
export const takesAnyText = ({ phase, query = '' }: PickerState): boolean =>
  phase.name !== 'inserting' && searchesContents(query);

export type KeyMeaning =
  /** The list acts on it, or passes it on to the site. */
  | 'list'
  | 'site'
  /** The picker closes, and the site gets the key. */
  | 'dismiss'
  /** It will act on the list that is on its way. */
  | 'hold'
  /** VS Code is asked once more, and the key then acts on its answer. */
  | 'retry'
  /** Nothing happens, and the site does not get the key either. */
  | 'swallow';

export function meaningOfKey(state: PickerState, action: Action, isInComposer: boolean): KeyMeaning {
  const { phase, query } = state;
  const picks = action === 'accept' || action === 'attach';
  if (phase.name === 'inserting') {
    if (action === 'close') return 'list';
    // A second Enter must not send the message while its block is on the way.
    return picks && isInComposer ? 'swallow' : 'site';
  }
  if (!picks) return 'list';
  if (phase.name === 'ready') {
    // The user may have typed a file's name without looking, and would send the message without that file.
    const mayLoseFile = state.trail.at(-1)?.isBlocked && !!query?.trim() && !state.isWarned;
    return mayLoseFile ? 'retry' : 'list';
  }
  // Words after a trigger that has yet to find anything are prose, and their Enter sends the message.
  const isProse = query === ' ' || (hasDoubtfulSpace(state) && phase.isSlow);
  return isProse ? 'dismiss' : 'hold';
}
