// A stand-in for an OpenAI-compatible server, on loopback. It says what a test tells it to, and keeps what it is sent.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { occupy, release } from '../rig/network/ports';

export const MODEL = 'stand-in';
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };

/** The user's last message: its `texts`, and the `files` that came as parts of their own. */
function lastMessageOf(body) {
  const { content } = body.messages.findLast(({ role }) => role === 'user');
  const parts = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
  return {
    texts: parts.filter(({ type }) => type === 'text').map(({ text }) => text),
    files: parts
      .filter(({ type }) => type === 'file')
      .map(({ file }) => ({
        name: file.filename,
        text: Buffer.from(file.file_data.split(',')[1], 'base64').toString(),
      })),
  };
}

/** Pieces that cut through words and Markdown's marks. A long text has larger ones, as a page redraws for each. */
const piecesOf = (text) => text.match(text.length < 1000 ? /.{1,12}/gsu : /.{1,500}/gsu) ?? [];

async function stream(
  response,
  id,
  { content, reasoning = '', holdAfter = undefined, released = undefined },
) {
  function send(delta, finish_reason = null) {
    const choices = [{ index: 0, delta, finish_reason }];
    const chunk = { id, object: 'chat.completion.chunk', created: 0, model: MODEL, choices };
    response.write(`data: ${JSON.stringify(chunk)}\n\n`);
  }
  const heldAt = holdAfter === undefined ? content.length : content.indexOf(holdAfter) + holdAfter.length;
  response.writeHead(200, { 'Content-Type': 'text/event-stream' });
  send({ role: 'assistant', content: null });
  for (const piece of piecesOf(reasoning)) send({ reasoning_content: piece });
  for (const piece of piecesOf(content.slice(0, heldAt))) send({ content: piece });
  if (holdAfter !== undefined) await released;
  for (const piece of piecesOf(content.slice(heldAt))) send({ content: piece });
  send({}, 'stop');
  response.end('data: [DONE]\n\n');
}

/** `routes` maps further addresses to a file's path, or to a value that is served as JSON. */
export async function startModelServer(routes = {}) {
  const served = {
    '/v1/models': { object: 'list', data: [{ id: MODEL, object: 'model', created: 0, owned_by: 'test' }] },
    ...routes,
  };
  const requests = [];
  let nextReply;

  async function answer(request, response) {
    const address = request.url.split('?')[0];
    const route = served[address];
    if (address === '/v1/chat/completions') {
      const body = await json(request);
      requests.push({ body, ...lastMessageOf(body) });
      const reply = nextReply ?? { content: `This is reply ${requests.length}.` };
      nextReply = undefined;
      await stream(response, `chatcmpl-${requests.length}`, reply);
    } else if (address === '/upload') {
      request.resume().on('end', () => response.end('{}'));
    } else if (typeof route === 'string') {
      response.writeHead(200, { 'Content-Type': `${TYPES[path.extname(route)]}; charset=utf-8` });
      response.end(fs.readFileSync(route));
    } else {
      response.writeHead(route ? 200 : 404, { 'Content-Type': 'application/json' });
      response.end(JSON.stringify(route ?? { error: { code: 404, message: 'File Not Found' } }));
    }
  }

  const server = await occupy(0, http.createServer(answer));
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Each request for a reply so far: its whole `body`, and the `texts` and `files` of the user's last message. */
    requests,
    /**
     * Sets the next reply. `reasoning` is streamed first, as `reasoning_content`. With `holdAfter`, the stream
     * stops after those words of `content` until the function that this returns is called.
     */
    replyWith(content, { reasoning = '', holdAfter = undefined } = {}) {
      let goOn;
      const released = new Promise((resolve) => (goOn = resolve));
      nextReply = { content, reasoning, holdAfter, released };
      return goOn;
    },
    async stop() {
      server.closeAllConnections();
      await release(server);
    },
  };
}
