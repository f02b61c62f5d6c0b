import type { Item, Workspace } from '../../../src-shared/protocol';
import { mentionsIn } from '../../../src-shared/reply/mentions';
import { SOURCE_KINDS } from '../../../src-shared/source-kinds';
import { itemIn } from '../picker/menu';
import { askAll } from '../tab/ask-windows';
import { currentSite, hinted } from '../tab/lifetime';
import { askWindow } from '../tab/worker-port';

/** Finds what the latest reply names. Only the words that may be paths go to VS Code, which says which exist. */
export function findMentioned(
  windows: Workspace[],
  signal: AbortSignal,
  update: (items: Item[]) => void,
): void {
  const reply = hinted(currentSite()?.replies).at(-1);
  const trusted = windows.filter((window) => window.trusted);
  const [latest] = trusted;
  if (!reply || !latest) return;
  const spans = [...reply.querySelectorAll(':not(pre) > code')].map(({ textContent }) => textContent);
  const { paths, kinds } = mentionsIn(reply.innerText, spans);
  const live = kinds.map((kind) => itemIn(latest, { kind }, SOURCE_KINDS[kind].label));
  if (!paths.length) return update(live);
  askAll(
    trusted,
    (id) => askWindow(id, 'find_paths', { paths }, { signal }),
    signal,
    ({ results }) => update([...results.flatMap(({ items }) => items), ...live]),
  );
}
