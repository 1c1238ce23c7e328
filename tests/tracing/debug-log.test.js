'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { project } = require('../module/project');
const { differsFromNode } = require('../support/node');

const FILES = {
  'a.js': '',
  'b.mjs': '',
  'main.js': `require('./a.js');
    import('./b.mjs');
    setTimeout(() => {}, 7);
    require('child_process').spawn('true');
    new (require('worker_threads').Worker)('', { eval: true });
    const server = require('http').createServer((_, it) => it.end()).listen(0, '127.0.0.1', async () => {
      await fetch('http://127.0.0.1:' + server.address().port + '/x');
      server.close();
    });
    const http2 = require('http2');
    const second = http2.createServer((_, it) => it.end('a')).listen(0, '127.0.0.1', () => {
      const client = http2.connect('http://127.0.0.1:' + second.address().port);
      client.request().resume().on('close', () => client.close(() => second.close()));
    });`,
};

const LINES = [
  /^CHILD_PROCESS \d+: process \d+ exited with 0$/m,
  /^ESM \d+: import ".\/b.mjs" from file:/m,
  /^FETCH \d+: received response to GET http:\S+\/x - HTTP 200$/m,
  /^HTTP2 \d+: client stream 1 response \{":status":200/m,
  /^MODULE \d+: load ".*\/a.js"$/m,
  /^MODULE_TIMER \d+ \[.*\] \[.\/a.js\]: [\d.]+ms$/m,
  /^NET \d+: socket \d+ accepted from 127.0.0.1:\d+$/m,
  /^TIMER \d+: timer \d+ is set for 7 ms$/m,
  /^WORKER \d+: \[0\] Worker 1 exited with 0$/m,
  /^HttpStream 1 \(\d+\) \[Http2Session client \(\d+\)\] closed with code 0$/m,
];

test('each section logs what its module does', differsFromNode('the lines are our own'), (t) => {
  const env = { NODE_DEBUG: '*', NODE_DEBUG_NATIVE: 'http2' };
  const { status, stderr } = project(t, FILES).run(['main.js'], { env });
  for (const line of LINES) assert.match(stderr, line);
  assert.equal(status, 0);
});

test('only the sections that are named log', (t) => {
  const { stderr } = project(t, FILES).run(['main.js'], { env: { NODE_DEBUG: 'fetch' } });
  assert.match(stderr, /^(FETCH \d+: .*\n)+$/);
});
