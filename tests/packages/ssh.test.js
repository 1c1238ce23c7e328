'use strict';

// ssh2's server, with its own client and with OpenSSH's. ssh2 compresses through the constructor of
// zlib's undocumented handle.

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { createHash, generateKeyPairSync, randomBytes } = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const net = require('node:net');
const { pipeline } = require('node:stream');
const { buffer, text } = require('node:stream/consumers');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { Client, HTTPAgent, Server, utils } = require('ssh2');
const { listen } = require('../http/support');
const { project } = require('../module/project');

const HOST = '127.0.0.1';
/** Several windows' worth, of which half compresses well. */
const PAYLOAD = Buffer.concat([randomBytes(1_500_000), Buffer.alloc(1_500_000, 'naïve ')]);
const digest = (bytes) => createHash('sha256').update(bytes).digest('hex');

function privateKey(type, options, encoding) {
  return generateKeyPairSync(type, options).privateKey.export({ type: encoding, format: 'pem' });
}
const hostKey = privateKey('ec', { namedCurve: 'P-256' }, 'sec1');
const userKey = privateKey('rsa', { modulusLength: 2048 }, 'pkcs1');

function authenticate(context) {
  const known = utils.parseKey(userKey);
  const { method, key, signature, blob, hashAlgo } = context;
  const isKnown = method === 'publickey' && key.data.equals(known.getPublicSSH());
  if (isKnown && (!signature || known.verify(blob, signature, hashAlgo) === true)) context.accept();
  else context.reject(['publickey']);
}

/** Every command copies its input to its output, names itself on stderr, and exits with 7. */
function echo(accept, _, { command }) {
  const channel = accept();
  channel.stderr.write(command);
  channel.pipe(channel, { end: false });
  channel.on('end', () => channel.write('', () => (channel.exit(7), channel.end())));
}

/** Every path is the one file in memory. */
function serveFile(accept) {
  const { OK, EOF } = utils.sftp.STATUS_CODE;
  const content = Buffer.alloc(PAYLOAD.length);
  const sftp = accept();
  sftp.on('OPEN', (id) => sftp.handle(id, Buffer.from('file')));
  sftp.on('FSTAT', (id) => sftp.attrs(id, { size: content.length }));
  sftp.on('WRITE', (id, _, offset, data) => (data.copy(content, offset), sftp.status(id, OK)));
  sftp.on('READ', (id, _, offset, length) => {
    if (offset < content.length) sftp.data(id, content.subarray(offset, offset + length));
    else sftp.status(id, EOF);
  });
  sftp.on('CLOSE', (id) => sftp.status(id, OK));
}

/** `agreed` gets the algorithms of each key exchange. */
async function serve(t) {
  const agreed = [];
  const compress = ['none', 'zlib', 'zlib@openssh.com'];
  const server = new Server({ hostKeys: [hostKey], algorithms: { compress } }, (client) => {
    client.on('handshake', (algorithms) => agreed.push(algorithms));
    client.on('authentication', authenticate);
    client.on('session', (accept) => accept().on('exec', echo).on('sftp', serveFile));
    client.on('tcpip', (accept, _, { destPort }) => {
      const channel = accept();
      pipeline(channel, net.connect(destPort, HOST), channel, () => {});
    });
    // The client sees each failure too.
    client.on('error', () => {});
  });
  const port = await listen(
    t,
    net.createServer({ noDelay: true }, (socket) => server.injectSocket(socket)),
  );
  return {
    agreed,
    login: { host: HOST, port, username: 'ada', privateKey: userKey, readyTimeout: 0 },
  };
}

async function connect(t, algorithms) {
  const client = new Client();
  // This goes first, or the server's end would be an error.
  t.after(() => client.destroy());
  const { login, agreed } = await serve(t);
  client.connect({ ...login, algorithms });
  await once(client, 'ready');
  client.setNoDelay();
  return { client, agreed };
}

const SUITES = [
  ['none', 'aes128-gcm@openssh.com', 'curve25519-sha256'],
  ['zlib', 'aes256-ctr', 'diffie-hellman-group14-sha256'],
  ['zlib@openssh.com', 'chacha20-poly1305@openssh.com', 'ecdh-sha2-nistp384'],
];

for (const [compress, cipher, kex] of SUITES) {
  test(`a command echoes its input: ${compress}, ${cipher}, ${kex}`, async (t) => {
    const algorithms = { compress: [compress], cipher: [cipher], kex: [kex] };
    const { client, agreed } = await connect(t, algorithms);
    const channel = await promisify(client.exec).call(client, 'copy');
    const ends = [buffer(channel), text(channel.stderr), once(channel, 'exit')];
    channel.end(PAYLOAD);
    const [output, name, [status]] = await Promise.all(ends);
    assert.deepEqual([digest(output), name, status], [digest(PAYLOAD), 'copy', 7]);
    const [{ cs, sc }] = agreed;
    assert.deepEqual([cs.compress, sc.compress, cs.cipher], [compress, compress, cipher]);
  });
}

test('OpenSSH reads and writes the compression, across new keys', async (t) => {
  const { login, agreed } = await serve(t);
  const known = utils.parseKey(hostKey);
  const app = project(t, {
    key: userKey,
    hosts: `[${HOST}]:${login.port} ${known.type} ${known.getPublicSSH().toString('base64')}\n`,
    settings: `
      BatchMode yes
      Compression yes
      IdentitiesOnly yes
      IdentityAgent none
      IdentityFile key
      UserKnownHostsFile hosts
      RekeyLimit 1M`,
  });
  fs.chmodSync(app.at('key'), 0o600);
  const args = ['-F', 'settings', '-p', login.port, `ada@${HOST}`, 'copy'];
  const ssh = spawn('ssh', args, { cwd: app.root });
  t.after(() => ssh.kill());
  ssh.stdin.end(PAYLOAD);
  const ends = [buffer(ssh.stdout), text(ssh.stderr), once(ssh, 'close')];
  const [output, name, [status]] = await Promise.all(ends);
  assert.deepEqual([digest(output), name, status], [digest(PAYLOAD), 'copy', 7]);
  assert.ok(agreed.length > 1);
  assert.equal(agreed[0].sc.compress, 'zlib@openssh.com');
});

test('SFTP puts a file and gets it back, compressed', async (t) => {
  const app = project(t, { sent: PAYLOAD });
  const { client } = await connect(t, { compress: ['zlib@openssh.com'] });
  const sftp = await promisify(client.sftp).call(client);
  await promisify(sftp.fastPut).call(sftp, app.at('sent'), '/file');
  await promisify(sftp.fastGet).call(sftp, '/file', app.at('fetched'));
  assert.equal(digest(fs.readFileSync(app.at('fetched'))), digest(PAYLOAD));
});

test('an HTTP request goes through a tunnel', async (t) => {
  const { login } = await serve(t);
  const port = await listen(
    t,
    http.createServer((request, response) => request.pipe(response)),
  );
  const agent = new HTTPAgent({ ...login, algorithms: { compress: ['zlib'] } });
  const request = http.request({ host: HOST, port, agent, method: 'POST' });
  const [response] = await once(request.end(PAYLOAD), 'response');
  assert.equal(digest(await buffer(response)), digest(PAYLOAD));
});
