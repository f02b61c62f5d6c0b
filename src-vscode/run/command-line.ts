// Which commands may be offered: those that the user can read whole, so that what runs is what they saw.
import { MAX_COMMAND_CHARS } from '../../src-shared/shell-commands';

/** Controls, marks that reorder text, every space but the plain one, and letters that draw nothing. */
const UNSEEN = /[\p{C}\p{Default_Ignorable_Code_Point}\u2800]|(?! )\p{Z}/u;

/** Why a command is not run, as a sentence with the next step. */
export function faultOfCommand(command: string): string | undefined {
  if (command.trim() === '') return 'The command is empty.';
  if (/[\n\r]/.test(command)) return 'A command must be one line. Ask the model for it as one.';
  const unseen = UNSEEN.exec(command)?.[0].codePointAt(0);
  if (unseen !== undefined) {
    const code = unseen.toString(16).toUpperCase().padStart(4, '0');
    return `The command holds a control or invisible character (U+${code}), so it is not run. Type it yourself.`;
  }
  if (command.length <= MAX_COMMAND_CHARS) return undefined;
  return `The command is over ${MAX_COMMAND_CHARS} characters, too long to check. Ask the model for a script.`;
}
