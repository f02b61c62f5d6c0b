import assert from 'node:assert/strict';
import { test } from 'node:test';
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
