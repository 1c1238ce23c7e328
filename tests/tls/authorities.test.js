'use strict';

// Whom a client trusts by default is decided at launch.

const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const fs = require('node:fs');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { differsFromNode } = require('../support/node');
const { ca, openssl, pathOf, serve } = require('./support');

const ROOT = pathOf('root.pem');
const REFUSED = 'UNABLE_TO_VERIFY_LEAF_SIGNATURE';

async function run(args, env) {
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, {
    env,
    cwd: pathOf(''),
  });
  return `${stdout}${stderr}`.trim();
}

async function client(t) {
  const { port } = (await serve(t)).target;
  const connect = `require('tls')
    .connect(${port}, '127.0.0.1', function () { console.log('trusted'); this.destroy(); })
    .on('error', (error) => console.log(error.code))`;
  return {
    connect,
    verdict: (env, first, ...options) => run([...options, '-e', `${first}; ${connect}`], env),
  };
}

function folderWith(name, file) {
  fs.mkdirSync(pathOf(name));
  fs.writeFileSync(pathOf(`${name}/${file}`), ca);
  return pathOf(name);
}

test('the program cannot change the variables that add trust', async (t) => {
  const { verdict, connect } = await client(t);
  const extra = { NODE_EXTRA_CA_CERTS: ROOT };
  const system = { NODE_USE_SYSTEM_CA: '1', SSL_CERT_FILE: ROOT, SSL_CERT_DIR: '' };
  for (const env of [extra, system]) {
    assert.equal(await verdict(env, 'process.env = {}'), 'trusted');
    assert.equal(await verdict(env, `delete process.env.${Object.keys(env)[0]}`), 'trusted');
    assert.equal(await verdict({}, `Object.assign(process.env, ${JSON.stringify(env)})`), REFUSED);
  }
  const worker = `new worker_threads.Worker(${JSON.stringify(connect)}, { eval: true, env: {} })`;
  assert.equal(await run(['-e', worker], extra), 'trusted');
  fs.writeFileSync(pathOf('.env'), `NODE_EXTRA_CA_CERTS=${ROOT}`);
  assert.equal(await verdict({}, '', '--env-file=.env'), REFUSED);
});

test('nor can it move them', differsFromNode('Node looks when it first needs them'), async (t) => {
  const { verdict } = await client(t);
  assert.equal(await verdict({ NODE_EXTRA_CA_CERTS: 'root.pem' }, 'process.chdir("/")'), 'trusted');
  const late = `process.env.SSL_CERT_FILE = ${JSON.stringify(ROOT)}`;
  assert.equal(await verdict({ SSL_CERT_DIR: '' }, late, '--use-system-ca'), REFUSED);
  fs.copyFileSync(ROOT, pathOf('brief.pem'));
  const remove = 'require("tls"); fs.rmSync("brief.pem")';
  assert.equal(await verdict({ NODE_EXTRA_CA_CERTS: 'brief.pem' }, remove), 'trusted');
});

test('--use-system-ca takes every file of a folder, and --use-openssl-ca the hashed', async (t) => {
  const { verdict } = await client(t);
  const hash = `${openssl('x509 -hash -noout -in root.pem')}`.trim();
  const loose = { SSL_CERT_FILE: '', SSL_CERT_DIR: folderWith('loose', 'company.crt') };
  const hashed = { SSL_CERT_FILE: '', SSL_CERT_DIR: folderWith('hashed', `${hash}.0`) };
  assert.equal(await verdict(loose, '', '--use-system-ca'), 'trusted');
  assert.equal(await verdict(loose, '', '--use-openssl-ca'), REFUSED);
  assert.equal(await verdict(hashed, '', '--use-openssl-ca'), 'trusted');
  assert.equal(
    await verdict({ ...loose, NODE_USE_SYSTEM_CA: '1' }, '', '--no-use-system-ca'),
    REFUSED,
  );
});

test('--use-system-ca reads the default folder', async (t) => {
  const { connect } = await client(t);
  // The mount is the child's own.
  const script = 'mount --bind "$1" /etc/ssl && exec env -i "$2" --use-system-ca -e "$3"';
  fs.mkdirSync(pathOf('ssl'));
  folderWith('ssl/certs', 'company.crt');
  const command = ['sh', '-c', script, '-', pathOf('ssl'), process.execPath, connect];
  const { stdout } = await promisify(execFile)('unshare', [
    '--map-root-user',
    '--mount',
    ...command,
  ]);
  assert.equal(stdout, 'trusted\n');
});

test('a broken file of extra certificates gives those before the break, and a warning', async () => {
  const broken = '-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n';
  fs.writeFileSync(pathOf('broken.pem'), ca + broken);
  const count = (file) =>
    run(['-p', 'tls.getCACertificates("extra").length'], { NODE_EXTRA_CA_CERTS: file });
  assert.match(await count('broken.pem'), /^1\nWarning: Ignoring extra certs from `broken.pem`/);
  assert.match(await count('missing.pem'), /^0\nWarning: .*::No such file or directory$/);
});
