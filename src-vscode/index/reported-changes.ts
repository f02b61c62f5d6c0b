// Marks the listings that a reported change puts out of date. Search goes by these marks alone. Everything else goes
// by stamps too, which are not enough: on exFAT and some shares a folder's times stay as they are when it gains a file.
import { folded } from '../workspace/same-file';

/** As much of the index's folders as a report needs. */
interface Reported {
  /** A listing that was begun at a lower count no longer holds. */
  changes: number;
  scope?: { hiddenBy?: unknown };
  listing?: Listing;
}

interface Listing {
  subfolders: Map<string, Reported>;
  skipped: { name: string }[];
}

/** `altered` is a change within a file or a folder. `came-or-went` is one to the folder around it. */
export type Change = 'altered' | 'came-or-went';

/** The names from `root` down to `path`, if it may lie there. macOS's watcher composes names that the disk does not. */
export function stepsBelow(root: string, path: string): string[] | undefined {
  const rootSteps = root.split('/').filter(Boolean);
  const steps = path.split('/').filter(Boolean);
  const start = steps.slice(0, rootSteps.length).join('/');
  return folded(start) === folded(rootSteps.join('/')) ? steps.slice(rootSteps.length) : undefined;
}

/** One checkout reports thousands of names, so a listing's own are folded only once. */
const foldedSubfolders = new WeakMap<Listing, Map<string, Reported>>();

function subfoldersByFoldedName(listing: Listing): Map<string, Reported> {
  let subfolders = foldedSubfolders.get(listing);
  if (!subfolders) {
    subfolders = new Map([...listing.subfolders].map(([name, subfolder]) => [folded(name), subfolder]));
    foldedSubfolders.set(listing, subfolders);
  }
  return subfolders;
}

function subfolderOf({ listing }: Reported, step: string): Reported | 'skipped' | undefined {
  if (!listing) return undefined;
  const name = `${step}/`;
  const exact = listing.subfolders.get(name);
  if (exact) return exact;
  if (listing.skipped.some((entry) => entry.name === name)) return 'skipped';
  return subfoldersByFoldedName(listing).get(folded(name));
}

/** Marks the listings that a change at `steps` below `root` has put out of date, and says whether there are any. */
export function markChanged(root: Reported, steps: string[], change: Change): boolean {
  const name = steps.at(-1);
  let folder = root;
  for (const [depth, step] of steps.slice(0, -1).entries()) {
    const subfolder = subfolderOf(folder, step);
    if (subfolder === 'skipped' && !(step === '.git' && bearsOnRules(steps.slice(depth + 1)))) return false;
    if (subfolder === 'skipped' || !subfolder) {
      folder.changes++;
      return true;
    }
    folder = subfolder;
  }
  const itself = name === undefined ? root : folder.listing?.subfolders.get(`${name}/`);
  if (itself) itself.changes++;
  if (change === 'altered' && name !== '.gitignore') return itself !== undefined;
  folder.changes++;
  // A folder that was replaced is reported without its children.
  if (itself) itself.listing = undefined;
  return true;
}

const bearsOnRules = (stepsInGit: string[]): boolean =>
  /^(index|config|info\/exclude)$/.test(stepsInGit.join('/'));

/** Marks the listings that may change because git has begun or ceased to track the file at `steps`. */
export function markRetracked(top: Reported, steps: string[]): void {
  let folder = top;
  for (const step of steps.slice(0, -1)) {
    const subfolder = subfolderOf(folder, step);
    if (subfolder === 'skipped' || !subfolder) break;
    // An ignored folder is listed only while it holds a tracked file.
    if (subfolder.scope?.hiddenBy) folder.changes++;
    folder = subfolder;
  }
  folder.changes++;
}
