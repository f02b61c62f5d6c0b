import assert from 'node:assert/strict';
import { test } from 'node:test';
import { seeded } from '../../../rig/random';
import { block, gives, planOf, refuses, searchReplace, text } from './samples';

const section = (name, password, timeout = 5) =>
  text(`${name}:`, `  password: ${password}`, `  timeout: ${timeout}`);
const [DB, CACHE, MASK] = ['tulip-4-Ox9', 'maple-7-Qz2', '[masked]'];
const FILES = { 'app.yml': section('db', DB) + section('cache', CACHE) };
const turnsInto = (reply, after) => gives(reply, FILES, { 'app.yml': after });

test('a config that comes back with its masks keeps its secrets', async () => {
  await turnsInto(
    block('app.yml', section('db', MASK, 9) + section('cache', MASK)),
    section('db', DB, 9) + section('cache', CACHE),
  );
  await turnsInto(
    searchReplace('app.yml', section('cache', MASK), section('cache', MASK, 9)),
    section('db', DB) + section('cache', CACHE, 9),
  );
  await turnsInto(
    block('app.yml', section('db', MASK) + section('cache', MASK)),
    'unchanged: Already applied.',
  );
});

test('each secret follows its own section, when sections move or go', async () => {
  await turnsInto(
    block('app.yml', section('cache', MASK) + section('db', MASK)),
    section('cache', CACHE) + section('db', DB),
  );
  await turnsInto(searchReplace('app.yml', section('db', MASK), ''), section('cache', CACHE));
  await turnsInto(
    searchReplace('app.yml', `db:\n  password: ${MASK}\n`, `db:\n  db_password: ${MASK}\n`),
    FILES['app.yml'].replace('password', 'db_password'),
  );
});

test('a mask that stands for no one secret, or would lay it open, is refused', async () => {
  const db = section('db', MASK);
  await refuses(searchReplace('app.yml', db, db + section('queue', MASK)), FILES, /which secret/);
  await refuses(
    searchReplace('app.yml', db, db.replace('password', 'greeting')),
    FILES,
    /no longer be masked/,
  );
  await refuses(block('new.yml', db), FILES, /which secret/);
  await gives(
    searchReplace('a.js', 'run();\n', `run('${MASK}');\n`),
    { 'a.js': `// ${MASK}\nrun();\n` },
    { 'a.js': `// ${MASK}\nrun('${MASK}');\n` },
  );
});

test('a right guess at a secret gets the answer that a wrong one gets', async () => {
  const replies = [
    (guess) => searchReplace('app.yml', section('db', guess), section('db', guess, 9)),
    (guess) => searchReplace('app.yml', `${guess.slice(0, 5)}\n`, 'x\n'),
    (guess) => searchReplace('app.yml', `password: ${guess.slice(0, 5)}\n`, 'x\n'),
    (guess) => searchReplace('app.yml', 'absent\n', `  password: ${guess}\n`),
    (guess) => block('app.yml', section('db', guess) + section('cache', MASK)),
    (guess) => block('app.yml', `# ${guess}\n${section('db', MASK)}${section('cache', MASK)}`),
  ];
  for (const replyWith of replies) {
    const answerTo = async (guess) => {
      const [{ status, reason, added, removed, linesToShow }] = (await planOf(replyWith(guess), FILES)).files;
      return {
        status,
        reason: reason?.replace(guess, '').replace(guess.slice(0, 5), ''),
        added,
        removed,
        linesToShow,
      };
    };
    assert.deepEqual(await answerTo(DB), await answerTo('daisy-1-Ab3'));
  }
  await turnsInto(replies[0]('daisy-1-Ab3'), section('db', DB, 9) + section('cache', CACHE));
});

test('a new name for the file, or for the line above a value, may not lay a secret open', async () => {
  const env = { 'pod.yml': text('env:', '  - name: DB_PASSWORD', `    value: ${DB}`) };
  const renamed = searchReplace('pod.yml', '  - name: DB_PASSWORD\n', '  - name: GREETING\n');
  await refuses(renamed, env, /no longer be masked/);
  const conf = { 'odoo.conf': text('[options]', 'db_password = tulipfield') };
  await refuses('Rename `odoo.conf` to `odoo.py`', conf, /no longer be masked/);
  await gives('Rename `odoo.conf` to `erp.conf`', conf, { 'erp.conf': conf['odoo.conf'] });
});

/** By file name: a list of users, each with a password. */
const LISTS = {
  'above.yml': (users) => users.map(([name, word]) => `- password: ${word}\n  username: ${name}\n`).join(''),
  'below.yml': (users) =>
    `users:\n${users.map(([name, word]) => `  - username: ${name}\n    password: ${word}\n`).join('')}`,
  'keyed.yml': (users) => users.map(([name, word]) => section(name, word)).join(''),
  'users.json': (users) =>
    `${JSON.stringify(
      users.map(([name, password]) => ({ password, role: 'user', name })),
      undefined,
      2,
    )}\n`,
  'rows.json': (users) =>
    `[\n${users.map(([name, password]) => `  ${JSON.stringify({ password, name })}`).join(',\n')}\n]\n`,
  'users.ini': (users) => users.map(([name, word]) => `[${name}]\npassword = ${word}\n`).join('\n'),
  'users.toml': (users) =>
    users.map(([name, word]) => `[[users]]\npassword = "${word}"\nname = "${name}"\n`).join('\n'),
  'flat.conf': (users) => users.map(([name, word]) => `password = ${word}\nuser = ${name}\n`).join(''),
  'titled.conf': (users) => users.map(([name, word]) => `# ${name}\npassword = ${word}\n\n`).join(''),
  'numbered.properties': (users) =>
    users.map(([name, word], at) => `users[${at}].name=${name}\nusers[${at}].password=${word}\n`).join(''),
  'numbered.yml': (users) =>
    users.map(([name, word], at) => `user${at}:\n  password: ${word}\n  name: ${name}\n`).join(''),
  'numbered.js': (users) =>
    `const users = [\n${users.map(([name, word], at) => `  { id: ${at}, password: '${word}', name: '${name}' },\n`).join('')}];\n`,
  'flat.sh': (users) => `run ${users.map(([name, word]) => `--user ${name} --password ${word}`).join(' ')}\n`,
  'flat-after.sh': (users) =>
    `run ${users.map(([name, word]) => `--password ${word} --user ${name}`).join(' ')}\n`,
  'hugged.js': (users) =>
    `const all = [${users.map(([name, word]) => `{\n  password: '${word}',\n  name: '${name}',\n}`).join(', ')}];\n`,
  'hugged-line.js': (users) =>
    `const all = [${users.map(([name, word]) => `{ name: '${name}', password: '${word}' }`).join(', ')}];\n`,
  'minified.json': (users) => `${JSON.stringify(users.map(([name, password]) => ({ password, name })))}\n`,
  'named-first.json': (users) => `${JSON.stringify(users.map(([name, password]) => ({ name, password })))}\n`,
};
/** These may be refused: nothing shows where an entry starts, or its number says one thing and its name another. */
const DOUBTFUL = /^(flat|hugged|numbered)/;

const own = (names) => names.map((name) => [name, `${name}-Tulip-4-Ox9`]);
const hidden = (names, word = MASK) => names.map((name) => [name, word]);

test('in a list that is sorted or thinned out, each user keeps their own password, or it is refused', async () => {
  const { int } = seeded(1);
  const shuffled = (names) =>
    names
      .map((name) => [int(1000), name])
      .sort((a, b) => a[0] - b[0])
      .map(([, name]) => name);
  for (const [path, listOf] of Object.entries(LISTS)) {
    for (let round = 0; round < 40; round++) {
      const before = shuffled(['ann', 'bob', 'cy', 'dee', 'eve']).slice(int(4));
      const after = shuffled(before).slice(int(2));
      const tidy = [(list) => list, (list) => list.replace(/name|\buser\b/g, 'login')][int(2)];
      const reply = searchReplace(path, listOf(hidden(before)), tidy(listOf(hidden(after))));
      const [planned] = (await planOf(reply, { [path]: listOf(own(before)) })).files;
      if (planned.status === 'refused') assert.ok(DOUBTFUL.test(path), `${planned.reason}\n${reply}`);
      else assert.equal(planned.after ?? planned.before, tidy(listOf(own(after))), reply);
    }
  }
});

test('a secret that would be replaced, by whatever word, is a question for the user', async () => {
  const listOf = LISTS['above.yml'];
  const files = { 'u.yml': listOf(own(['bob', 'ann'])) };
  const asked = async (reply) => (await planOf(reply, files)).files.map((file) => file.replacesSecrets);
  for (const word of ['[oculto]', '<已隐藏>', '""', '${PASSWORD}', 'Spring2001!y']) {
    const reply = searchReplace(
      'u.yml',
      listOf(hidden(['bob', 'ann'])),
      listOf(hidden(['ann', 'bob'], word)),
    );
    assert.deepEqual(await asked(reply), [
      { lines: Array(2).fill(`- password: ${word}`), keepingThem: listOf(own(['ann', 'bob'])) },
    ]);
  }
  const moved = `${block('v.yml', listOf(hidden(['bob', 'ann'], '[oculto]')))}\nDelete \`u.yml\`\n`;
  assert.deepEqual(await asked(moved), [undefined, { lines: [] }]);
  assert.ok((await asked(searchReplace('u.yml', listOf(hidden(['ann'])), '')))[0]);
  assert.deepEqual(await asked(block('u.yml', listOf(hidden(['ann', 'bob'])))), [undefined]);
});

const masked = (real) => real.replaceAll(DB, MASK).replaceAll(CACHE, MASK);
const rewrite = (path, before, after) => searchReplace(path, masked(before), masked(after));

test('a secret keeps its key when values move between sections, or when keys gain a prefix', async () => {
  const services = (prod, staging) =>
    `prod:\n  image: db:${prod}\n  password: ${DB}\nstaging:\n  image: db:${staging}\n  password: ${CACHE}\n`;
  const cases = {
    'c.yml': [services(14, 15), services(15, 16)],
    's.py': [
      text(`SMTP_PASSWORD = "${DB}"`, 'A = 1', 'B = 2', `DB_PASSWORD = "${CACHE}"`),
      text(`APP_DB_PASSWORD = "${CACHE}"`, 'A = 1', 'B = 2', `APP_SMTP_PASSWORD = "${DB}"`),
    ],
    'c.js': [
      text(`connect({ password: '${DB}', secret: '${CACHE}' });`),
      text('connect({', `  secret: '${CACHE}',`, `  password: '${DB}',`, '});'),
    ],
  };
  for (const [path, [before, after]] of Object.entries(cases))
    await gives(rewrite(path, before, after), { [path]: before }, { [path]: after });
});

test('a new entry does not inherit the secret of one that is gone, nor one that has its role', async () => {
  const user = (name, role, password, key = 'username') =>
    `- ${key}: ${name}\n  role: ${role}\n  password: ${password}\n`;
  const before = user('bob', 'admin', DB) + user('ann', 'guest', CACHE);
  for (const after of [
    user('ann', 'guest', CACHE) + user('carl', 'owner', MASK),
    user('ann', 'guest', CACHE) + user('carl', 'admin', MASK),
    user('bob', 'guest', DB, 'login') + user('ann', 'admin', CACHE, 'login'),
  ])
    await refuses(rewrite('u.yml', before, after), { 'u.yml': before }, /which secret/);
});

test('the question shows what takes a secret’s place, whatever else changes on its line', async () => {
  const before = `password: ${DB}\n`;
  for (const after of ['db_password: "[oculto]"\n', `# old password: ${DB}\npassword: [oculto]\n`]) {
    const [planned] = (await planOf(rewrite('c.yml', before, after), { 'c.yml': before })).files;
    assert.deepEqual(planned.replacesSecrets.lines, after.match(/.*oculto.*/g));
  }
});

test('a new file under a renamed file’s name has that file’s secrets', async () => {
  const reply = (word) =>
    `Rename \`app.yml\` to \`old.yml\`\n\n${block('app.yml', section('cache', word, 9))}`;
  const files = { 'app.yml': section('cache', CACHE) };
  await gives(reply(MASK), files, { 'old.yml': files['app.yml'], 'app.yml': section('cache', CACHE, 9) });
  const [, planned] = (await planOf(reply('[oculto]'), files)).files;
  assert.equal(planned.replacesSecrets.keepingThem, section('cache', CACHE, 9));
});
