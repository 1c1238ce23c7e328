'use strict';

const assert = require('node:assert');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { project } = require('../module/project');
const { differsFromNode } = require('../support/node');

const FILES = {
  'app.js': "const { add } = require('./sum.js');\nconsole.log('total', add(2, 3));\n",
  'sum.js': 'exports.add = (a, b) => {\n  const sum = a + b;\n  return sum;\n};\n',
};

/** Gives a function that waits until a stream has said something, and forgets all up to there. */
function listenTo(stream) {
  let said = '';
  stream.setEncoding('utf8').on('data', (text) => (said += text));
  return async (pattern) => {
    while (!pattern.test(said)) {
      const signal = AbortSignal.timeout(30_000);
      await once(stream, 'data', { signal }).catch(() => assert.match(said, pattern));
    }
    const match = pattern.exec(said);
    said = said.slice(match.index + match[0].length);
    return match;
  };
}

/** Each step types its line, if it has one, and waits for its pattern. */
async function debug(t, cwd, args, steps) {
  const child = spawn(process.execPath, ['inspect', ...args], { cwd });
  t.after(() => child.kill());
  const [closed, hear] = [once(child, 'close'), listenTo(child.stdout)];
  for (const [line, pattern] of steps) {
    if (line !== null) child.stdin.write(`${line}\n`);
    await hear(pattern);
  }
  child.stdin.end();
  assert.deepStrictEqual(await closed, [0, null]);
}

test('breakpoints are hit, and outlast a restart', (t) =>
  debug(
    t,
    project(t, FILES).root,
    ['--port=0', 'app.js'],
    [
      [null, /Break on start in app\.js:1\n> 1 const/],
      ["sb('sum.js', 2)", /not loaded yet/],
      ['cont', /break in sum\.js:2\n/],
      ['bt', /#0 .*sum\.js:2:\d+\n#1 .*app\.js:2:/],
      ["watch('a * b')", /debug> /],
      ['next', /step in sum\.js:3\nWatchers:\n {2}0: a \* b = 6\n[^]*\* 2 {3}const sum/],
      ['exec { sum, list: [a] }', /\{ sum: 5, list: Array\(1\) \}/],
      ['repl', /Ctrl\+C/],
      ['new Set([sum])', /Set\(1\) \{ 5 \}/],
      ['.interrupt', /debug> /],
      ['restart', /Break on start/],
      ['c', /break in sum\.js:2\n/],
      ["Promise.resolve(cb('sum.js', 2)).then(() => 6 * 7)", /42\n/],
      ['breakpoints', /No breakpoints yet/],
      ['c', /< total 5/],
      ['list(2)', /Requires execution to be paused/],
      ['kill', /debug> /],
      ['next', /Use `run` to start the app again/],
    ],
  ));

test(
  'a breakpoint is hit in a file whose name has an accent',
  differsFromNode('Node misses it'),
  (t) =>
    debug(
      t,
      project(t, { 'app.js': "require('./é.js');", 'é.js': 'exports.a = 1;' }).root,
      ['--port=0', 'app.js'],
      [
        [null, /Break on start/],
        ["sb('é.js', 1)", /not loaded yet/],
        ['cont', /break in é\.js:1\n/],
      ],
    ),
);

test('it attaches to a running program, and saves a profile of it', async (t) => {
  const { root, at } = project(t);
  const code = 'globalThis.mark = 41; process.stdin.resume()';
  const program = spawn(process.execPath, ['--inspect=0', '-e', `${code}; console.error('up')`]);
  t.after(() => program.kill());
  const [, address] = await listenTo(program.stderr)(/ws:\/\/(\S+?)\/[^]*up\n/);
  await debug(
    t,
    root,
    [address],
    [
      [null, /ok\ndebug> /],
      ['exec mark + 1', /^42\n/],
      ['profile', /debug> /],
      ['profileEnd', /\[Profile \d+μs\]/],
      ["profiles[0].save('out')", /Saved profile to/],
    ],
  );
  assert.ok(Array.isArray(JSON.parse(fs.readFileSync(at('out'))).nodes));
});

test('without a target, it says how it is used', (t) => {
  const { status, stderr } = project(t).run(['inspect']);
  assert.match(stderr, /^Usage: /);
  assert.strictEqual(status, 9);
});
