// Holds back what a test file declares, so that its tests can be listed, chosen by name or put in another order.
import nodeTest from 'node:test';

const HOOKS = ['before', 'after', 'beforeEach', 'afterEach'];
const real = { ...nodeTest };

/** A `describe`, or the file itself. */
export interface Group {
  name: string;
  hooks: Declared[];
  members: (Group | Test)[];
  /** Hands the `describe` to Node with another body. */
  declareWith?: (body: () => void) => void;
}

interface Declared {
  declare: () => void;
}

interface Test extends Declared {
  name: string;
}

/** From now on, calls to `test`, `describe` and the hooks are noted in the returned group, and run nothing. */
export function recordDeclarations(): Group {
  const file: Group = { name: '', hooks: [], members: [] };
  let current = file;

  function noteTest(original, name, ...rest) {
    current.members.push({ name, declare: () => original(name, ...rest) });
  }

  function noteGroup(original, name, ...rest) {
    const body = rest.pop();
    const parent = current;
    current = { name, hooks: [], members: [], declareWith: (other) => original(name, ...rest, other) };
    parent.members.push(current);
    body();
    current = parent;
  }

  const standIn = (original, note) =>
    Object.assign(note.bind(null, original), {
      skip: note.bind(null, original.skip),
      todo: note.bind(null, original.todo),
    });

  // Test files are compiled to CommonJS, so they look these names up at each call.
  Object.assign(nodeTest, {
    test: standIn(real.test, noteTest),
    it: standIn(real.it, noteTest),
    describe: standIn(real.describe, noteGroup),
  });
  for (const hook of HOOKS) {
    nodeTest[hook] = (...args) => current.hooks.push({ declare: () => real[hook](...args) });
  }
  return file;
}

/** Hands a recorded group to Node, with the members of each group in the order that `arrange` gives. */
export function declare(group: Group, arrange) {
  for (const hook of group.hooks) hook.declare();
  for (const member of arrange(group.members)) {
    if ('members' in member) member.declareWith(() => declare(member, arrange));
    else member.declare();
  }
}

/** Lets `user's` find `User’s`. */
const plain = (text) => text.toLowerCase().replaceAll('’', "'");

/** The group with only those tests whose full name holds `words`. A full name starts with those of its groups. */
export function withName(group: Group, words, prefix = ''): Group {
  const members = group.members.flatMap((member): Group['members'] => {
    const fullName = `${prefix} ${member.name}`;
    if (!('members' in member)) return plain(fullName).includes(plain(words)) ? [member] : [];
    const narrowed = withName(member, words, fullName);
    return narrowed.members.length > 0 ? [narrowed] : [];
  });
  return { ...group, members };
}
