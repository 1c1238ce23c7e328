'use strict';

// Every log line names its request, although no function is passed the id.
//
//     gyre examples/request-tracing.js

const { AsyncLocalStorage } = require('node:async_hooks');
const { readFile } = require('node:fs/promises');
const http = require('node:http');

const request = new AsyncLocalStorage();
const log = (message) => console.log(`[${request.getStore()}] ${message}`);

async function loadPage() {
  log('reading');
  const page = await readFile(__filename);
  log('read');
  return page;
}

const server = http.createServer((req, res) => {
  request.run(req.headers['x-request-id'], async () => res.end(await loadPage()));
});

server.listen(0, '127.0.0.1', () => {
  let open = 0;
  for (const id of ['first', 'second']) {
    open++;
    const options = { ...server.address(), host: '127.0.0.1', headers: { 'x-request-id': id } };
    http.get(options, (res) => res.resume().on('end', () => --open === 0 && server.close()));
  }
});
