'use strict';

// Certificates, made anew by the `openssl` command, and servers that end with their test.

const { execFileSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const tls = require('node:tls');

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-tls-'));
process.on('exit', () => fs.rmSync(folder, { recursive: true }));

const pathOf = (name) => path.join(folder, name);
const read = (name, encoding) => fs.readFileSync(pathOf(name), encoding);

function openssl(line) {
  return execFileSync('openssl', line.split(' '), { cwd: folder, stdio: 'pipe' });
}

/** Writes NAME.key and NAME.pem. Without an issuer, it is self-signed. */
function issue(name, { issuer, names, isAuthority = false, days = 2 } = {}) {
  const extensions = [`basicConstraints=CA:${isAuthority}`, 'authorityKeyIdentifier=none'];
  if (names) extensions.push(`subjectAltName=${names}`);
  fs.writeFileSync(pathOf(`${name}.ext`), extensions.join('\n'));
  const key = `-newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -keyout ${name}.key`;
  openssl(`req -new ${key} -subj /CN=${name} -out ${name}.csr`);
  const signer = issuer ? `-CA ${issuer}.pem -CAkey ${issuer}.key` : `-key ${name}.key`;
  openssl(
    `x509 -req -in ${name}.csr ${signer} -days ${days} -extfile ${name}.ext -out ${name}.pem`,
  );
  return { key: read(`${name}.key`, 'utf8'), cert: read(`${name}.pem`, 'utf8') };
}

const LOCAL_NAMES = 'DNS:localhost,IP:127.0.0.1';
const ca = issue('root', { isAuthority: true }).cert;
const identity = issue('server', { issuer: 'root', names: LOCAL_NAMES });

/** Returns the options that reach `server` and trust it. */
async function listen(t, server) {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket));
  t.after(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { host: '127.0.0.1', port: server.address().port, ca };
}

function echo(socket) {
  socket.on('error', () => {}).pipe(socket);
}

async function serve(t, options, listener = echo) {
  const server = tls.createServer({ ...identity, ...options }, listener);
  return { server, target: await listen(t, server) };
}

async function connect(t, options) {
  const socket = tls.connect(options);
  t.after(() => socket.destroy());
  await once(socket, 'secureConnect');
  return socket;
}

/** Sends `text`, ends, and returns all that comes back. */
async function exchange(socket, text) {
  socket.end(text);
  return Buffer.concat(await socket.toArray()).toString();
}

module.exports = {
  LOCAL_NAMES,
  ca,
  connect,
  echo,
  exchange,
  identity,
  issue,
  listen,
  openssl,
  pathOf,
  read,
  serve,
};
