// The files of test/e2e/page and test/apps share their VS Code windows. Loaded together, they open each of them once.
import { createRequire } from 'node:module';
import path from 'node:path';

const load = createRequire(__filename);
for (const file of JSON.parse(process.env.PAGE_TEST_FILES)) load(path.resolve(file));
