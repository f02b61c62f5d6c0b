// `find-tests.ts <words> <file>…` prints the files that hold a test with those words in its name. It runs no test.
import { createRequire } from 'node:module';
import path from 'node:path';
import { recordDeclarations, withName } from './declarations';

const [words, ...files] = process.argv.slice(2);
const load = createRequire(__filename);

// The files are loaded and not searched as text, since some names are put together in a loop.
for (const file of files) {
  const declared = recordDeclarations();
  load(path.resolve(file));
  if (withName(declared, words).members.length > 0) console.log(file);
}
