// What a file imports, told from its text alone. No language is parsed, and no build configuration is read.
import { posix } from 'node:path';
import { isCode } from './roles';

export interface Import {
  /** As a path: `./cart`, `shop/tax`. */
  path: string;
  /** An offset inside what was written, at which a language server can be asked. */
  offset: number;
  /** It may only be a name inside the module before it, as the `total` of `from cart import total` is. */
  isGuess?: boolean;
}

const MAX_IMPORTS = 300;
const MAX_LINE_CHARS = 200;

/** `from './a'`, `require("a")`, `import('a')`, `#include "a.h"`, `require_relative 'a'`, `@use 'a'` */
const QUOTED =
  /\b(from|import|require(?:_once|_relative)?|include(?:_once)?|use|source)[ (]{1,3}['"<]([^'"<>\n]{1,200})['">]/dg;
/** A line of Go's `import ( … )`. */
const GO_BLOCK = /^import \(\n([^)]*)/dm;
/** `from .a import b, c` */
const FROM_IMPORT = /^[ \t]*from ([.\w]+) import (\([^)]{0,2000}|.*)/dgm;
/** `import a.b`, `import static a.B.c;`, `use crate::a::b;`, `use A\B;`, `mod a;` */
const DOTTED =
  /^[ \t]*(?:pub(?:\(\w+\))? )?(import(?: static)?|use|using|mod|alias) (\w+(?:(?:\.|::|\\)\w+)*)(::\{[^}]{0,2000}|(?:, ?\w+)+|(?=[;,.]| as | +#|$))/dgm;

/** `..a.b` gives `../a/b`. */
function pathOfModule(module: string): string {
  const dots = /^\.*/.exec(module)?.[0].length ?? 0;
  const start = dots > 1 ? '../'.repeat(dots - 1) : './'.repeat(dots);
  return start + module.slice(dots).replace(/\.|::|\\/g, '/');
}

/** The offset of a group's last letter. */
const endOfGroup = (match: RegExpExecArray, group: number): number => (match.indices?.[group]?.[1] ?? 1) - 1;

/** `from shop import cart, tax` may import `shop/cart` and `shop/tax`. `listEnd` is the offset of the list's last letter. */
function namesAfter(path: string, list: string, listEnd: number): Import[] {
  return Array.from(list.matchAll(/(?<=^|[(,{])(\s*)(\w+)/g), ({ 1: space = '', 2: name, index }) => ({
    path: path ? `${path.replace(/\/$/, '')}/${name}` : (name ?? ''),
    offset: listEnd + 1 - list.length + index + space.length,
    isGuess: true,
  }));
}

export function importsIn(text: string): Import[] {
  const imports: Import[] = [];
  for (const match of text.matchAll(QUOTED)) {
    const [, word, path = ''] = match;
    const lineBefore =
      text
        .slice(Math.max(0, match.index - MAX_LINE_CHARS), match.index)
        .split('\n')
        .at(-1) ?? '';
    if (/^\s*(?:\/\/|\*|# )/.test(lineBefore) && word !== 'include') continue;
    imports.push({ path: word === 'require_relative' ? `./${path}` : path, offset: endOfGroup(match, 2) });
  }
  const block = GO_BLOCK.exec(text);
  for (const { 1: path = '', index } of block?.[1]?.matchAll(/"(.+)"/g) ?? []) {
    imports.push({ path, offset: (block?.indices?.[1]?.[0] ?? 0) + index + 1 });
  }
  for (const match of text.matchAll(FROM_IMPORT)) {
    const path = pathOfModule(match[1] ?? '');
    imports.push(
      { path, offset: endOfGroup(match, 1) },
      ...namesAfter(path, match[2] ?? '', endOfGroup(match, 2)),
    );
  }
  for (const match of text.matchAll(DOTTED)) {
    const [, word, module = '', list = ''] = match;
    const path = (word === 'mod' ? './' : '') + pathOfModule(module).replace(/^(?:crate|self|super)\//, '');
    imports.push(
      { path, offset: endOfGroup(match, 2) },
      ...namesAfter(list.startsWith(',') ? '' : path, list, endOfGroup(match, 3)),
    );
    // The last step may be a function or a class in that file.
    if (path.includes('/') && word !== 'mod' && word !== 'import') {
      imports.push({ path: path.replace(/\/\w+$/, ''), offset: endOfGroup(match, 2), isGuess: true });
    }
  }
  return imports.slice(0, MAX_IMPORTS);
}

const GO_LIBRARY =
  /^(?:archive|compress|container|crypto|database|debug|encoding|go|hash|html|image|io|log|math|mime|net|os|path|regexp|runtime|sync|testing|text|time|unicode)(?:\/|$)/;

const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);
const lastStepOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
const withoutExtension = (path: string): string => path.replace(/(?:\.d)?\.\w+$/, '');

/** The path by which a file is imported: `cart` for `cart.ts`, and for `cart/index.ts`. */
export const moduleOf = (path: string): string =>
  withoutExtension(path).replace(/(?:^|\/)(?:index|__init__|mod)$/, '');

/** JavaScript and TypeScript import each other, as C and its headers do. */
function familyOf(path: string): string {
  const extension = /\.(\w+)$/.exec(path)?.[1] ?? '';
  if (/^(?:[cm]?[jt]sx?|vue|svelte|astro)$/.test(extension)) return 'js';
  if (/^(?:[ch]|[ch]pp|cc|hh|cxx|mm?)$/.test(extension)) return 'c';
  return /^(?:java|kts?|scala)$/.test(extension) ? 'java' : extension;
}

/** `web/` and `../lib/` give `lib`. The top folder is the empty path. */
const joined = (folder: string, relative: string): string =>
  posix.join(folder, relative).replace(/^\.\/?$|\/$/, '');

function sharedLength(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return at;
}

/** Finds the files that imports mean, among the paths of one folder. */
export class ImportResolver {
  /** By the last step of each name that a file may be imported by. */
  private readonly byLastStep = new Map<string, { name: string; file: string }[]>();

  add(file: string): void {
    const names = new Set([file, withoutExtension(file), moduleOf(file)]);
    // Go imports a folder.
    if (file.endsWith('.go') && !file.endsWith('_test.go')) names.add(folderOf(file).slice(0, -1));
    for (const name of names) {
      const namesakes = this.byLastStep.get(lastStepOf(name)) ?? [];
      namesakes.push({ name, file });
      this.byLastStep.set(lastStepOf(name), namesakes);
    }
  }

  /**
   * `./cart` in `web/app.ts` gives `web/cart.ts`, and `shop/tax` the nearest file whose path ends so.
   * Only an import of Go gives several files.
   */
  resolve(importer: string, path: string): string[] {
    const family = familyOf(importer);
    // TypeScript writes `./a.js` for `a.ts`.
    const spellings = family === 'js' && isCode(path) ? [path, withoutExtension(path)] : [path];
    for (const spelling of spellings) {
      const isRelative = /^\.\.?(?:\/|$)/.test(spelling);
      if (family === 'go' && !isRelative) return this.goPackage(importer, spelling);
      // C looks beside the importer for a plain `"cart.h"` too.
      let found = isRelative || family === 'c' ? this.beside(importer, spelling, family) : undefined;
      if (!isRelative) found ??= this.nearestEndingIn(importer, spelling, family);
      if (found) return [found];
    }
    return [];
  }

  /** The files with a name that ends as `path` does and `fits`. With no extension, it means one in the importer's language. */
  private named(importer: string, path: string, family: string, fits: (name: string) => boolean): string[] {
    return (this.byLastStep.get(lastStepOf(path)) ?? [])
      .filter(({ name, file }) => fits(name) && (name === file || familyOf(file) === family))
      .map(({ file }) => file)
      .filter((file) => file !== importer);
  }

  /** Rust's `mod tcp` in `net.rs` may be `net/tcp.rs`. */
  private beside(importer: string, path: string, family: string): string | undefined {
    const folders = family === 'rs' ? [withoutExtension(importer), folderOf(importer)] : [folderOf(importer)];
    const targets = folders.map((folder) => joined(folder, path));
    return targets.flatMap((target) => this.named(importer, target, family, (name) => name === target))[0];
  }

  private nearestEndingIn(importer: string, path: string, family: string): string | undefined {
    // In JavaScript `react` and `@scope/ui` are packages, while `@/ui` and `~/ui` start at the project's top.
    if (family === 'js' && (!path.includes('/') || /^@\w/.test(path))) return undefined;
    const ending = path.replace(/^[@~#$]\/?/, '');
    const mayBeTop = (folder: string): boolean => family !== 'py' || this.isPythonTop(folder, importer);
    const fits = (name: string): boolean =>
      name === ending || (name.endsWith(`/${ending}`) && mayBeTop(name.slice(0, -ending.length)));
    const files = this.named(importer, ending, family, fits);
    return files.sort(
      (a, b) => sharedLength(b, importer) - sharedLength(a, importer) || a.length - b.length,
    )[0];
  }

  /** The files of the deepest folder that the path ends in, after a module's name. */
  private goPackage(importer: string, path: string): string[] {
    const folders = (this.byLastStep.get(lastStepOf(path)) ?? []).filter(
      ({ name, file }) => folderOf(file) === `${name}/` && path.endsWith(`/${name}`) && file !== importer,
    );
    const longest = Math.max(...folders.map(({ name }) => name.length));
    const module = path.slice(0, -longest - 1);
    // `net/http` is the standard library's, and in `github.com/pkg/errors` the last step is a project's name.
    const isOurs = module.includes('.') ? !/^git\w+\.com\/[^/]+$/.test(module) : !GO_LIBRARY.test(module);
    return isOurs ? folders.filter(({ name }) => name.length === longest).map(({ file }) => file) : [];
  }

  /** Python counts from a folder that is no package, so `import json` is not `app/util/json.py`. */
  private isPythonTop(folder: string, importer: string): boolean {
    const isPackage = this.byLastStep.get('__init__.py')?.some(({ file }) => file === `${folder}__init__.py`);
    return !isPackage && (importer.startsWith(folder) || /(?:^|\/)(?:src|lib)\/$/.test(folder));
  }
}
