const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const os = require('node:os');
const path = require('node:path');
const { test } = require('node:test');

// As much of testharness.js as the runner relies on.
const HARNESS = `{
  const subtests = [];
  self.add_completion_callback = (finish) => (self.timeout = () => finish(subtests));
  self.promise_test = (body, name) => {
    const subtest = { name, status: 2, message: null, format_status: () => 'Timeout' };
    subtests.push(subtest);
    body().then(
      () => (subtest.status = 0),
      ({ message }) => Object.assign(subtest, { status: 1, message }),
    );
  };
}`;

function run(t, files) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'wpt-'));
  t.after(() => fs.rmSync(root, { recursive: true }));
  for (const [name, text] of Object.entries({ 'resources/testharness.js': HARNESS, ...files })) {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), text);
  }
  const results = path.join(root, 'results.json');
  const runner = path.join(__dirname, 'wpt-runner.js');
  execFileSync(process.execPath, [runner, root, 'area/a.any.js', results], { stdio: 'ignore' });
  return JSON.parse(fs.readFileSync(results, 'utf8'));
}

test('a file gets its scripts and its data from the folder of tests', async (t) => {
  await using server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const elsewhere = `http://127.0.0.1:${server.address().port}`;
  const results = run(t, {
    'common/first.js': 'const first = "a";',
    'area/second.js': 'const second = first + "b";',
    'area/data.txt': 'c',
    'area/a.any.js': `// META: script=/common/first.js\n// META: script=second.js
      promise_test(async () => {
        throw new Error(second + await (await fetch('data.txt')).text());
      }, 'reads');
      promise_test(() => fetch('${elsewhere}'), 'leaves');`,
  });
  assert.deepEqual(results, [
    { name: 'reads', fault: 'abc' },
    { name: 'leaves', fault: `${elsewhere} is not served` },
  ]);
});

test('an uncaught error and an endless wait are faults, and a weak timer is none', (t) => {
  const results = run(t, {
    'area/a.any.js': `
      promise_test(() => new Promise(() => {}), 'waits\\n');
      promise_test(() => new Promise((resolve) => setTimeout(resolve, 10).unref()), 'weak');
      throw new Error('stray');`,
  });
  assert.deepEqual(results, [
    { name: '(uncaught error)', fault: 'stray' },
    { name: 'waits\\u000a', fault: 'Timeout' },
    { name: 'weak' },
  ]);
});
