'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { project } = require('../module/project');

const run = (app, ...options) =>
  app.run(['--test', '--test-reporter=tap', ...options], { env: { NODE_TEST_CONTEXT: undefined } });

test('a plan counts an assertion that comes a few microtasks late', (t) => {
  t.plan(1);
  void (async () => {
    for (let turn = 0; turn < 4; turn++) await null;
    t.assert.ok(true);
  })();
});

test('--test-forbid-only fails an only, even in a test that may fail', (t) => {
  for (const code of ['test.only("a")', 'test.todo("a", (t) => t.runOnly(true))']) {
    const app = project(t, { 'a.test.js': `const test = require('node:test'); ${code}` });
    assert.equal(run(app).status, 0);
    assert.equal(run(app, '--test-forbid-only').status, 1);
  }
});

test('--test-coverage-include-all reports a file that was never loaded', (t) => {
  const app = project(t, {
    'a.test.js': '',
    'idle.js': 'a();\nb();\n',
    'node_modules/c.js': 'c();',
  });
  const { stdout } = run(app, '--experimental-test-coverage', '--test-coverage-include-all');
  assert.match(stdout, /# idle\.js +\| +0\.00 \|.* 1-2\n# -+\n# all files/);
});

test('code that a bundler has dropped is not covered', (t) => {
  const source = 'Date.now();\nfunction unused() {\n}\n';
  const app = project(t, {
    'a.test.js': 'require("./out.js")',
    'in.js': source,
    'out.js': 'Date.now();\n//# sourceMappingURL=out.map',
    'out.map': { version: 3, sources: ['in.js'], sourcesContent: [source], mappings: 'AAAA,WAAW' },
  });
  const { stdout } = run(app, '--experimental-test-coverage', '--enable-source-maps');
  assert.match(stdout, /# in\.js .*\| 2-3\n/);
});
