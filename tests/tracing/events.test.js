'use strict';

const assert = require('node:assert');
const fs = require('node:fs');
const { test } = require('node:test');
const { project } = require('../module/project');
const { traced } = require('./traced');
const { differsFromNode } = require('../support/node');

function eventsOf(text) {
  const events = JSON.parse(text).traceEvents.filter(({ cat }) => cat !== '__metadata');
  return events.map(({ ph, name }) => `${ph} ${name}`);
}

function run(t, options, code) {
  const app = project(t, { 'main.js': code });
  const { status, stdout, stderr } = app.run([...options, 'main.js']);
  assert.strictEqual(status, 0, stderr);
  return { stdout, events: eventsOf(fs.readFileSync(app.at('node_trace.1.log'), 'utf8')) };
}

test('a Tracing records its categories while it is enabled', (t) => {
  const { stdout, events } = run(
    t,
    [],
    `const { createTracing, getEnabledCategories } = require('trace_events');
    const tracing = createTracing({ categories: ['node.console', 'a'] });
    console.time('before');
    tracing.enable();
    console.time('"during"');
    console.log(tracing, getEnabledCategories());
    tracing.disable();
    console.time('after');
    console.log(tracing.enabled, getEnabledCategories());`,
  );
  const shown = "Tracing { enabled: true, categories: 'node.console,a' }";
  assert.strictEqual(stdout, `${shown} a,node.console\nfalse undefined\n`);
  assert.deepStrictEqual(events, ['b time::"during"']);
});

for (const [category, code, wanted] of [
  ['node.async_hooks', 'setTimeout(() => {})', ['b Timeout', 'e Timeout']],
  ['node.async_hooks', `require('fs').stat('.', () => {})`, ['e FSREQCALLBACK_CALLBACK']],
  ['node.bootstrap', '', ['I bootstrapComplete', 'I loopExit']],
  ['node.environment', 'setImmediate(() => {})', ['X CheckImmediate']],
  ['node.fs.sync', `require('fs').statSync('.')`, ['B fs.sync.stat', 'E fs.sync.stat']],
  ['node.fs.async', `require('fs').access('.', () => {})`, ['b access', 'e access']],
  ['node.net', `require('net').connect('none').on('error', () => {})`, ['b connect', 'e connect']],
  [
    'node.http',
    `const server = require('http').createServer((_, res) => res.end() && server.close());
    server.listen(0, '127.0.0.1', () => require('http').get({ ...server.address(), agent: false }));`,
    ['e http.server.request', 'e http.client.request'],
  ],
  [
    'node.promises',
    `process.on('unhandledRejection', () => {}); Promise.reject()`,
    ['C rejections'],
  ],
  [
    'node.threadpoolwork',
    `require('crypto').pbkdf2('a', 'b', 9, 8, 'sha1', () => {})`,
    ['b crypto', 'B crypto', 'E crypto', 'e crypto'],
  ],
  ['node.vm', `require('vm').runInThisContext('1')`, ['B ContextifyScript::New']],
  ['v8', 'gc()', ['X V8.GCCompactor']],
]) {
  test(`${category} records ${wanted[0]}`, (t) => {
    const { events } = run(t, ['--expose-gc', '--trace-event-categories', category], code);
    assert.deepStrictEqual(new Set(wanted).difference(new Set(events)), new Set());
  });
}

test(
  'leaves a whole file, named by the pattern, when a signal ends the process',
  differsFromNode('Node leaves no file'),
  async (t) => {
    const options = [
      '--trace-events-enabled',
      '--trace-event-file-pattern=${pid}-${rotation}.json',
    ];
    const app = traced(t, options, { 'main.js': `setInterval(() => console.count('tick'), 5);` });
    await app.printed(/tick/);
    app.child.kill('SIGTERM');
    assert.deepStrictEqual(await app.ended, [null, 'SIGTERM']);
    assert.ok(eventsOf(app.read(`${app.child.pid}-1.json`)).includes('C count::tick'));
  },
);

test('needs permission to write its file', (t) => {
  const code = `require('trace_events').createTracing({ categories: ['node'] }).enable()`;
  assert.match(project(t).run(['--permission', '-e', code]).stderr, /ERR_ACCESS_DENIED/);
});

test('checks its arguments', () => {
  const { createTracing } = require('node:trace_events');
  assert.throws(() => createTracing(), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => createTracing({ categories: [1] }), { code: 'ERR_INVALID_ARG_TYPE' });
  const code = 'ERR_TRACE_EVENTS_CATEGORY_REQUIRED';
  assert.throws(() => createTracing({ categories: [] }), { code });
});

test('require, look-ups and the steps of the end have events', (t) => {
  const categories = '--trace-event-categories=node.module_timer,node.dns.native,node.environment';
  const { events } = run(t, [categories], `require('dns').lookup('localhost', () => {});`);
  for (const event of ["b require('dns')", "e require('dns')", 'b lookup', 'e lookup']) {
    assert.ok(events.includes(event), event);
  }
  const names = new Set(events.map((event) => event.slice(2)));
  assert.ok(names.isSupersetOf(new Set(['BeforeExit', 'RunCleanup', 'AtExit', 'Environment'])));
});
