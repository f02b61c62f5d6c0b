import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  grantFor,
  grantsAmong,
  isForEveryPort,
  preferenceHosts,
  widestGrantAt,
} from '../../../src-chrome/preferences';
import { MATCHES, siteAt } from '../../../src-chrome/sites';
import { pinnedJson } from '../../release/pinned';

const hostAt = (url) => siteAt(new URL(url)).hosts[0];

test('a site is enabled for its port, where the address shows one or is this computer’s', () => {
  const patterns = {
    'http://localhost:3000/c/1': 'http://localhost:3000/*',
    'http://localhost/': 'http://localhost:80/*',
    'https://chat.localhost/': 'https://chat.localhost:443/*',
    'http://127.0.0.1/': 'http://127.0.0.1:80/*',
    'http://[::1]/': 'http://[::1]:80/*',
    'http://[::1]:8080/': 'http://[::1]:8080/*',
    'http://192.168.1.5:8080/': 'http://192.168.1.5:8080/*',
    'https://chat.example.com:8443/': 'https://chat.example.com:8443/*',
    'https://chat.example.com:443/': 'https://chat.example.com/*',
    'https://localhost.example.com/': 'https://localhost.example.com/*',
  };
  for (const [url, pattern] of Object.entries(patterns)) {
    const grant = { pattern, host: hostAt(url) };
    assert.deepEqual(grantFor(new URL(url)), grant);
    assert.deepEqual(grantsAmong([pattern]), [grant]);
  }
});

test('the table’s sites and patterns of many hosts are not among the added ones', () => {
  const patterns = ['https://claude.ai/*', 'https://copilot.com/*', 'https://*/*', 'http://*.example.com/*'];
  assert.deepEqual(grantsAmong([...patterns, '<all_urls>', 'file:///*']), []);
});

test('a grant with no port is for every port, and is the one to remove', () => {
  const grants = grantsAmong([
    'http://localhost:3000/*',
    'http://localhost/*',
    'http://[::1]/*',
    'http://nas:*/*',
  ]);
  assert.deepEqual(grants.map(isForEveryPort), [false, true, true, true]);
  const widestAt = (url) => widestGrantAt(new URL(url), grants).pattern;
  assert.equal(widestAt('http://localhost:3000/'), 'http://localhost/*');
  assert.equal(widestAt('http://[::1]:3000/'), 'http://[::1]/*');
  assert.equal(widestAt('https://localhost:3000/'), 'https://localhost:3000/*');
  assert.equal(widestAt('http://127.0.0.1:3000/'), 'http://127.0.0.1:3000/*');
});

test('what the release stored for a host applies on each of its ports, below the port’s own', () => {
  for (const [address, key] of Object.entries<string>(pinnedJson('v1/storage.json').local.keyOfSite)) {
    const url = new URL(address);
    assert.equal(`site:${preferenceHosts(hostAt(url)).at(-1)}`, key);
    url.port = '8443';
    assert.ok(preferenceHosts(hostAt(url)).includes(key.replace('site:', '')), address);
  }
  assert.deepEqual(preferenceHosts(hostAt('http://localhost:3000/')), ['localhost', 'localhost:3000']);
  assert.deepEqual(preferenceHosts(hostAt('http://[::1]/')), ['[::1]', '[::1]:80']);
});

test('Copilot’s addresses are one site, whose preferences stay where they were', () => {
  for (const host of ['copilot.microsoft.com', 'copilot.com', 'www.copilot.com']) {
    assert.ok(MATCHES.includes(`https://${host}/*`));
    assert.equal(hostAt(`https://${host}/`), 'copilot.microsoft.com');
  }
  const hosts = ['www.copilot.com', 'copilot.com', 'copilot.microsoft.com'];
  assert.deepEqual(preferenceHosts('copilot.microsoft.com'), hosts);
});
