import { readFileSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fenced } from './prose';
import { withLf } from './repository';
import type { Case } from './score';

/**
 * Continue's examples of placeholders and bare functions. `name.js.diff` holds the file, the model's code and the
 * whole result with `+ ` and `- ` before its changed lines, parted by lines of `---`.
 */
export function* exampleCases(folder: string): Generator<Case> {
  for (const name of readdirSync(folder).filter((name) => name.endsWith('.diff'))) {
    const path = basename(name, '.diff');
    const [before, code, result] = withLf(readFileSync(join(folder, name), 'utf8'))
      .split('\n---\n')
      .map((part) => part.replace(/^\n+/, '').trimEnd());
    yield {
      row: "Continue's examples, space ignored",
      name: path,
      reply: `${path}\n${fenced('', [code])}\n`,
      files: { [path]: `${before}\n` },
      expected: { [path]: `${result}\n`.replace(/^-( .*)?\n/gm, '').replace(/^\+( |$)/gm, '') },
      ignoresSpace: true,
    };
  }
}
