'use strict';

// `pg` against a PostgreSQL of its own, which takes only TLS and SCRAM.

const assert = require('node:assert/strict');
const { randomBytes } = require('node:crypto');
const { before, test } = require('node:test');
const { Client, Pool } = require('pg');
const { startPostgres } = require('./servers');

let login;
before(async () => (login = await startPostgres()));

test('a pool stores and reads rows over TLS, with channel binding', async () => {
  const pool = new Pool({ ...login, max: 4, enableChannelBinding: true });
  await pool.query('create table notes (id int primary key, title text, body bytea)');
  const notes = Array.from({ length: 40 }, (_, id) => {
    return { id, title: `naïve ${id}`, body: randomBytes(id * 5000) };
  });
  const insert = (note) => pool.query('insert into notes values ($1, $2, $3)', Object.values(note));
  await Promise.all(notes.map(insert));
  await assert.rejects(insert(notes[0]), { code: '23505' });
  assert.deepEqual((await pool.query('select * from notes order by id')).rows, notes);
  const { rows } = await pool.query('select ssl from pg_stat_ssl where pid = pg_backend_pid()');
  assert.deepEqual(rows, [{ ssl: true }]);
  await pool.end();
});

test('a server that no trusted authority vouches for is refused', async () => {
  const client = new Client({ ...login, ssl: true });
  await assert.rejects(client.connect(), { code: 'UNABLE_TO_VERIFY_LEAF_SIGNATURE' });
});
