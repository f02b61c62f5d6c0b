import { once } from 'node:events';
import https from 'node:https';
import { selfSigned } from './certificate';

/** A server for `ctxbridge.endpoint`. An editor trusts it when started with its `env` and `settings`. */
export async function startEndpoint() {
  const tls = selfSigned();
  const posts = [];
  const server = https.createServer(tls, async (request, response) => {
    posts.push({ url: request.url, body: JSON.parse(Buffer.concat(await request.toArray()).toString()) });
    response.writeHead(204).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `https://127.0.0.1:${server.address().port}`,
    posts,
    env: { NODE_EXTRA_CA_CERTS: tls.certPath },
    // Older versions put the system's certificates in place of those that Node was given.
    settings: { 'http.systemCertificates': false },
    close: () => server.close().closeAllConnections(),
  };
}
