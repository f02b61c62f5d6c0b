// The same secrets go down every route out of the editor.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { git, project, writeFiles } from '../../rig/files';
import { startEndpoint } from '../../rig/network/endpoint';
import { TOKEN } from '../../rig/token';
import { eventually, until } from '../../rig/wait';
import { clientFor, editorFor } from '../scenes/lifetime';

const SECRETS = {
  token: TOKEN,
  inUrl: 'Tr0ub4dor3',
  masterKey: 'k3Jd8sQ1zX7vB2nM9pL4',
  inConfiguration: 'Autumn1999x',
  /** Nothing but the debugger's name for it gives it away. */
  atRunTime: 'tulip-lantern',
};
const LINE = `quokka ${SECRETS.token} postgres://app:${SECRETS.inUrl}@db masterKey=${SECRETS.masterKey} db.password=${SECRETS.inConfiguration}`;
const MASKED_LINE = 'quokka [masked] postgres://app:[masked]@db masterKey=[masked] db.password=[masked]';
const MASKED_VARIABLE = 'masterKey = [masked]';

const MAIN = `function run() {
  const masterKey = ['tulip', 'lantern'].join('-');
  const options = { masterKey };
  const line = require('fs').readFileSync(__dirname + '/notes/keys.txt', 'utf8').trim();
  return [options, line];
}
run();
`;

function projectWithSecrets(settings) {
  const launch = { name: 'Run main', type: 'node', request: 'launch', program: '${workspaceFolder}/main.js' };
  const root = project({
    'main.js': MAIN,
    'notes/keys.txt': '',
    // TypeScript quotes the string in its error.
    'wrong.ts': `export const one: 'one' = '${LINE}';\n`,
    '.vscode/launch.json': JSON.stringify({ configurations: [launch] }),
    '.vscode/settings.json': JSON.stringify(settings),
  });
  git(root, 'init');
  git(root, 'add', '.');
  git(root, 'commit', '-m', 'Start');
  return writeFiles(root, { 'notes/keys.txt': `${LINE}\n`, 'untracked.txt': `${LINE}\n` });
}

/** An error, a failed command, a paused program and a selection, each of which holds the secrets. */
async function spreadSecrets(window, client) {
  const { keyboard } = window.page;
  const shows = (kind, pattern) =>
    eventually(async () => assert.match((await client.block({ kind })).text, pattern), 60_000);
  await window.openFile('wrong.ts');
  await shows('problems', /quokka/);
  await window.focusTerminal();
  await keyboard.type(`echo ${LINE}; false\n`);
  await shows('terminal', /exit code 1/);
  await window.openFile('main.js', '5:1');
  await keyboard.press('F9');
  await window.command('Debug: Start Debugging');
  await shows('debug', /Paused on: breakpoint/);
  await window.openFile('notes/keys.txt', '1:1');
  await keyboard.press('Shift+End');
  await shows('activity', /keys\.txt:1\n/);
}

test('the same secrets are masked on every route out, and only the user’s own endpoint is posted to', async (t) => {
  const endpoint = await startEndpoint();
  t.after(() => endpoint.close());
  const editor = await editorFor(t, {
    env: endpoint.env,
    settings: {
      ...endpoint.settings,
      'ctxbridge.endpoint': `${endpoint.url}/from-user`,
      'ctxbridge.eventWindowSeconds': 300,
      'terminal.integrated.defaultProfile.linux': 'bash',
    },
  });
  const window = await editor.open(
    projectWithSecrets({ 'ctxbridge.endpoint': `${endpoint.url}/from-workspace` }),
  );
  const client = await clientFor(t, window);
  await spreadSecrets(window, client);

  const uri = window.uri('notes/keys.txt');
  const block = (source) => () => client.block(source);
  const copiedBy = (title) => () => window.copiedBy(() => window.command(title));
  const postedBy = (title) => async () => {
    const earlier = endpoint.posts.length;
    await window.command(title);
    return until(() => endpoint.posts[earlier]);
  };
  const pausedInJson = '{"name":"masterKey","value":"[masked]"';
  const routes = {
    file: [block({ kind: 'file', uri })],
    snippet: [block({ kind: 'snippet', uri, startLine: 1, endLine: 1 })],
    folder: [block({ kind: 'folder', uri: window.uri('notes') })],
    codebase: [block({ kind: 'codebase', uri: window.uri() })],
    '@problems': [block({ kind: 'problems' })],
    '@diff': [block({ kind: 'diff' })],
    '@terminal': [block({ kind: 'terminal' })],
    '@debug': [block({ kind: 'debug' }), MASKED_VARIABLE],
    '@activity': [block({ kind: 'activity' }), MASKED_VARIABLE],
    '@text:': [() => client.search('text:quokka')],
    '@re:': [() => client.search('re:quo.ka')],
    'posted bundle': [postedBy('Assemble Developer Context'), pausedInJson],
    'posted reference': [postedBy('Send Code Reference')],
    'Ctrl+Shift+A': [copiedBy('Assemble Developer Context'), MASKED_VARIABLE],
    'Ctrl+Shift+C': [copiedBy('Send to Claude Code')],
    'Send Snippet to Chat, with no chat open': [copiedBy('Send Snippet to Chat')],
    'Copy as Context': [copiedBy('Copy as Context')],
    'Copy Debugger State': [copiedBy('Copy Debugger State'), MASKED_VARIABLE],
    'Copy Activity': [copiedBy('Copy Activity'), MASKED_VARIABLE],
    'Show Context JSON': [() => window.contextJson(), pausedInJson],
  };
  for (const [route, [take, alsoHolds = MASKED_LINE]] of Object.entries(routes)) {
    const output = JSON.stringify(await take());
    const leaked = Object.keys(SECRETS).filter((name) => output.includes(SECRETS[name]));
    assert.deepEqual(leaked, [], `${route} leaks: ${output}`);
    // A route that gave nothing would leak nothing too.
    assert.ok(output.includes(MASKED_LINE) && output.includes(alsoHolds), `${route} gave ${output}`);
  }

  const { masked } = await client.block({ kind: 'activity' });
  const { maskedSecrets } = await window.contextJson();
  assert.equal(
    masked.reduce((sum, { count }) => sum + count, 0),
    maskedSecrets,
    'one tally for the block and the bundle',
  );

  assert.deepEqual([...new Set(endpoint.posts.map(({ url }) => url))], ['/from-user']);
  // An endpoint that fails does not cost the clipboard.
  endpoint.close();
  await window.clearNotifications();
  assert.match(await copiedBy('Assemble Developer Context')(), /^# What I am doing/);
  await window.notification('ECONNREFUSED');
});
