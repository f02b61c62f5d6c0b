// A disk and editors in memory, for the code that writes a reply. Paths are relative, and `.` is the project's folder.
import path from 'node:path';

const failure = (code) => Object.assign(new Error(code), { code });

export const stateOf = (text, more = {}) => ({
  bytes: Buffer.from(text),
  saved: text,
  encoding: 'utf8',
  lineEnd: '\n',
  ...more,
});

/**
 * `files` gives `{text, mode, unsaved}` by path. `trash` is `works`, `missing` (the drive has none) or `unused`.
 * A test sets `before`, which may throw to fail a call, and `after`, which follows each call that changes something.
 */
export function memoryWorld(files, { foldsCase = false, trash = 'unused' } = {}) {
  const keyOf = (name) => (foldsCase ? name.toLowerCase() : name);
  const entries = new Map();
  const folders = new Set(['.']);
  const unsaved = new Map();
  for (const [name, file] of Object.entries<{ text; mode; unsaved }>(files)) {
    entries.set(keyOf(name), { name, text: file.text, mode: file.mode });
    for (let folder = path.posix.dirname(name); !folders.has(folder); folder = path.posix.dirname(folder))
      folders.add(folder);
    if (file.unsaved !== undefined) unsaved.set(keyOf(name), file.unsaved);
  }
  const hooks: Record<string, (call: string) => void> = { before: () => undefined, after: () => undefined };

  function entryAt(name) {
    if (!entries.has(keyOf(name))) throw failure('ENOENT');
    return entries.get(keyOf(name));
  }
  function requireFree(name) {
    if (entries.has(keyOf(name))) throw failure('EEXIST');
    if (!folders.has(path.posix.dirname(name))) throw failure('ENOENT');
  }
  function step(call, act) {
    hooks.before(call);
    act();
    hooks.after(call);
  }

  const disk = {
    exists: (name) => entries.has(keyOf(name)) || folders.has(name),
    lists: (name) => entries.get(keyOf(name))?.name === name,
    read(name) {
      hooks.before('read');
      return entries.has(keyOf(name)) ? Buffer.from(entryAt(name).text) : undefined;
    },
    create: (name, mode = 0o644) =>
      step('create', () => {
        requireFree(name);
        entries.set(keyOf(name), { name, text: '', mode });
      }),
    write(name, bytes) {
      const entry = entryAt(name);
      const text = bytes.toString();
      try {
        hooks.before(text.length > entry.text.length ? 'grow' : 'write');
      } catch (error) {
        entry.text = text.slice(0, text.length / 2);
        hooks.after('write');
        throw error;
      }
      entry.text = text;
      hooks.after('write');
    },
    rename: (from, to) =>
      step('rename', () => {
        requireFree(to);
        entries.set(keyOf(to), Object.assign(entryAt(from), { name: to }));
        entries.delete(keyOf(from));
      }),
    remove: (name) => step('remove', () => entries.delete(keyOf(name))),
    makeFolder: (name) => step('makeFolder', () => folders.add(name)),
    removeFolderIfEmpty(name) {
      const names = [...folders, ...[...entries.values()].map((entry) => entry.name)];
      if (!names.some((other) => other.startsWith(`${name}/`))) folders.delete(name);
    },
    trash: undefined,
  };
  const trashed = [];
  if (trash === 'works') {
    disk.trash = async (name) =>
      step('trash', () => {
        trashed.push(entryAt(name));
        entries.delete(keyOf(name));
      });
  }
  if (trash === 'missing') disk.trash = () => Promise.reject(new Error('There is no trash'));

  const editors = {
    unsavedText: (name) => unsaved.get(keyOf(name)),
    put: async (name, text) => step('put', () => unsaved.set(keyOf(name), text)),
    reload: async (name) => step('reload', () => unsaved.delete(keyOf(name))),
  };

  return {
    world: { disk, editors, whyForbidden: () => undefined, nameOf: (name) => name },
    hooks,
    entries,
    unsaved,
    /** What the editor's side gives for a file that exists. */
    stateAt(name) {
      const { text, mode } = entryAt(name);
      return { ...stateOf(text, { mode, unsaved: editors.unsavedText(name) }), path: name };
    },
    /** Every text on the disk, in its trash or in an editor. */
    texts: () => [...[...entries.values(), ...trashed].map(({ text }) => text), ...unsaved.values()],
    /** In the form of `files`. An editor whose file is gone has only `unsaved`. */
    files() {
      const all = {};
      for (const { name, text, mode } of entries.values()) all[name] = { text, mode };
      for (const [key, text] of unsaved) {
        const name = entries.get(key)?.name ?? key;
        all[name] = { ...all[name], unsaved: text };
      }
      return all;
    },
    folders: () => [...folders].sort(),
  };
}
