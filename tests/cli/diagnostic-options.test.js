'use strict';

const assert = require('node:assert/strict');
const { fork } = require('node:child_process');
const { once } = require('node:events');
const { test } = require('node:test');
const { printed, project } = require('../module/project');

test('--process-timeout says what kept the process, and skips the exit event', (t) => {
  const app = project(t);
  for (const [code, reason] of [
    ['setInterval(() => {}, 9e3); setInterval(() => {}, 9e3)', /alive:\n {4}Timeout x2/],
    [
      'new worker_threads.Worker("setInterval(() => {}, 9e3)", { eval: true })',
      /alive:\n {4}Worker/,
    ],
    ['function spin() { for (;;); } spin()', /was executing JavaScript:\n {4}at spin /],
  ]) {
    const { status, stdout, stderr } = app.run([
      '--process-timeout=1500ms',
      '-e',
      `process.on('exit', () => console.log('exit')); ${code}`,
    ]);
    assert.match(stderr, /Process timed out after 1500ms/);
    assert.match(stderr, reason);
    assert.deepEqual([status, stdout], [124, '']);
  }
  assert.deepEqual(app.run(['--process-timeout=1h', '-p', '1']), printed('1\n'));
  assert.equal(app.run(['--process-timeout=5', '-e', '0']).status, 9);
});

test('--trace-promises numbers promises and their parents', (t) => {
  const { stderr } = project(t).run(['--trace-promises', '-e', 'Promise.resolve().then()']);
  assert.match(stderr, /resolved promise #0\n[^]*promise #0 created promise #1\n[^]*\[eval\]:1/);
});

test('--trace-env shows what the launch reads too', (t) => {
  const app = project(t);
  assert.match(app.run(['--trace-env', '-e', '0']).stderr, /get "NODE_EXTRA_CA_CERTS"/);
  const { stderr } = app.run(['--trace-env-native-stack', '-e', 'process.env.A']);
  assert.match(stderr, /get "A"\n[^[]* 1: /);
});

test('--icu-data-dir leaves the built-in locales', (t) => {
  const code = '(1e4).toLocaleString("de")';
  assert.deepEqual(project(t).run(['--icu-data-dir=none', '-p', code]), printed('10.000\n'));
});

test('no fix can be reverted', (t) => {
  const { status, stderr } = project(t).run(['--security-revert=CVE-0']);
  assert.match(stderr, /unknown CVE \[CVE-0\]/);
  assert.equal(status, 12);
});

test('--test-udp-no-try-send queues a datagram, which then arrives', (t) => {
  const code = `const socket = dgram.createSocket('udp4');
    socket.on('message', (bytes) => console.log(socket.close() && String(bytes)));
    socket.bind(0, '127.0.0.1', () => socket.connect(socket.address().port, '127.0.0.1', () => {
      socket.send('abc');
      console.log(socket.getSendQueueSize());
    }));`;
  assert.deepEqual(project(t).run(['--test-udp-no-try-send', '-e', code]), printed('3\nabc\n'));
});

test('a parent that sets WATCH_REPORT_DEPENDENCIES hears of files', async (t) => {
  const app = project(t, { 'main.js': '' });
  const child = fork(app.at('main.js'), { env: { WATCH_REPORT_DEPENDENCIES: '1' } });
  const [[message]] = await Promise.all([once(child, 'message'), once(child, 'exit')]);
  assert.deepEqual(message, { 'watch:require': [app.at('main.js')] });
});
