'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { test } = require('node:test');
const { differsFromNode } = require('../support/node');

function run(body, reporter = 'tap') {
  const source = `const { test, describe, before, after, beforeEach, afterEach } = require('node:test'); ${body}`;
  const { status, stdout } = spawnSync(
    process.execPath,
    [`--test-reporter=${reporter}`, '-e', source],
    { encoding: 'utf8', env: { ...process.env, NODE_TEST_CONTEXT: undefined } },
  );
  const results = stdout.match(/^ *(not )?ok .*/gm) ?? [];
  const causes = [...stdout.matchAll(/failureType: '(\w+)'/g)].map((match) => match[1]);
  return { status, stdout, results, causes };
}

// Checked outside any test, since a runner that swallowed failures would pass all below.
assert.equal(run(`test(() => { throw new Error('x'); })`).status, 1);

const FAILURES = {
  'a rejection': [`test(async () => { throw 0; })`, ['testCodeFailure']],
  'an error passed to the callback': [`test((t, done) => done(new Error()))`, ['testCodeFailure']],
  'an exception from a timer': [
    `test((t, done) => { setTimeout(() => { throw new Error(); }); })`,
    ['uncaughtException'],
  ],
  'a time-out': [
    `test({ timeout: 1 }, (t, done) => { setTimeout(done, 100); })`,
    ['testTimeoutFailure'],
  ],
  'an aborted signal': [`test({ signal: AbortSignal.abort() }, () => {})`, ['testAborted']],
  'a plan that is not kept': [`test({ plan: 2 }, (t) => t.assert.ok(true))`, ['testCodeFailure']],
  'a promise that never settles': [
    `test(() => new Promise(() => {}))`,
    ['cancelledByParent'],
    differsFromNode('Node waits for ever'),
  ],
  'a subtest': [`test((t) => t.test(() => { throw 0; }))`, ['testCodeFailure', 'subtestsFailed']],
  "a suite's body": [`describe(() => { throw 0; })`, ['testCodeFailure']],
  'a before hook': [
    `describe(() => { before(() => { throw 0; }); test(); })`,
    ['cancelledByParent', 'hookFailed'],
  ],
  'an after hook': [`test((t) => t.after(() => { throw 0; }))`, ['hookFailed']],
  "the root's after hook": [
    `after(() => { throw 0; }); test()`,
    ['hookFailed'],
    differsFromNode('without --test, Node exits with 0'),
  ],
  'an exception after the end': [`test(() => { setTimeout(() => { throw new Error(); }); })`, []],
  'a pass that should have failed': [
    `test({ expectFailure: true }, () => {})`,
    ['expectedFailure'],
  ],
};

for (const [name, [body, causes, options = {}]] of Object.entries(FAILURES)) {
  test(`the run fails on ${name}`, options, () => {
    const outcome = run(body);
    assert.deepEqual([outcome.status, outcome.causes], [1, causes]);
  });
}

test('skipped and unfinished tests do not fail the run', () => {
  const { status, results } = run(
    `test('a', { skip: 'why' }, () => { throw 0; }); test.todo('b', () => { throw 0; })`,
  );
  assert.deepEqual([status, results], [0, ['ok 1 - a # SKIP why', 'not ok 2 - b # TODO']]);
});

const SLOW = '(t, done) => { setTimeout(done, 20); }';

test('a test waits for the subtests that it does not await', () => {
  const { status, results } = run(
    `test('t', (t) => { t.test('a', (t) => { t.test('b', ${SLOW}); }); t.test('c', ${SLOW}); })`,
  );
  assert.deepEqual(
    [status, results.map((line) => line.trim())],
    [0, ['ok 1 - b', 'ok 1 - a', 'ok 2 - c', 'ok 1 - t']],
  );
});

test('it cancels them if it fails, or if it has awaited others before', () => {
  const stuck = 't.test(() => new Promise(() => {}));';
  const failing = run(`test((t) => { ${stuck} throw 0; })`);
  assert.deepEqual(failing.causes, ['cancelledByParent', 'testCodeFailure']);
  const late = run(`test(async (t) => { await t.test(); ${stuck} })`);
  assert.deepEqual(late.causes, ['cancelledByParent', 'subtestsFailed']);
});

test('only leaves the others out', () => {
  const { results } = run(
    `test('a'); describe('s', () => { test('b'); test.only('c'); }); describe('t', () => test('d'))`,
  );
  assert.deepEqual(results, ['    ok 1 - c', 'ok 1 - s']);
});

test('concurrent tests overlap, and are reported in the order declared', () => {
  const { results } = run(`const gate = Promise.withResolvers();
    describe('s', { concurrency: 2 }, () => { test('a', () => gate.promise); test('b', () => gate.resolve()); })`);
  assert.deepEqual(results, ['    ok 1 - a', '    ok 2 - b', 'ok 1 - s']);
});

test('hooks nest around each test', () => {
  const { stdout } = run(`const seen = []; const note = (word) => () => seen.push(word);
    beforeEach(note('(')); afterEach(note(')')); after(() => console.log(seen.join('')));
    describe(() => { before(note('<')); after(note('>')); beforeEach(note('[')); afterEach(note(']')); test(note('a')); test(note('b')); })`);
  assert.ok(stdout.includes('<([a])([b])>'), stdout);
});

test('the spec reporter nests, counts and explains', () => {
  const { stdout } = run(
    `describe('s', () => { test('a'); test('b', () => { throw new RangeError('why'); }); })`,
    'spec',
  );
  assert.match(
    stdout,
    /^▶ s\n {2}✔ a .*\n {2}✖ b .*\n✖ s .*\nℹ tests 2\nℹ suites 1\nℹ pass 1\nℹ fail 1\n/,
  );
  assert.match(stdout, /failing tests:[^]*✖ b .*\n {2}RangeError: why/);
});
