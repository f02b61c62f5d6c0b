import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isHistory, isTestOrBuild } from '../../../../src-vscode/activity/command-kinds';
import { detectPhase } from '../../../../src-vscode/activity/phase';
import { seeded } from '../../../rig/random';

const go = (toUri) => ({ kind: 'file_switch', fromUri: null, toUri });
const edit = (uri, changeCount = 5) => ({ kind: 'text_change', uri, changeCount });
const save = (uri) => ({ kind: 'file_save', uri, languageId: 'c' });
const run = (commandLine) => ({ kind: 'terminal_command', commandLine });
const breakpoint = { kind: 'breakpoint_change', added: 1, removed: 0, changed: 0 };
const launch = { kind: 'debug_start', name: 'Run', type: 'node' };
const assess = (events, debugging = false) => detectPhase(events, debugging);

const STORIES = {
  'many switches and one edit are exploring': ['exploring', [...[...'abcdeab'].map(go), edit('a')]],
  'an edit, a save and a test run are iterating': ['iterating', [edit('a'), save('a'), run('npm test')]],
  'many edits with a test run are still iterating': [
    'iterating',
    [...[...'aaaaaaaa'].map((uri) => edit(uri)), run('make')],
  ],
  'edits in few files are building': [
    'building',
    [go('a'), edit('a'), edit('a'), save('a'), go('b'), edit('b')],
  ],
  'typing without a pause is building': ['building', [go('a'), go('b'), go('c'), go('a'), edit('a', 200)]],
  'a launch and breakpoints are debugging': ['debugging', [go('a'), breakpoint, launch]],
  'reading history is archaeology': [
    'archaeology',
    [run('git log -p'), go('a'), go('b'), run('git blame a')],
  ],
  'two events are too few': ['unknown', [launch, breakpoint]],
  'unrelated commands fit no phase': ['unknown', [run('ls'), run('pwd'), run('git status')]],
};
for (const [name, [phase, events]] of Object.entries(STORIES)) {
  test(name, () => {
    assert.equal(assess(events).phase, phase);
    assert.equal(assess(events).confidence === 0, phase === 'unknown');
  });
}

test('a session that began before the window outweighs the switches that stepping makes', () => {
  assert.equal(assess([...'abcdefabcdef'].map(go), true).phase, 'debugging');
});

test('a long pause at a breakpoint is still debugging', () => {
  assert.equal(assess([], true).phase, 'debugging');
});

test('more evidence raises confidence, and rival evidence lowers it', () => {
  const few = [...'abc'].map(go);
  const many = [...'abcdefgh'].map(go);
  assert.ok(assess(many).confidence > assess(few).confidence);
  assert.ok(assess([...many, breakpoint]).confidence < assess(many).confidence);
});

test('recent files come newest first, each once', () => {
  assert.deepEqual(assess([go('a'), edit('b'), save('c'), go('a')]).recentFiles, ['a', 'c', 'b']);
});

test('confidence stays between 0 and 1', () => {
  const events = [
    go('a'),
    go('b'),
    edit('a'),
    edit('c', 900),
    save('a'),
    run('tsc'),
    run('git log'),
    breakpoint,
    launch,
  ];
  for (let seed = 0; seed < 1000; seed++) {
    const random = seeded(seed);
    const { confidence } = assess(
      Array.from({ length: random.int(30) }, () => random.pick(events)),
      seed % 2 === 0,
    );
    assert.ok(confidence >= 0 && confidence <= 1, `seed ${seed}`);
  }
});

test('test and build commands are known across ecosystems, and look-alikes are not', () => {
  const yes = `npm t,npm run test:unit,pnpm -r build,npx vitest,yarn jest,node --test,CI=1 python3 -m pytest -x,uv run pytest,
    python manage.py test,cargo clippy,go test ./...,./gradlew check,mvn verify,dotnet build,cd a && make -j4,
    bundle exec rspec,vendor/bin/phpunit,mix test,swift build,.\\mvnw.cmd test,./run_tests.sh`;
  const no = 'npm install jest,npm start,cat test,cd build,echo make,git commit -m test,go get test,ls,';
  for (const line of yes.split(',')) assert.ok(isTestOrBuild(line), line);
  for (const line of no.split(',')) assert.ok(!isTestOrBuild(line), line);
});

test('the task decides, by any part of its name, and not what it is given', () => {
  const yes = `npm run unit-test,npm run unit:test,npm run web:build,npm run coverage,npm run verify,./scripts/test,
    ./run_tests,bash scripts/test-all.sh,cc a.c,c++ a.cpp,cl /EHsc a.cpp,mingw32-make,arm-none-eabi-gcc a.c,
    MSBuild App.sln,react-scripts test,npx hardhat test,django-admin test,python -m build,poetry build,
    bazelisk test //...,Invoke-Pester,bundle exec cucumber,yarn workspace web test,bun test,mvn clean test`;
  const no = `uv pip install pytest,uv sync --group test,pnpm --filter web add -D vitest,npm ls jest,
    composer require --dev phpunit,docker compose up -d test-db,docker compose logs test,flutter create test-app,
    npm run dev -- --mode test,mvn spring-boot:run,./gradlew bootRun,make clean,make -C lib clean,test -f a,
    Test-Path a,/home/me/test/.venv/bin/python /home/me/test/main.py`;
  for (const line of yes.split(',')) assert.ok(isTestOrBuild(line), line);
  for (const line of no.split(',')) assert.ok(!isTestOrBuild(line), line);
});

test('a test or build run is known through paths and wrappers', () => {
  const yes = `.venv/bin/python -m pytest
    .venv\\Scripts\\python.exe -X dev -m unittest
    & "C:\\Program Files\\nodejs\\npm.cmd" test
    uv run --group t pytest
    conda run -n shop pytest
    timeout 60 npm test
    timeout -k 5 1.5m nice -n 10 /usr/bin/time -f %e cargo +nightly test
    sudo -u app env -u CI A="b c" make
    node test/a.test.js
    node --import tsx test/cart.ts
    node node_modules/jest/bin/jest.js
    python tests/test_cart.py
    coverage run -m pytest
    npx -y vitest@latest run
    pnpm --filter web exec tsc
    bash scripts/test.sh
    bash -lc 'cd web && npm test'
    (cd web; npm test) 2>&1 | tee log
    poetry -C api run pytest
    docker run --rm --platform linux/amd64 img pytest
    for n in 1 2 3; do npm test; done
    docker compose exec web ./run_tests.sh
    go test ./cmd -c
    docker compose exec -e A=1 web pytest`;
  const no = `timeout 60 npm start
    uv run --group test python app.py
    uv add pytest
    .venv/bin/python -m pip install pytest
    node server.js test/a.json
    cat test/a.test.js
    git commit -m "a; make it so"
    echo "a && npm test"
    python app.py > tests/out.txt
    tsc --version`;
  for (const line of yes.split('\n'))
    assert.equal(assess([edit('a'), save('a'), run(line)]).phase, 'iterating', line);
  for (const line of no.split('\n')) assert.ok(!isTestOrBuild(line), line);
});

test('history commands are told from other git commands', () => {
  for (const line of ['git log', 'git -C app --no-pager diff | less', 'tig'])
    assert.ok(isHistory(line), line);
  for (const line of ['git commit -m log', 'git add diff', 'diff a b']) assert.ok(!isHistory(line), line);
});
