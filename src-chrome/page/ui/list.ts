import type { Item } from '../../../src-shared/protocol';
import type { IconName } from './icons';

/** What a panel shows, as plain data. */
export interface List {
  /** The same for two showings of one list. The menu has none. */
  key?: string;
  title?: string;
  /** Shown in place of the title: the folders on the way to this one. */
  crumbs?: Link[];
  rows: Row[];
  /** A state or an empty result, shown in place of rows or below them. */
  note?: string;
  hint?: string;
  /** It is empty because VS Code could not answer, and not because nothing matches. */
  isBlocked?: boolean;
  /** The key of the row to highlight at first, where that is not the first row. */
  preselected?: string;
  checkboxes?: boolean;
  back?: () => void;
}

export interface Link {
  label: string;
  run: () => void;
  /** Nearly every row has it, so it shows only on the highlighted one. */
  isQuiet?: boolean;
}

export interface Row {
  key: string;
  icon: IconName;
  label: string;
  detail?: string;
  /** Shown in place of a detail. */
  path?: string;
  /** A few words at the row's end. */
  outcome?: string;
  /** Shown in full, on lines of its own. */
  reason?: string;
  /** It has nothing to give now. Picking it says why. */
  isEmpty?: boolean;
  /** The header that the row stands under. */
  group?: string;
  /** What accepting the row inserts. */
  items?: Item[];
  /** What accepting the row does instead. */
  run?: () => void;
  /** The second action, on → and on a button of its own. */
  side?: Link;
  /** The user has to move to the row, so that an Enter meant for the site does not pick it. */
  neverPreselected?: boolean;
  /** Its `reason` goes into the message, so an Enter that came before the row did does not pick it. */
  mustBeSeen?: boolean;
  /** Set when the label is the item's own, which its path and badge then follow. Not so for Active File. */
  namesItem?: boolean;
  /** Set when the crumbs already name the row's folder. */
  hidesParent?: boolean;
}

/** `undefined` for a row that stands for no item, or for several. */
export const onlyItemOf = ({ items }: Row): Item | undefined => (items?.length === 1 ? items[0] : undefined);
