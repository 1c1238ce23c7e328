'use strict';

const assert = require('node:assert');
const { once } = require('node:events');
const net = require('node:net');
const { test } = require('node:test');
const { project } = require('../module/project');
const { assertAll, restricted } = require('./restricted');
const { differsFromNode } = require('../support/node');

test('the network is closed', async (t) => {
  const server = net.createServer().listen(0, '127.0.0.1');
  t.after(() => server.close());
  await once(server, 'listening');
  const program = (outcomes) => {
    const [dgram, dns] = [require('node:dgram'), require('node:dns/promises')];
    const { once } = require('node:events');
    const [host, port] = ['127.0.0.1', Number(process.env.PORT)];
    const resolver = new dns.Resolver({ timeout: 100, tries: 1 });
    resolver.setServers([`${host}:${port}`]);
    return outcomes({
      connect: () => once(net.connect(port, host), 'connect'),
      path: () => once(net.connect('open/socket'), 'connect'),
      fetch: () => fetch(`http://${host}:${port}/`),
      lookup: () => dns.lookup('localhost'),
      service: () => dns.lookupService(host, port),
      query: () => resolver.resolve4('localhost'),
      udp: () => once(dgram.createSocket('udp4').unref().bind(0, host), 'listening'),
    });
  };
  const env = { PORT: server.address().port };
  assertAll(restricted(t, ['--permission'], program, env), 'ERR_ACCESS_DENIED');
});

test('each scope has its own refusal', (t) => {
  const program = (outcomes) =>
    outcomes({
      listen: () => net.createServer().listen('open/socket'),
      spawn: () => require('node:child_process').spawn('true'),
      spawnSync: () => require('node:child_process').execSync('true'),
      execve: () => process.execve('/bin/true'),
      worker: () => new (require('node:worker_threads').Worker)('', { eval: true }),
      session: () => new (require('node:inspector').Session)().connect(),
      open: () => require('node:inspector').open(0),
      addon: () => process.dlopen({ exports: {} }, 'open/file'),
      binding: () => process.binding('fs'),
    });
  assert.deepStrictEqual(restricted(t, ['--permission'], program), {
    listen: 'Net',
    spawn: 'ChildProcess',
    spawnSync: 'ChildProcess',
    execve: 'ChildProcess',
    worker: 'WorkerThreads',
    session: 'Inspector',
    open: 'Inspector',
    addon: 'ERR_DLOPEN_DISABLED',
    binding: 'ERR_ACCESS_DENIED',
  });
});

test('a drop takes back exactly what was granted', (t) => {
  const program = () => {
    const { has, drop } = process.permission;
    const seen = [has('fs.read'), has('net')];
    drop('fs.read', 'open/file');
    seen.push(has('fs.read', 'open/file'));
    drop('fs.read', 'open');
    drop('net');
    return [...seen, has('fs.read', 'open/file'), has('net')];
  };
  const flags = ['--permission', '--allow-fs-read=open', '--allow-net'];
  assert.deepStrictEqual(restricted(t, flags, program), [false, true, true, false, false]);
});

const GRANTS = ['child-process', 'worker', 'net', 'fs-read=open'].map((it) => `--allow-${it}`);

/** The source of an expression that tells what is allowed. */
const ask = (path) => `JSON.stringify([['net'], ['fs.read'], ['fs.read', '${path}']].map(
  (question) => process.permission.has(...question)))`;

test(
  'children inherit what is left, wherever they run',
  differsFromNode('Node gives them what was dropped'),
  (t) => {
    const program = () => {
      process.permission.drop('net');
      const { execFileSync } = require('node:child_process');
      const options = { cwd: 'open', env: {} };
      return JSON.parse(execFileSync(process.execPath, ['-p', process.env.QUESTION], options));
    };
    const left = restricted(t, ['--permission', ...GRANTS], program, { QUESTION: ask('file') });
    assert.deepStrictEqual(left, [false, false, true]);
  },
);

test(
  'workers inherit what is left, even with no options',
  differsFromNode('Node frees them of all limits'),
  (t) => {
    const program = async () => {
      process.permission.drop('net');
      const code = `require('node:worker_threads').parentPort.postMessage(${process.env.QUESTION})`;
      const worker = new (require('node:worker_threads').Worker)(code, {
        eval: true,
        execArgv: [],
      });
      return JSON.parse((await require('node:events').once(worker, 'message'))[0]);
    };
    const left = restricted(t, ['--permission', ...GRANTS], program, {
      QUESTION: ask('open/file'),
    });
    assert.deepStrictEqual(left, [false, false, true]);
  },
);

test('an audit publishes refusals and allows all', (t) => {
  const program = () => {
    const [fs, seen] = [require('node:fs'), []];
    require('node:diagnostics_channel').subscribe('node:permission-model:fs', (message) => {
      // A refusal of the subscriber's own must not call it again.
      seen.push({ ...message, size: fs.statSync(message.resource).size });
    });
    fs.readFileSync('open/file');
    return [fs.readFileSync('closed/file', 'utf8'), seen];
  };
  assert.deepStrictEqual(restricted(t, ['--permission-audit', '--allow-fs-read=open'], program), [
    'secret',
    [{ permission: 'FileSystemRead', resource: 'closed/file', size: 6 }],
  ]);
});

test('risky grants warn, and grants without --permission are refused', (t) => {
  const { run } = project(t);
  assert.match(run(['--permission', '--allow-worker', '-e', '0']).stderr, /PERM0006\] SecurityW/);
  const { status, stderr } = run(['--allow-net', '-e', '0']);
  assert.match(stderr, /--permission is required/);
  assert.strictEqual(status, 1);
  assert.strictEqual(process.permission, undefined);
});
