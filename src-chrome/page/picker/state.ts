// The picker's state, how each event changes it, and what a key means in it. picker.ts carries it out.

import { hasQuerySyntax, searchesContents } from '../../../src-shared/query';
import type { ConnectedWindows } from '../tab/ask-windows';
import type { Action, List } from '../ui/list';
import { OWN_QUERIES } from './rows';

type KeyMeaning =
  /** The list acts on it, or passes it on to the site. */
  | 'list'
  /** The list acts on it, or else the user is told that the next one sends. */
  | 'listOrWarn'
  | 'site'
  /** The picker closes, and the site gets the key. */
  | 'dismiss'
  /** It will act on the list that is on its way. */
  | 'hold'
  /** VS Code is asked once more, and the key then acts on its answer. */
  | 'retry'
  /** Nothing happens, and the site does not get the key either. */
  | 'swallow';

/** A list is on its way. The one on screen, if any, is out of date. */
interface Wait {
  /** The wait has been long enough to be shown. */
  isSlow?: boolean;
  /** The keys that came early, and will act on the list when that arrives. Only the last can be a pick. */
  held: Action[];
  /** The empty list of the windows that have answered, while others have not. */
  emptySoFar?: List;
}

export const isPick = (action: Action): boolean => action === 'accept' || action === 'attach';

export class PickerState {
  /** Absent until the trigger shows in the draft. */
  query?: string;
  /** Absent until VS Code has answered. */
  connected?: ConnectedWindows;
  /** The user has been told that Enter picked nothing for this query, and that the next one sends. */
  isWarned = false;
  /** The lists that Back returns to, and last the one that is showing. */
  trail: List[] = [];
  /** Blocks are on their way into the message. If none arrives, the picker goes on as it was. */
  isInserting = false;
  /** The windows changed during an insertion, so the list has to be asked for again. */
  isOutOfDate = false;
  private pending?: Wait = { held: [] };

  /** `undefined` once the list has arrived, and during an insertion. */
  get wait(): Wait | undefined {
    return this.isInserting ? undefined : this.pending;
  }

  get holdsPick(): boolean {
    return !!this.wait?.held.some(isPick);
  }

  setQuery(query: string): void {
    this.query = query;
    this.isWarned = false;
    // The held keys were meant for the old query.
    if (this.wait) this.wait.held = [];
  }

  /** A held key outlasts the request that it waited for, since it may have come before VS Code's first answer. */
  startWaiting(): void {
    if (!this.isInserting) this.pending = { held: [], ...this.pending, emptySoFar: undefined };
  }

  stopWaiting(): void {
    this.pending = undefined;
  }

  /** The results of a query start a new trail. */
  setResults(list: List): void {
    this.trail = [list];
    this.stopWaiting();
  }

  /** Opening a list that is already on the trail goes back to it. */
  openList(list: List): void {
    const index = this.trail.findIndex(({ key }) => key === list.key);
    const earlier = index < 0 ? this.trail : this.trail.slice(0, index);
    this.trail = [...earlier, list];
    this.stopWaiting();
  }

  /** `@app is` finds nothing, so the user has gone on with their sentence. */
  endsAsProse(results: List): boolean {
    return this.hasDoubtfulSpace && results.rows.length === 0;
  }

  /** In a search of contents, as in `@text:a @b`, another trigger belongs to the query. Elsewhere it starts anew. */
  get takesAnyText(): boolean {
    return !this.isInserting && searchesContents(this.query ?? '');
  }

  /** `@text:zzqqx` and `@recent` are meant for us whatever they find, while `@Override` may be meant for the model. */
  get isOurQuery(): boolean {
    const query = this.query ?? '';
    return hasQuerySyntax(query) || OWN_QUERIES.includes(query.toLowerCase());
  }

  meaningOfKey(action: Action, isInComposer: boolean): KeyMeaning {
    const picks = isPick(action);
    if (action === 'close') return 'list';
    if (this.isInserting) {
      // A second Enter must not send the message while its block is on the way.
      return picks && isInComposer ? 'swallow' : 'site';
    }
    if (!this.wait) {
      if (!picks) return 'list';
      // The user may have typed a file's name without looking, and would send the message without that file.
      const mayLoseFile = this.trail.at(-1)?.isBlocked && !!this.query?.trim() && !this.isWarned;
      if (mayLoseFile) return 'retry';
      return this.isOurQuery && !this.isWarned ? 'listOrWarn' : 'list';
    }
    // Words after a trigger that has yet to find anything are prose, and their Enter sends the message.
    const isProse = this.query === ' ' || (this.hasDoubtfulSpace && this.wait.isSlow);
    if (isProse) return picks ? 'dismiss' : 'list';
    // After their Enter, the user has gone on with their sentence.
    if (this.holdsPick) return picks ? 'swallow' : 'site';
    const { held } = this.wait;
    // After →, Space is meant for the checklist that will open.
    const editsQuery = action === 'tick' ? !held.includes('side') : action === 'back' && held.length === 0;
    return editsQuery ? 'list' : 'hold';
  }

  /** A space continues a query only in a search of contents, or while some path holds it, as in `my docs/`. */
  private get hasDoubtfulSpace(): boolean {
    const query = this.query ?? '';
    return /\S /.test(query) && !searchesContents(query);
  }
}
