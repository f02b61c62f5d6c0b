// Loaded ahead of each test file for --name, --reverse and --shuffle, which reach it in TEST_CHOICE.
import { seeded } from '../rig/random';
import { declare, recordDeclarations, withName } from './declarations';

const { name = '', reverse, seed } = JSON.parse(process.env.TEST_CHOICE);
const random = seeded(seed);

function shuffled(members) {
  const remaining = [...members];
  return members.map(() => remaining.splice(random.int(remaining.length), 1)[0]);
}

function arrange(members) {
  if (seed !== undefined) return shuffled(members);
  return reverse ? members.toReversed() : members;
}

// Node starts one process for each file, and marks it with NODE_TEST_CONTEXT.
if (process.env.NODE_TEST_CONTEXT) {
  const declared = recordDeclarations();
  // The file has been loaded once there is nothing left to do.
  process.once('beforeExit', () => declare(withName(declared, name), arrange));
}
