import tseslint from 'typescript-eslint';
import { layout } from './test/tools/layout-rules.mjs';

const SOURCE = ['src-*/**/*.ts'];

/** A folder imports only from itself and from those above it. A folder's subfolders have places of their own. */
const IMPORT_ORDER = [
  'src-shared',
  'src-shared/block',

  'src-vscode',
  'src-vscode/text',
  'src-vscode/text/terminal',
  'src-vscode/secrets',
  'src-vscode/workspace',
  'src-vscode/git',
  'src-vscode/index',
  'src-vscode/activity',
  'src-vscode/run',
  'src-vscode/changes',
  'src-vscode/search/find',
  'src-vscode/search',
  'src-vscode/apply/parse',
  'src-vscode/apply/place',
  'src-vscode/apply/suggest',
  'src-vscode/apply/plan',
  'src-vscode/apply/target',
  'src-vscode/apply/write',
  'src-vscode/apply/review',
  'src-vscode/sources',
  'src-vscode/bridge',
  'src-vscode/commands',
  'src-vscode/features.ts',
  'src-vscode/extension.ts',

  'src-chrome',
  'src-chrome/composers',
  'src-chrome/worker',
  'src-chrome/page/tab',
  'src-chrome/page/ui/styles',
  'src-chrome/page/ui',
  'src-chrome/page/conversation',
  'src-chrome/page/message',
  'src-chrome/page/chips',
  'src-chrome/page/reply',
  'src-chrome/page/picker',
  'src-chrome/page/diagnostics.ts',
  'src-chrome/page/main.ts',
  'src-chrome/popup',
];

/** These run without an editor, in unit tests and benchmarks. The other folders keep pure files beside their edges. */
const PURE = [
  'src-vscode/{text,secrets}/**',
  'src-vscode/search/find/**',
  'src-vscode/apply/{parse,place,suggest,plan}/**',
];

const importsOnly = (regex, message) => ({
  'no-restricted-imports': ['error', { patterns: [{ regex, message }] }],
});

export default [
  { ignores: ['dist'] },
  ...tseslint.configs.recommended,
  ...tseslint.configs.recommendedTypeCheckedOnly.map((config) => ({ ...config, files: SOURCE })),
  {
    files: [...SOURCE, 'test/**/*.{ts,mjs}'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: 'ExportNamedDeclaration > VariableDeclaration[kind!="const"]',
          message: 'State has one owner: export functions that read and change it.',
        },
      ],
    },
  },
  {
    files: SOURCE,
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { layout },
    rules: {
      'layout/import-order': ['error', ...IMPORT_ORDER],
      'layout/no-import-cycle': 'error',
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
  // The masker reads the setting that turns it off.
  { files: PURE, ignores: ['src-vscode/secrets/masker.ts'], rules: { 'layout/no-vscode': 'error' } },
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
