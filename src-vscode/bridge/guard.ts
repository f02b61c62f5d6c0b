// Who may connect: our browser extension, by the `Origin` and `Host` that it sends, and on Linux only our own account.
import fs from 'node:fs';
import type { IncomingHttpHeaders } from 'node:http';
import type { Socket } from 'node:net';
import { endianness } from 'node:os';
import { createInterface } from 'node:readline';

/** Chrome derives this from the `key` in the extension's manifest. */
export const OUR_ORIGIN = 'chrome-extension://ddfedobpnpmnccahfplgfapmaaikmang';

/** Every build of ours. Each store gives its build an id of its own, which is added here once it is known. */
export const OUR_ORIGINS = [OUR_ORIGIN];

/** Any port, since a forwarded one differs from the one that we listen on. */
export const isLoopback = (host: string): boolean => /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i.test(host);

/** `allowedOrigins` can admit other extensions, and never a web page. */
export function admitsOrigin(origin: string, allowedOrigins: string[]): boolean {
  const isExtension = /^[a-z-]+-extension:\/\/./.test(origin);
  const allowed = [...OUR_ORIGINS, ...allowedOrigins.map((other) => other.replace(/\/$/, ''))];
  return isExtension && allowed.includes(origin);
}

/** Any web page can open a socket to loopback. It cannot forge `Origin`, and DNS rebinding shows in `Host`. */
export function admits({ host = '', origin = '' }: IncomingHttpHeaders, allowedOrigins: string[]): boolean {
  return isLoopback(host) && admitsOrigin(origin, allowedOrigins);
}

/**
 * On Linux, each end of a local connection has a row here. This one is account 1000's, from 127.0.0.1:50000 to our
 * port 30001:
 *
 *     sl  local_address rem_address   st tx_queue:rx_queue tr:tm->when retrnsmt  uid timeout inode
 *      7: 0100007F:C350 0100007F:7531 01 00000000:00000000 00:00000000 00000000 1000       0 48213
 */
const IPV4_TABLE = '/proc/net/tcp';
const IPV6_TABLE = '/proc/net/tcp6';
const ROOT = 0;
const ESTABLISHED = '01';
/** `::ffff:`, under which an IPv6 socket that reaches an IPv4 address is listed. */
const MAPPED_PREFIX = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255];
/** Linux hands out a table a page at a time, and can skip a row when another socket closes between two pages. */
const TRIES = 3;

type Ends = Pick<Socket, 'localAddress' | 'localPort' | 'remoteAddress' | 'remotePort'>;
type ReadTables = () => AsyncIterable<string> | Iterable<string>;

/** False on other systems, and where a sandbox hides the table. */
export async function canTellAccounts(): Promise<boolean> {
  if (process.platform !== 'linux') return false;
  try {
    await fs.promises.access(IPV4_TABLE, fs.constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

/** A server's tables run to megabytes, so they are streamed. A system with IPv6 turned off has only the first. */
async function* readSocketTables(): AsyncGenerator<string> {
  const tables = fs.existsSync(IPV6_TABLE) ? [IPV4_TABLE, IPV6_TABLE] : [IPV4_TABLE];
  for (const table of tables) yield* createInterface(fs.createReadStream(table));
}

/** The ways in which the tables write one end: 127.0.0.1:30001 is `0100007F:7531`, or that after the mapped prefix. */
function spellingsOf(address?: string, port?: number): string[] {
  // Node forgets the addresses of a socket that was reset.
  if (!address || !port) return [];
  const ipv4 = address.split('.').map(Number);
  return [ipv4, [...MAPPED_PREFIX, ...ipv4]].map((numbers) => {
    const bytes = Buffer.from(numbers);
    if (endianness() === 'LE') bytes.swap32();
    return `${bytes.toString('hex')}:${port.toString(16).padStart(4, '0')}`.toUpperCase();
  });
}

/** What the tables say of one connection. */
interface ListedConnection {
  /** An end that its program has closed has no inode, and may show root's id whoever made it. */
  peerRows: { account: number; isClosed: boolean }[];
  isOurEndOpen: boolean;
  /** WSL 1 lists no socket, not even the one that we listen on. */
  isEmpty: boolean;
}

async function findInTables(ends: Ends, readTables: ReadTables): Promise<ListedConnection> {
  const ours = spellingsOf(ends.localAddress, ends.localPort);
  const theirs = spellingsOf(ends.remoteAddress, ends.remotePort);
  const listed: ListedConnection = { peerRows: [], isOurEndOpen: false, isEmpty: true };
  for await (const line of readTables()) {
    const [slot = '', from = '', to = '', state, , , , account, , inode] = line.trim().split(/ +/);
    if (slot.endsWith(':')) listed.isEmpty = false;
    if (ours.includes(from) && theirs.includes(to) && state === ESTABLISHED) listed.isOurEndOpen = true;
    if (theirs.includes(from) && ours.includes(to)) {
      listed.peerRows.push({ account: Number(account), isClosed: inode === '0' });
    }
  }
  return listed;
}

/** Whether the peer is a program of `ownAccount` or of root, or is outside this system. Rejects if it cannot tell. */
export async function isTrustedPeer(
  ends: Ends,
  ownAccount = process.geteuid?.(),
  readTables: ReadTables = readSocketTables,
): Promise<boolean> {
  for (let count = 1; ; count++) {
    const { peerRows, isOurEndOpen, isEmpty } = await findInTables(ends, readTables);
    if (peerRows.length > 0) {
      return peerRows.every(({ account, isClosed }) => !isClosed && [ownAccount, ROOT].includes(account));
    }
    // A peer from outside our network namespace has no row, such as Windows under WSL's mirrored networking.
    // Nor has one that reset the connection, but that closes our end too.
    if (count === TRIES) return isOurEndOpen || isEmpty;
  }
}
