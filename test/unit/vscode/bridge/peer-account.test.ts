import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { isTrustedPeer } from '../../../../src-vscode/bridge/guard';
import { listen } from '../../../../src-vscode/bridge/listen';
import { connect } from '../../../rig/client';
import { privateRange } from '../../../rig/network/ports';
import { seeded } from '../../../rig/random';
import { until } from '../../../rig/wait';

// Recorded on x86-64 Linux, without the columns after the inode. Account 65534 connects to port 0x9885.
const HEADER =
  '  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode';
const LISTENER =
  '   1: 0100007F:9885 00000000:0000 0A 00000000:00000000 00:00000000 00000000     0        0 15579';
const PEER =
  '  12: 0100007F:89F2 0100007F:9885 01 00000000:00000000 00:00000000 00000000 65534        0 15580';
const CLOSED_PEER =
  '  12: 0100007F:89F2 0100007F:9885 05 00000000:00000000 03:00001766 00000000     0        0 0';
const OUR_END =
  '  14: 0100007F:9885 0100007F:89F2 01 00000000:00000000 00:00000000 00000000     0        0 15582';
const MAPPED_PEER = PEER.replaceAll('0100007F', '0000000000000000FFFF00000100007F');

const ENDS = { localAddress: '127.0.0.1', localPort: 0x9885, remoteAddress: '127.0.0.1', remotePort: 0x89f2 };
const [ANN, NOBODY] = [1000, 65534];
const ownedBy = (row, account) => row.replace('65534', String(account));

/** Each list of rows is one reading of the tables, and the last one stays. */
function admits(ownAccount, ...readings) {
  const next = () => [HEADER, LISTENER, ...(readings.length > 1 ? readings.shift() : readings[0])];
  return isTrustedPeer(ENDS, ownAccount, next);
}

test('our own account and root get in and no other does, over IPv4 or IPv6', async () => {
  for (const peer of [PEER, MAPPED_PEER]) {
    assert.equal(await admits(NOBODY, [OUR_END, peer]), true);
    assert.equal(await admits(ANN, [OUR_END, ownedBy(peer, 0)]), true);
    assert.equal(await admits(ANN, [OUR_END, peer]), false);
    assert.equal(await admits(0, [OUR_END, peer]), false);
  }
});

test('a peer that has closed or reset its end is taken neither for root nor for an outsider', async () => {
  const timeWait = CLOSED_PEER.replace(' 05 ', ' 06 ');
  for (const rows of [[OUR_END, CLOSED_PEER], [timeWait], [timeWait, PEER, OUR_END], []]) {
    assert.equal(await admits(ANN, rows), false);
  }
  assert.equal(await admits(ANN, [OUR_END.replace(' 01 ', ' 08 ')]), false);
  assert.equal(await admits(ANN, [OUR_END], []), false);
  assert.equal(await isTrustedPeer({}, ANN, () => [LISTENER, OUR_END]), false);
});

test('a peer from outside the network namespace gets in, as does any under WSL 1', async () => {
  assert.equal(await admits(ANN, [OUR_END]), true);
  for (const table of [[], [HEADER]]) assert.equal(await isTrustedPeer(ENDS, ANN, () => table), true);
});

test('a row that a reading skips is found by a later one', async () => {
  assert.equal(await admits(ANN, [OUR_END], [OUR_END], [OUR_END, PEER]), false);
});

test('only the row with both ends of the connection counts, among any others', async () => {
  const hex = (number, digits) => number.toString(16).toUpperCase().padStart(digits, '0');
  for (let seed = 1; seed <= 300; seed++) {
    const random = seeded(seed);
    const [host, remotePort] = [1 + random.int(254), 1 + random.int(0x9000)];
    const [theirs, ours] = [`${hex(host, 2)}00007F:${hex(remotePort, 4)}`, '0100007F:9885'];
    const others = [`FF00007F:${hex(remotePort, 4)}`, `${hex(host, 2)}00007F:FFFF`, '0200007F:9885'];
    const row = (from, to, account) => {
      const prefix = random.pick(['', '0000000000000000FFFF0000']);
      return ownedBy(PEER, account).replace(/0100007F:89F2 \S+/, `${prefix}${from} ${prefix}${to}`);
    };
    const [owner, otherOwner] = random.pick([
      [ANN, 4_000_000_000],
      [100, ANN],
    ]);
    const rows = others.flatMap((other) => [row(other, ours, otherOwner), row(theirs, other, otherOwner)]);
    rows.push(row(ours, theirs, otherOwner));
    rows.splice(random.int(rows.length + 1), 0, row(theirs, ours, owner));
    const ends = { ...ENDS, remoteAddress: `127.0.0.${host}`, remotePort };
    assert.equal(await isTrustedPeer(ends, ANN, () => rows), owner === ANN, `seed ${seed}`);
  }
});

async function listening(t, admitsPeer) {
  const running = new AbortController();
  t.after(() => running.abort());
  const accepted = [];
  const ports = [await privateRange()];
  const listener = await listen(
    ports,
    running.signal,
    () => [],
    admitsPeer,
    (socket) => accepted.push(socket),
  );
  return { ...listener, accepted };
}

test('a table that cannot be read refuses that peer, and not the next', async (t) => {
  const tables = [() => assert.fail('too many open files'), () => []];
  const { port, accepted } = await listening(t, (peer) => isTrustedPeer(peer, ANN, tables.shift()));
  await assert.rejects(connect(port), /403/);
  const { socket } = await connect(port);
  assert.equal(accepted.length, 1);
  socket.close();
  await once(socket, 'close');
});

test('a peer whose check ends after the listening has is not let in', async (t) => {
  let admit;
  const { port, close, accepted } = await listening(t, () => new Promise((resolve) => (admit = resolve)));
  const connecting = connect(port);
  await until(() => admit);
  close();
  admit(true);
  await assert.rejects(connecting);
  assert.deepEqual(accepted, []);
});
