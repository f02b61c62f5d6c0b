import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { onOurClock } from '../../../../src-chrome/worker/windows';
import { msBetween } from '../../../../src-vscode/bridge/focus';
import { exposureProblem, listen, listenAndForward, portsToTry } from '../../../../src-vscode/bridge/listen';
import { occupy, privateRange, release } from '../../../rig/network/ports';
import { workspace } from '../../page/samples';

const portsOn = (remoteName, platform, wslDistribution?) =>
  portsToTry(30001, { remoteName, platform, wslDistribution });
const RANGE = portsOn(undefined, 'win32');

test('WSL takes the same ten ports as Windows, from the other end', () => {
  assert.deepEqual([RANGE[0], RANGE.at(-1), RANGE.length], [30001, 30010, 10]);
  assert.deepEqual(portsOn('wsl', 'linux'), RANGE.toReversed());
  assert.deepEqual(portsOn(undefined, 'linux', 'Ubuntu'), RANGE.toReversed());
  assert.deepEqual(portsOn(undefined, 'win32', 'Ubuntu'), RANGE);
  assert.deepEqual(portsOn('ssh-remote', 'linux'), RANGE);
});

describe('remote.localPortHost', () => {
  const problem = ({ localPortHost, wasExposed = false, ...host }) =>
    exposureProblem({ remoteName: 'ssh-remote', isDesktop: true, ...host }, localPortHost, wasExposed);

  test('keeps every kind of remote from listening, with any value but localhost', () => {
    for (const remoteName of ['ssh-remote', 'wsl', 'dev-container', 'tunnel', 'codespaces']) {
      for (const localPortHost of ['allInterfaces', '127.0.0.1', 'Localhost', true]) {
        assert.match(problem({ remoteName, localPortHost }), /remote\.localPortHost .* could read/);
      }
      for (const localPortHost of ['localhost', '', undefined]) {
        assert.equal(problem({ remoteName, localPortHost }), undefined);
      }
    }
  });

  test('means nothing to a local window', () => {
    assert.equal(problem({ remoteName: undefined, localPortHost: 'allInterfaces' }), undefined);
  });

  test('once put right, still needs a reload where an earlier forward may be open', () => {
    assert.match(problem({ localPortHost: 'localhost', wasExposed: true }), /until you reload/);
    assert.equal(problem({ localPortHost: 'localhost', wasExposed: true, isDesktop: false }), undefined);
  });
});

describe('forwarding', () => {
  /** A host with ports of its own. `open` holds those that are taken there. */
  function remoteHost(...taken: number[]) {
    const open = new Set(taken);
    async function listenOn(ports: number[]) {
      const port = ports.find((candidate) => !open.has(candidate));
      if (!port) throw new Error('all are taken');
      open.add(port);
      return { port, close: () => open.delete(port) };
    }
    return { open, listenOn };
  }

  /** VS Code's forwarder: the same number, the next, or a random one. */
  function forwarder(...taken: number[]) {
    const local = new Set(taken);
    async function forward(port: number) {
      const chosen = [port, port + 1].find((candidate) => !local.has(candidate)) ?? 50_000 + local.size;
      local.add(chosen);
      return `127.0.0.1:${chosen}`;
    }
    return { local, forward };
  }

  test('ten windows on ten hosts all land in the range, each with one port open', async () => {
    const { local, forward } = forwarder();
    for (let window = 1; window <= 10; window++) {
      const { open, listenOn } = remoteHost();
      const { listener, problem } = await listenAndForward(RANGE, listenOn, forward);
      assert.deepEqual([problem, [...open]], [undefined, [listener.port]], `window ${window}`);
    }
    assert.ok(RANGE.every((port) => local.has(port)));
  });

  test('a WSL window whose forward overshoots the range steps down, past a port that is taken', async () => {
    const { listenOn } = remoteHost(30009);
    const outcome = await listenAndForward(RANGE.toReversed(), listenOn, forwarder(30010).forward);
    assert.deepEqual([outcome.listener.port, outcome.problem], [30008, undefined]);
  });

  test('with no local port left, it stays on the last and says what to do', async () => {
    const { open, listenOn } = remoteHost();
    const { problem } = await listenAndForward(RANGE, listenOn, forwarder(...RANGE).forward);
    assert.match(problem, /port 30010 to 30011, where the browser does not look/);
    assert.deepEqual([...open], [30010]);
  });

  test('a forward to another computer ends the listening', async () => {
    const { open, listenOn } = remoteHost();
    const { listener, problem } = await listenAndForward(RANGE, listenOn, async () => 'tunnel.test');
    assert.match(problem, /not this computer/);
    assert.deepEqual([listener, open.size], [undefined, 0]);
  });

  test('a forward that fails is said, and can be made by hand', async () => {
    const refuse = () => Promise.reject(new Error('no route'));
    const { listener, problem } = await listenAndForward(RANGE, remoteHost().listenOn, refuse);
    assert.match(problem, /30001 could not be forwarded: no route/);
    assert.equal(listener.port, 30001);
  });
});

test('a start that is called off leaves no port open, whether or not it had bound one', async () => {
  const port = await privateRange();
  const listenUntil = (signal) => listen([port], signal, () => [], assert.fail, assert.fail);
  await assert.rejects(listenUntil(AbortSignal.abort()));
  const running = new AbortController();
  await listenUntil(running.signal);
  running.abort();
  await release(await occupy(port));
});

describe('the time of a window’s last focus', () => {
  test('goes by its age, however wrong its clock is', () => {
    const fast = workspace({ focusedAt: 9_000_000, focusedAgoMs: 5000 });
    assert.equal(onOurClock(fast, 100_000).focusedAt, 95_000);
    assert.equal(onOurClock({ ...fast, focusedAgoMs: 0 }, 100_000).focusedAt, 100_000);
  });

  test('is taken as given from an editor that sends no age', () => {
    for (const focusedAt of [0, 97_000]) {
      assert.equal(onOurClock(workspace({ focusedAt }), 100_000).focusedAt, focusedAt);
    }
  });

  test('keeps its age when the clock is set back, and when the computer sleeps', () => {
    const focus = { wall: 100_000, steady: 10 };
    assert.equal(msBetween(focus, { wall: 40_000, steady: 3010 }), 3000);
    assert.equal(msBetween(focus, { wall: 700_000, steady: 3010 }), 600_000);
  });
});
