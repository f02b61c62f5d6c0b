import { BridgeError } from '../../src-shared/errors';
import type { Caller, Params } from '../../src-shared/peer';
import { hasFolderOf, type WorkerMethods } from '../port-methods';
import type { Windows } from './windows';

/** Hands the files to the window of the first, and gives the words that send the user there. */
export async function saveSet(
  windows: Windows,
  { files, name }: Params<WorkerMethods, 'save_set'>,
  caller: Caller,
): Promise<string> {
  const connected = (await windows.status()).windows;
  const window = files.map((file) => connected.find((one) => hasFolderOf(one, file))).find(Boolean);
  if (!window) {
    throw new BridgeError(
      'NOTHING_TO_GIVE',
      'A set holds files of a folder that is open in VS Code. Add or mark some first.',
    );
  }
  const sources = files.filter(({ authority }) => authority === window.authority).map(({ source }) => source);
  await windows.ask(window.windowId, 'save_set', { sources, name }, caller);
  return `Name and confirm the set in VS Code’s window “${window.name}”.`;
}
