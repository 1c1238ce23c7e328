'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const os = require('node:os');
const { test } = require('node:test');

const ask = (...command) => execFileSync(command[0], command.slice(1), { encoding: 'utf8' }).trim();

test('names agree with the system tools', () => {
  const ours = [os.type(), os.hostname(), os.release(), os.version(), os.machine()];
  assert.equal(ours.join(' '), ask('uname', '-snrvm'));
  assert.equal(os.userInfo().username, ask('id', '-un'));
  assert.equal(os.getPriority(), Number(ask('nice')));
  assert.equal(os.cpus().length, Number(ask('getconf', '_NPROCESSORS_ONLN')));
});

test('figures are plausible', () => {
  assert.ok(os.freemem() > 0 && os.freemem() <= os.totalmem());
  assert.ok(os.uptime() > 0 && os.availableParallelism() >= 1);
  assert.equal(os.loadavg().length, 3);
  assert.ok(
    os.networkInterfaces().lo.some(({ cidr, internal }) => internal && cidr === '127.0.0.1/8'),
  );
});

test('folders follow the environment', (t) => {
  const saved = { ...process.env };
  t.after(() => Object.assign(process.env, { HOME: saved.HOME ?? '', TMPDIR: saved.TMPDIR ?? '' }));
  Object.assign(process.env, { HOME: '/some home', TMPDIR: '/some/tmp/' });
  assert.deepEqual([os.homedir(), `${os.tmpdir}`], ['/some home', '/some/tmp']);
});

test('a failed call is a SystemError', () => {
  assert.throws(() => os.getPriority(-1), { code: 'ERR_SYSTEM_ERROR', name: 'SystemError' });
  assert.throws(() => os.setPriority(20), { code: 'ERR_OUT_OF_RANGE' });
});

test('the legacy module has the constants of os and fs', () => {
  const { ENOENT, SIGKILL, O_CREAT } = require('node:constants');
  assert.deepEqual([ENOENT, SIGKILL, O_CREAT], [2, 9, 64]);
});

test('node:constants has those of crypto, which old code passes as secureOptions', () => {
  const { defaultCipherList: _, ...expected } = require('node:crypto').constants;
  const flat = require('node:constants');
  for (const [name, value] of Object.entries(expected)) assert.strictEqual(flat[name], value, name);
});

test('the home folder does not follow a replaced process.env', (t) => {
  const home = os.homedir();
  t.mock.property(process, 'env', { ...process.env, HOME: '/elsewhere' });
  assert.equal(os.homedir(), home);
});
