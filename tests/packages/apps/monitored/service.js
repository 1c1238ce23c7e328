'use strict';

// What the monitors watch: a service that calls itself, a database and the disk.

const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const { text } = require('node:stream/consumers');
const express = require('express');
const { Client } = require('pg');

const get = async (url) => text((await once(http.get(url, { agent: false }), 'response'))[0]);

/** Serves each route once. `traced(name, work)` runs work in a span of the monitor's. */
async function exercise(traced) {
  const database = new Client(JSON.parse(process.env.DATABASE));
  await traced('connect', () => database.connect());

  const app = express();
  app.get('/users/:id', async (request, response) => {
    const { rows } = await database.query('select $1::int as id', [request.params.id]);
    fs.readFile(__filename, () => response.json(rows[0]));
  });
  app.post('/relay', express.json(), async (request, response) => {
    // Whether a connection is used again would depend on time.
    response.set('Connection', 'close');
    response.send(await get(`${origin}/users/${request.body.id}`));
  });
  app.get('/broken', async function broken() {
    await new Promise((resolve) => setTimeout(resolve, 1));
    throw new RangeError('broken route');
  });
  app.get('/dropped', (request) => request.socket.destroy());
  // Express's own page would show the runtime's frames.
  app.use((error, _request, response, _next) => response.status(500).send(error.message));
  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;

  const post = {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: '{"id":7}',
  };
  await traced('relay', async () => (await fetch(`${origin}/relay?q=1`, post)).text());
  await traced('broken', () => get(`${origin}/broken`));
  await traced('dropped get', () => get(`${origin}/dropped`).catch(() => {}));
  await traced('dropped fetch', () => fetch(`${origin}/dropped`).catch(() => {}));
  await once(server.close(), 'close');
  await database.end();
}

module.exports = { exercise };
