// ESLint rules that hold the shape of the source.
import fs from 'node:fs';
import path from 'node:path';

const ROOT = path.resolve(import.meta.dirname, '../..');

const fromRoot = (file) => path.relative(ROOT, file).replaceAll(path.sep, '/');

/** Calls `check` with each relative import or re-export, and the file that it names. */
function onImports(context, check) {
  function visit(node) {
    const name = node.source?.value;
    if (name?.startsWith('.')) check(node, path.resolve(path.dirname(context.filename), `${name}.ts`));
  }
  return {
    ImportDeclaration: visit,
    ImportExpression: visit,
    ExportNamedDeclaration: visit,
    ExportAllDeclaration: visit,
  };
}

const importsOf = (file) =>
  [...fs.readFileSync(file, 'utf8').matchAll(/\bfrom '(\.[^']*)'/g)].map(([, name]) =>
    path.resolve(path.dirname(file), `${name}.ts`),
  );

function leadsTo(goal, file, seen = new Set()) {
  if (seen.has(file) || !fs.existsSync(file)) return false;
  seen.add(file);
  return file === goal || importsOf(file).some((next) => leadsTo(goal, next, seen));
}

const noImportCycle = {
  create: (context) =>
    onImports(context, (node, target) => {
      if (leadsTo(context.filename, target)) context.report({ node, message: 'This import closes a cycle.' });
    }),
};

/** Whether running a file loads `vscode`. An import of types alone loads nothing. */
function loadsVscode(file, seen) {
  if (seen.has(file) || !fs.existsSync(file)) return false;
  seen.add(file);
  const imports = fs.readFileSync(file, 'utf8').matchAll(/^import (?!type )[^;]*? from '([^']+)'/gm);
  return [...imports].some(([, name]) => isOrLoadsVscode(name, file, seen));
}

const isOrLoadsVscode = (name, importer, seen = new Set()) =>
  name === 'vscode' ||
  (name.startsWith('.') && loadsVscode(path.resolve(path.dirname(importer), `${name}.ts`), seen));

const noVscode = {
  create: (context) => ({
    ImportDeclaration(node) {
      if (node.importKind === 'type' || !isOrLoadsVscode(node.source.value, context.filename)) return;
      context.report({
        node,
        message: 'This code is pure, and this import loads vscode. Pass it the data instead.',
      });
    },
  }),
};

/** Its options are folders and files. Each may import only from itself and from those before it. */
const importOrder = {
  meta: { schema: { type: 'array', items: { type: 'string' } } },
  create(context) {
    const order = context.options;
    const placeOf = (file) =>
      order.includes(fromRoot(file)) ? fromRoot(file) : fromRoot(path.dirname(file));
    const own = placeOf(context.filename);
    if (!order.includes(own)) {
      const message = `Give ${own} its place in the import order, in eslint.config.mjs.`;
      return { Program: (node) => context.report({ node, message }) };
    }
    return onImports(context, (node, target) => {
      const other = placeOf(target);
      if (order.indexOf(other) <= order.indexOf(own)) return;
      context.report({ node, message: `${own} comes before ${other}, so it may not import from there.` });
    });
  },
};

export const layout = {
  rules: { 'no-import-cycle': noImportCycle, 'import-order': importOrder, 'no-vscode': noVscode },
};
