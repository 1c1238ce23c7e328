'use strict';

// Real servers on loopback, each in a temporary folder. They end with the test file.

const { execFileSync, spawn } = require('node:child_process');
const { randomBytes } = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const os = require('node:os');
const path = require('node:path');
const { after } = require('node:test');
const { ca, identity } = require('../tls/support');

const HOST = '127.0.0.1';
/** `cargo xtask test` installs both. */
const [POSTGRES] = fs.globSync('/usr/lib/postgresql/*/bin');
const REDIS = path.join(__dirname, 'node_modules/.redis/bin');

const servers = [];
const folders = [];

after(async () => {
  // With SIGTERM, PostgreSQL lets its clients finish closing.
  for (const server of servers) if (server.kill('SIGTERM')) await once(server, 'close');
  for (const folder of folders) fs.rmSync(folder, { recursive: true });
});

/** Makes a folder of private `files`, and returns the options that run a program there. */
function home(files, user = { uid: process.getuid(), gid: process.getgid() }) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-server-'));
  folders.push(folder);
  fs.chownSync(folder, user.uid, user.gid);
  for (const [name, content] of Object.entries(files)) {
    fs.writeFileSync(path.join(folder, name), content, { mode: 0o600 });
    fs.chownSync(path.join(folder, name), user.uid, user.gid);
  }
  return { ...user, cwd: folder, env: { LC_ALL: 'C' } };
}

async function freePort() {
  const probe = net.createServer().listen(0, HOST);
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

/** Returns the port on which the server that `spawnOn(port)` starts is ready. */
async function start(spawnOn) {
  const port = await freePort();
  const server = spawnOn(port);
  servers.push(server);
  let log = '';
  const isReady = await new Promise((resolve, reject) => {
    const read = (chunk) => /ready to accept/i.test((log += chunk)) && resolve(true);
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    server.on('error', reject).on('close', () => resolve(false));
  });
  if (isReady) return port;
  // Another test took the port meanwhile.
  if (log.includes('Address already in use')) return start(spawnOn);
  throw new Error(log);
}

/** PostgreSQL refuses to run as root. */
function postgresUser() {
  if (process.getuid() !== 0) return undefined;
  const id = (flag) => Number(execFileSync('id', [flag, 'postgres']));
  return { uid: id('-u'), gid: id('-g') };
}

/** It takes only TLS and SCRAM. Returns the options of `pg`. */
async function startPostgres() {
  const password = randomBytes(12).toString('hex');
  const access = `hostssl all all ${HOST}/32 scram-sha-256`;
  const options = home({ ...identity, password, access }, postgresUser());
  const setup = ['-D', 'data', '-U', 'ada', '--pwfile=password', '--no-sync', '-E', 'UTF8'];
  execFileSync(`${POSTGRES}/initdb`, setup, { ...options, stdio: 'pipe' });

  const settings = Object.entries({
    listen_addresses: HOST,
    unix_socket_directories: '',
    hba_file: path.join(options.cwd, 'access'),
    ssl: 'on',
    ssl_cert_file: '../cert',
    ssl_key_file: '../key',
    fsync: 'off',
  }).map(([name, value]) => `--${name}=${value}`);
  const port = await start((free) =>
    spawn(`${POSTGRES}/postgres`, ['-D', 'data', `--port=${free}`, ...settings], options),
  );
  return { host: HOST, port, user: 'ada', password, database: 'postgres', ssl: { ca } };
}

/** It takes only TLS and a password. Returns the options of `ioredis`. */
async function startRedis() {
  const password = randomBytes(12).toString('hex');
  const settings = `
    bind ${HOST}
    port 0
    requirepass ${password}
    save ""
    tls-cert-file cert
    tls-key-file key
    tls-auth-clients no`;
  const options = home({ ...identity, settings });
  const port = await start((free) =>
    spawn(`${REDIS}/redis-server`, ['settings', '--tls-port', free], options),
  );
  return { host: HOST, port, password, tls: { ca }, connectTimeout: 0 };
}

module.exports = { startPostgres, startRedis };
