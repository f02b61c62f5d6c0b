import fs from 'node:fs';
import path from 'node:path';
import tseslint from 'typescript-eslint';

const SOURCE = ['src-*/**/*.ts'];

const importsOf = (file) =>
  [...fs.readFileSync(file, 'utf8').matchAll(/\bfrom '(\.[^']*)'/g)]
    .map(([, target]) => path.resolve(path.dirname(file), `${target}.ts`))
    .filter((target) => fs.existsSync(target));

function leadsTo(goal, file, seen = new Set()) {
  if (seen.has(file) || !fs.existsSync(file)) return false;
  seen.add(file);
  return file === goal || importsOf(file).some((next) => leadsTo(goal, next, seen));
}

const noImportCycle = {
  create: (context) => ({
    ImportDeclaration(node) {
      const target = path.resolve(path.dirname(context.filename), `${node.source.value}.ts`);
      if (leadsTo(context.filename, target)) context.report({ node, message: 'This import closes a cycle.' });
    },
  }),
};

const importsOnly = (regex, message) => ({
  'no-restricted-imports': ['error', { patterns: [{ regex, message }] }],
});

export default [
  { ignores: ['dist'] },
  ...tseslint.configs.recommended,
  ...tseslint.configs.recommendedTypeCheckedOnly.map((config) => ({ ...config, files: SOURCE })),
  {
    files: SOURCE,
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { local: { rules: { 'no-import-cycle': noImportCycle } } },
    rules: {
      'local/no-import-cycle': 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      'no-console': 'error',
      eqeqeq: 'error',
    },
  },
  {
    files: ['src-shared/**'],
    rules: {
      ...importsOnly('^(?!\\.|ignore$)|src-(vscode|chrome)', 'src-shared is pure.'),
      'no-restricted-globals': [
        'error',
        'chrome',
        'document',
        'window',
        'navigator',
        'process',
        'Buffer',
        'require',
      ],
    },
  },
  {
    files: ['src-vscode/**'],
    rules: {
      ...importsOnly('src-chrome', 'The two extensions share only src-shared.'),
      'no-restricted-globals': ['error', 'chrome', 'document', 'window'],
    },
  },
  {
    files: ['src-chrome/**'],
    rules: {
      ...importsOnly('src-vscode|^[^.]', 'The browser extension imports only itself and src-shared.'),
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
          property,
          message: 'Text stays text: build elements.',
        })),
      ],
    },
  },
];
