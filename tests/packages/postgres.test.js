'use strict';

// `pg` against a PostgreSQL of its own, which takes only TLS and SCRAM.

const assert = require('node:assert/strict');
const { execFileSync, spawn } = require('node:child_process');
const { randomBytes } = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const os = require('node:os');
const path = require('node:path');
const { after, before, test } = require('node:test');
const { Client, Pool } = require('pg');
const { ca, identity } = require('../tls/support');

const [programs] = fs.globSync('/usr/lib/postgresql/*/bin');
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-postgres-'));
const password = randomBytes(12).toString('hex');
const login = { host: '127.0.0.1', user: 'ada', password, database: 'postgres', ssl: { ca } };
let server;

/** PostgreSQL refuses to run as root. */
function chooseUser() {
  if (process.getuid() !== 0) return { uid: process.getuid(), gid: process.getgid() };
  const id = (flag) => Number(execFileSync('id', [flag, 'postgres']));
  return { uid: id('-u'), gid: id('-g') };
}

async function freePort() {
  const probe = net.createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

before(async () => {
  const user = chooseUser();
  const files = { ...identity, password, access: 'hostssl all all 127.0.0.1/32 scram-sha-256' };
  fs.chownSync(folder, user.uid, user.gid);
  for (const [name, content] of Object.entries(files)) {
    fs.writeFileSync(path.join(folder, name), content, { mode: 0o600 });
    fs.chownSync(path.join(folder, name), user.uid, user.gid);
  }
  const options = { ...user, cwd: folder, env: { LC_ALL: 'C' } };
  const setup = ['-D', 'data', '-U', 'ada', '--pwfile=password', '--no-sync', '-E', 'UTF8'];
  execFileSync(`${programs}/initdb`, setup, { ...options, stdio: 'pipe' });

  login.port = await freePort();
  const settings = Object.entries({
    listen_addresses: '127.0.0.1',
    port: login.port,
    unix_socket_directories: '',
    hba_file: path.join(folder, 'access'),
    ssl: 'on',
    ssl_cert_file: '../cert',
    ssl_key_file: '../key',
    fsync: 'off',
  }).map(([name, value]) => `--${name}=${value}`);
  server = spawn(`${programs}/postgres`, ['-D', 'data', ...settings], options);
  await new Promise((resolve, reject) => {
    let log = '';
    server.stderr.on('data', (chunk) => /ready to accept/.test((log += chunk)) && resolve());
    server.on('close', () => reject(new Error(log)));
  });
});

after(async () => {
  if (server?.kill('SIGINT')) await once(server, 'close');
  fs.rmSync(folder, { recursive: true });
});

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
