'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { test } = require('node:test');
const { run, runFunction } = require('./run');

test('env holds strings, and children inherit it', () => {
  process.env.GYRE_TEST = 12;
  process.env[7] = 'seven';
  assert.deepEqual(
    [process.env.GYRE_TEST, process.env[7], 'GYRE_TEST' in process.env],
    ['12', 'seven', true],
  );
  assert.equal(run(['-p', 'process.env.GYRE_TEST']).stdout, '12\n');
  delete process.env.GYRE_TEST;
  assert.ok(!Object.keys(process.env).includes('GYRE_TEST'));
  assert.throws(() => (process.env.X = Symbol('x')), TypeError);
});

test('env passes over names that the system cannot hold', () => {
  for (const name of ['', 'A=B']) {
    process.env[name] = 'x';
    assert.equal(process.env[name], undefined);
  }
});

test('setting TZ changes dates', () => {
  process.env.TZ = 'Asia/Tokyo';
  assert.equal(new Date(0).getHours(), 9);
});

test('chdir changes cwd, or says why not', () => {
  const before = process.cwd();
  process.chdir('/');
  assert.equal(process.cwd(), '/');
  assert.throws(() => process.chdir('/no/such'), { code: 'ENOENT', path: '/', dest: '/no/such' });
  process.chdir(before);
});

test('umask is read without being changed', () => {
  const before = process.umask('027');
  assert.deepEqual([process.umask(), process.umask(before)], [0o27, 0o27]);
});

test('the title is what the system shows', () => {
  process.title = 'renamed';
  assert.match(fs.readFileSync('/proc/self/cmdline', 'utf8'), /^renamed\0/);
});

test('clocks agree with each other', () => {
  const before = process.hrtime.bigint();
  const [seconds, nanoseconds] = process.hrtime();
  const between = BigInt(seconds) * 10n ** 9n + BigInt(nanoseconds);
  assert.ok(before <= between && between <= process.hrtime.bigint());
  assert.ok(process.uptime() * 1000 <= performance.now());
});

test('memoryUsage counts array buffers', () => {
  const buffer = new ArrayBuffer(1 << 24);
  const usage = process.memoryUsage();
  assert.ok(usage.arrayBuffers >= buffer.byteLength && usage.external >= usage.arrayBuffers);
  assert.ok(usage.heapUsed <= usage.heapTotal && usage.rss > 0);
});

test('getActiveResourcesInfo lists what keeps the process alive', () => {
  const { stdout } = runFunction(() => {
    setTimeout(() => {}, 1);
    setTimeout(() => {}, 1).unref();
    require('node:fs').stat('/', () => {});
    console.log(process.getActiveResourcesInfo().join());
  });
  assert.equal(stdout, 'FSReqCallback,Timeout\n');
});

test('credentials are checked', () => {
  assert.equal(process.getuid(), fs.statSync('/proc/self').uid);
  assert.throws(() => process.setuid('no such user'), { code: 'ERR_UNKNOWN_CREDENTIAL' });
});

test('finalization calls back for an object that is alive at exit', () => {
  const { stdout } = runFunction(() => {
    process.finalization.register(globalThis, (_, event) => console.log(event));
    process.finalization.register(process, () => console.log('unregistered'));
    process.finalization.unregister(process);
  });
  assert.equal(stdout, 'exit\n');
});

test('the soft limit on descriptors is raised to the hard one', () => {
  const code = 'fs.readFileSync("/proc/self/limits", "utf8")';
  const script = 'ulimit -Sn 100; exec "$0" -p "$1"';
  const { stdout } = spawnSync('sh', ['-c', script, process.execPath, code]);
  assert.match(`${stdout}`, /open files +(\d+) +\1 /);
});
