'use strict';

// A process with more rights than its caller does not let the caller's variables configure it.

const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { after, test } = require('node:test');
const { differsFromNode } = require('../support/node');
const { pathOf } = require('../tls/support');

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-elevated-'));
after(() => fs.rmSync(folder, { recursive: true }));
const at = (name) => path.join(folder, name);
fs.copyFileSync(process.execPath, at('runtime'));
fs.writeFileSync(at('preload.js'), 'console.log("preloaded")');
fs.writeFileSync(at('broken.cnf'), 'no configuration');

/** Runs the copy as a plain user of a namespace, to whom the file gives `capability`. */
function run(args, variables, capability = 'cap_sys_nice') {
  execFileSync('unshare', ['--map-root-user', 'setcap', `${capability}=ep`, at('runtime')]);
  const pairs = Object.entries(variables).map((pair) => pair.join('='));
  const asUser = ['unshare', '--map-user=1000', '--map-group=1000', 'env', '-i', ...pairs];
  const command = ['--map-root-user', ...asUser, at('runtime'), ...args];
  const { status, stdout, stderr } = spawnSync('unshare', command, { cwd: folder });
  return [status, `${stdout}${stderr}`];
}

test('NODE_OPTIONS is ignored, unless the only right is to bind low ports', () => {
  const variables = { NODE_OPTIONS: '--require ./preload.js' };
  const print = ['-p', 'process.env.NODE_OPTIONS'];
  assert.deepEqual(run(print, variables), [0, '--require ./preload.js\n']);
  assert.deepEqual(run(['-p', '1'], variables, 'cap_net_bind_service'), [0, 'preloaded\n1\n']);
});

test('an env file that the command line names still gives options', () => {
  fs.writeFileSync(at('.env'), 'NODE_OPTIONS=--require ./preload.js');
  assert.deepEqual(run(['--env-file=.env', '-p', '1'], {}), [0, 'preloaded\n1\n']);
});

test('no variable chooses where modules come from, or where files go', () => {
  const variables = { NODE_PATH: '/a', HOME: '/b', TMP: '/c', NODE_REDIRECT_WARNINGS: at('log') };
  const program = `process.emitWarning('careful');
    [require('module').globalPaths.length, os.tmpdir()].join()`;
  assert.match(run(['-p', program], variables)[1], /^1,\/tmp\n.*careful/);
});

test('SIGURG starts no tracing', differsFromNode('Node ignores it in any process'), () => {
  const signal = [
    '-e',
    `process.kill(process.pid, 'SIGURG'); setImmediate(setImmediate, () => {})`,
  ];
  assert.deepEqual(run(signal, {}), [0, '']);
  assert.match(run(signal, {}, 'cap_net_bind_service')[1], /--trace-blocked is on/);
});

test('no variable chooses whom to trust', () => {
  const variables = {
    NODE_EXTRA_CA_CERTS: pathOf('root.pem'),
    NODE_USE_SYSTEM_CA: '1',
    OPENSSL_CONF: at('broken.cnf'),
    SSL_CERT_FILE: pathOf('root.pem'),
  };
  const program = 'tls.getCACertificates().length - tls.rootCertificates.length';
  assert.deepEqual(run(['-p', program], variables), [0, '0\n']);
});

test(
  'workers, coverage, the cache and supervisors obey no variable either',
  differsFromNode('Node reads some of these from process.env'),
  () => {
    const worker = 'new (require("worker_threads").Worker)("", { eval: true, execArgv: [] })';
    fs.writeFileSync(at('large.js'), `${worker}; // ${'-'.repeat(20_000)}`);
    const variables = {
      GYRE_CLUSTER_TIMEOUT: '1',
      GYRE_WATCH_FD: '1',
      NODE_COMPILE_CACHE: at('written'),
      NODE_OPTIONS: '--require ./preload.js',
      NODE_V8_COVERAGE: at('written'),
    };
    assert.deepEqual(run(['large.js'], variables), [0, '']);
    assert.equal(fs.existsSync(at('written')), false);
    for (const option of ['--cluster', '--watch']) {
      assert.match(run([option, 'large.js'], {}).join(), /^9,.*cannot be used under setuid/);
    }
  },
);

test('a precompiled cache is not used', differsFromNode('Node has no --precompile'), () => {
  fs.mkdirSync(at('app'));
  const program = `console.log(fs.readdirSync('/proc/self/fd').some((fd) =>
    fs.existsSync('/proc/self/fd/' + fd) && /\\.pack$/.test(fs.readlinkSync('/proc/self/fd/' + fd))))`;
  fs.writeFileSync(
    at('app/main.js'),
    `const fs = require('fs'); ${program} // ${'-'.repeat(20_000)}`,
  );
  execFileSync(process.execPath, ['--precompile', at('app/main.js')]);
  assert.deepEqual(run(['app/main.js'], {}, 'cap_net_bind_service'), [0, 'true\n']);
  assert.deepEqual(run(['app/main.js'], {}), [0, 'false\n']);
});
