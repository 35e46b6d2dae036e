// Outside services for tests. Each is a server on the loopback address, and no name leads anywhere else.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const loopbackResolver = async () => ['127.0.0.1'];

export function json(response, body, status = 200, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

/** By default it answers with what it was sent. */
export async function remote(answer = (request, response) => json(response, request), name = 'service.test') {
  const requests = [];
  const server = createServer((incoming, response) => {
    buffer(incoming).then(
      (bytes) => {
        const { method, url, headers } = incoming;
        requests.push({ method, url, headers, body: bytes.toString() });
        answer(requests.at(-1), response, requests.length);
      },
      () => {},
    );
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  const { port } = server.address();
  return { port, url: `http://${name}:${port}`, requests };
}
