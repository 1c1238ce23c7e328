'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { project } = require('../module/project');
const { differsFromNode } = require('../support/node');

const HEAD = "const { test, describe, before } = require('node:test');\n";

/** A project of test files. Its `tap()` runs them. */
function suiteOf(t, sources, others = {}) {
  const files = Object.entries(sources).map(([name, source]) => [name, HEAD + source]);
  const app = project(t, { ...Object.fromEntries(files), ...others });
  const run = (...args) => app.run(args, { env: { NODE_TEST_CONTEXT: undefined } });
  const tap = (...args) => {
    const outcome = run('--test', '--test-reporter=tap', ...args);
    return { ...outcome, results: outcome.stdout.match(/(?<=^ *)(not )?ok .*/gm) ?? [] };
  };
  return { ...app, run, tap };
}

test('test files are found, and reported in order whichever ends first', (t) => {
  const { tap } = suiteOf(t, {
    'a.test.js': "test('a', (t, done) => { setTimeout(done, 100); })",
    'lib/test-b.cjs': "process.stdout.write('no line break'); test('b')",
    'test/deep/c.js': '',
    'other.js': 'throw 0',
    'node_modules/d/d.test.js': 'throw 0',
  });
  const { status, results, stdout } = tap('--test-concurrency=3');
  assert.deepEqual([status, results], [0, ['ok 1 - a', 'ok 2 - b', 'ok 3 - test/deep/c.js']]);
  assert.match(stdout, /^# no line break$/m);
  assert.deepEqual(tap('--test-shard=2/2').results, ['ok 1 - b']);
  assert.deepEqual(tap('lib/*').results, ['ok 1 - b']);
  assert.match(tap('absent.js').stderr, /^Could not find 'absent.js'/);
});

test('a file that dies fails, even after tests that passed', (t) => {
  const { tap } = suiteOf(t, {
    'a.test.js': "test('a'); setTimeout(() => process.kill(process.pid, 'SIGKILL'), 20)",
    'b.test.js': 'not JavaScript',
  });
  const { status, stdout } = tap();
  assert.equal(status, 1);
  assert.match(stdout, /^not ok \d - a\.test\.js$[^]*SyntaxError[^]*^not ok \d - b\.test\.js$/m);
});

test('names select tests, and the suites around them', (t) => {
  const { tap } = suiteOf(t, {
    'a.test.js': `describe('x', () => { test('one'); test('two'); });
      describe('y', () => { before(() => console.log('set up')); test('one'); });`,
  });
  const { results, stdout } = tap('--test-name-pattern=/TWO/i');
  assert.deepEqual(results, ['ok 1 - two', 'ok 1 - x']);
  assert.doesNotMatch(stdout, /set up/);
  assert.deepEqual(tap('--test-name-pattern=y one').results, ['ok 1 - one', 'ok 1 - y']);
  assert.deepEqual(tap('--test-skip-pattern=one').results, ['ok 1 - two', 'ok 1 - x', 'ok 2 - y']);
});

test('a suite that declares its tests late is selected by them', (t) => {
  const suite = (name, inner) => `describe('${name}', async () => {
    before(() => console.log('set up ${name}'));
    await new Promise(setImmediate);
    test('${inner}');
  });`;
  const { tap } = suiteOf(t, { 'a.test.js': suite('x', 'one') + suite('y', 'two') });
  const { results, stdout } = tap('--test-name-pattern=two');
  assert.deepEqual(results, ['ok 1 - two', 'ok 1 - y']);
  assert.deepEqual(stdout.match(/set up ./g), ['set up y']);
});

test('a time limit and a forced exit end what would not end', (t) => {
  const { tap } = suiteOf(t, { 'a.test.js': 'test((t, done) => { setInterval(() => {}, 99); })' });
  const { status, stdout } = tap('--test-timeout=1', '--test-force-exit');
  assert.equal(status, 1);
  assert.match(stdout, /test timed out after 1ms/);
});

test('without isolation the files share the globals and the set-up', (t) => {
  const { tap } = suiteOf(
    t,
    { 'a.test.js': 'seen.push(1); test()', 'b.test.js': 'seen.push(2); test()' },
    {
      'setup.mjs': `export const globalSetup = async () => { globalThis.seen = []; };
        export const globalTeardown = () => console.error(seen.join());`,
    },
  );
  const { status, stderr } = tap('--test-isolation=none', '--test-global-setup=setup.mjs');
  assert.deepEqual([status, stderr], [0, '1,2\n']);
});

test('several reporters write to their destinations, and errors reach them whole', (t) => {
  const { run, at } = suiteOf(
    t,
    {
      'a.test.js': `test('fine'); describe('<&>', () => test('"b"', () => {
        throw Object.assign(new RangeError('far', { cause: new Map([[1n, 2]]) }), { code: 'X' });
      }));`,
    },
    {
      'own.mjs': `export default async function* (events) {
        for await (const { type, data } of events) {
          if (type !== 'test:fail' || data.nesting === 0) continue;
          const { cause } = data.details.error;
          yield [cause instanceof RangeError, cause.message, cause.code, cause.cause.get(1n)].join();
        }
      }`,
    },
  );
  const pairs = Object.entries({ dot: 'stdout', './own.mjs': 'stderr', junit: 'out.xml' });
  const { status, stdout, stderr } = run(
    '--no-warnings',
    '--test',
    ...pairs.flatMap(([name, to]) => ['--test-reporter', name, '--test-reporter-destination', to]),
  );
  assert.deepEqual([status, stdout.split('\n')[0], stderr], [1, '.XX', 'true,far,X,2']);
  const xml = fs.readFileSync(at('out.xml'), 'utf8');
  assert.match(xml, /<testsuite name="&lt;&amp;(>|&gt;)" [^>]*tests="1" failures="1"/);
  assert.match(xml, /<failure type="testCodeFailure" message="far">/);
});

test('run() streams the events, and a signal cancels it', (t) => {
  const { run } = suiteOf(
    t,
    { 'a.test.js': "test('a')", 'b.test.js': 'setInterval(() => {}, 99)' },
    {
      'main.mjs': `import { run } from 'node:test';
        const stop = new AbortController();
        const events = run({ files: ['a.test.js', 'b.test.js'], signal: stop.signal });
        events.on('test:dequeue', ({ name }) => name === 'b.test.js' && setImmediate(() => stop.abort()));
        const { counts } = (await events.toArray()).at(-1).data;
        console.log(counts.passed, counts.cancelled);`,
    },
  );
  assert.equal(run('main.mjs').stdout, '1 1\n');
});

test('snapshots are written on request, and checked otherwise', (t) => {
  const source = (value) => `${HEAD}test('a\`', (t) => {
    t.assert.snapshot({ value: ${JSON.stringify(value)} });
    t.assert.fileSnapshot(1, 'deep/one.txt');
  })`;
  const { tap, write } = suiteOf(t, {}, { 'a.test.js': source('${`\\') });
  assert.match(tap().stdout, /Missing snapshots can be generated/);
  assert.equal(tap('--test-update-snapshots').status, 0);
  assert.equal(tap().status, 0);
  write('a.test.js', source('other'));
  assert.equal(tap().status, 1);
});

const SIGN = `exports.sign = (n) => {
  if (n < 0) {
    return -1;
  }
  return 1;
};
exports.unused = () => {
  /* node:coverage ignore next */
  return 0;
};
`;

test('coverage adds up over processes, and has thresholds', (t) => {
  const { tap } = suiteOf(
    t,
    { 'a.test.js': "require('./sign').sign(1)", 'b.test.js': "require('./sign').sign(-1)" },
    { 'sign.js': SIGN },
  );
  const cover = (...args) => tap('--experimental-test-coverage', ...args);
  assert.match(cover('a.test.js').stdout, /sign\.js +\| +70.00 \| +66.67 \| +50.00 \| 3-4 8$/m);
  const { status, stdout } = cover('--test-coverage-functions=51');
  assert.equal(status, 1);
  assert.match(stdout, /sign\.js .*\| +100.00 \| +50.00 \| 8$/m);
  assert.match(stdout, /50.00% function coverage does not meet threshold of 51%/);
  assert.doesNotMatch(stdout, /a\.test\.js +\|/);
});

test(
  'a branch that no process took is not covered, whichever neighbours they took',
  differsFromNode('it counts the branch as covered'),
  (t) => {
    const { tap } = suiteOf(
      t,
      { 'a.test.js': "require('./pick')(1)", 'b.test.js': "require('./pick')(3)" },
      {
        'pick.js':
          'module.exports=(n)=>{switch(n){case 1:return 1;case 2:return 2;case 3:return 3;}}',
      },
    );
    const { stdout } = tap('--experimental-test-coverage', '--test-coverage-branches=100');
    assert.match(stdout, /branch coverage does not meet/);
  },
);

test(
  'coverage follows a source map',
  differsFromNode('it counts whole lines around a function as missed'),
  (t) => {
    const map = { version: 3, sources: ['f.ts'], mappings: 'AACA;AACA;AACA' };
    const { tap } = suiteOf(
      t,
      { 'a.test.js': "require('./f')" },
      {
        'f.ts': 'type A = 1;\nexport const f = () => {\n  return 1;\n};\n',
        'f.js': 'exports.f = () => {\n  return 1;\n};\n//# sourceMappingURL=f.map',
        'f.map': map,
      },
    );
    const { stdout } = tap('--experimental-test-coverage', '--enable-source-maps');
    assert.match(stdout, /f\.ts +\| +75.00 .*\| 3$/m);
  },
);

test('a module is mocked for import and require, until its test ends', (t) => {
  const { tap } = suiteOf(
    t,
    {
      'a.test.js': `const both = async () => [require('./b.mjs').name, (await import('./b.mjs')).name];
        test(async (t) => {
          t.mock.module('./b.mjs', { exports: { name: 'mock' } });
          t.assert.deepEqual(await both(), ['mock', 'mock']);
        });
        test(async (t) => t.assert.deepEqual(await both(), ['real', 'real']));`,
    },
    { 'b.mjs': "export const name = 'real';" },
  );
  const { status, stdout } = tap('--experimental-test-module-mocks');
  assert.equal(status, 0, stdout);
});

test('coverage counts the modules of the hooks thread', (t) => {
  const hooks =
    'export const resolve = (name, context, next) => next(name);\nfunction unused() {\n}\n';
  const source =
    "require('node:module').register('./hooks.mjs', 'file://' + __filename); import('node:os');";
  const { tap } = suiteOf(t, { 'a.test.js': source }, { 'hooks.mjs': hooks });
  assert.match(
    tap('--experimental-test-coverage').stdout,
    /hooks\.mjs +\| +33.33 .* 50.00 \| 2-3$/m,
  );
});

test('t.assert.ok quotes the call in the test', (t) => {
  const { tap } = suiteOf(t, { 'a.test.js': 'test((t) => {\n  t.assert.ok(1 > 2);\n});' });
  assert.match(tap().stdout, /falsy value:\s+t\.assert\.ok\(1 > 2\)/);
});
