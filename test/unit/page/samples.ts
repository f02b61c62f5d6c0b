import { formatBlock, formatSection } from '../../../src-shared/block/format';
import { sourceId } from '../../../src-shared/source-kinds';

export function item(path, changes = {}) {
  const source = changes.source ?? { kind: 'file', uri: `file:///projects/app/${path}` };
  return {
    source,
    uri: source.uri,
    path,
    label: path.split('/').at(-1),
    content_source_id: changes.content_source_id ?? sourceId(source),
    workspaceFolderUri: 'file:///projects/app',
    workspaceFolderName: 'app',
    windowId: 'one',
    authority: 'local',
    score: 1,
    ...changes,
  };
}

export function block(path, changes = {}) {
  const { source, ...identity } = item(path);
  const id = path.replace(/\W/g, '-');
  const section = formatSection({ header: [`File: ${path}`], language: 'ts', text: 'let a;\n' });
  return {
    metadata: { ...identity, unique_block_id: id, type: 'file_content' },
    source,
    text: formatBlock('FileContents', id, [section]),
    tokens: 10,
    digest: 'digest',
    files: 1,
    largest: [],
    leftOut: [],
    masked: [],
    guessed: [],
    ...changes,
  };
}

export const workspace = (changes = {}) => ({
  windowId: 'one',
  authority: 'local',
  focusedAt: 1,
  name: 'app',
  trusted: true,
  folders: [{ uri: 'file:///projects/app', name: 'app', filterType: 'gitignore' }],
  activeFile: null,
  openFiles: [],
  selections: [],
  kinds: ['file'],
  ...changes,
});

export const row = (key, changes = {}) => ({ key, icon: 'file', label: key, items: [item(key)], ...changes });
