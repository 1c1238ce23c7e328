'use strict';

// `SIGURG` in a process that started without tracing, and reports as JSON.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { describe, test } = require('node:test');
const { project } = require('../module/project');
const { SPIN, parseTimeline, traced } = require('./traced');
const { differsFromNode } = require('../support/node');

const IDLE = `process.stdin.resume(); console.log('ready');`;
const STUCK = `setImmediate(function stuck() { console.log('ready'); spin(); }); ${SPIN}`;

async function start(t, main, options = [], files = {}) {
  const app = traced(t, options, { 'main.js': main, ...files });
  await app.printed(/ready/);
  return app;
}

function ask(app, answer) {
  app.child.kill('SIGURG');
  return app.printed(answer);
}

const pagesOf = (app) => fs.readdirSync(app.root).filter((name) => name.endsWith('.html'));
const reportsOf = (app) => (app.output().match(/^{.*/gm) ?? []).map((line) => JSON.parse(line));

test("a program's own listener has SIGURG to itself", async (t) => {
  const app = await start(t, `process.on('SIGURG', (name) => console.log(name)); ${IDLE}`);
  await ask(app, /SIGURG\n/);
  app.child.stdin.end();
  assert.deepEqual(await app.ended, [0, null]);
  assert.equal(app.output(), 'ready\nSIGURG\n');
});

test('--disable-sigusr1 leaves SIGURG without effect', async (t) => {
  const main = `process.kill(process.pid, 'SIGURG'); setTimeout(() => console.log('ready'), 200);`;
  const app = await start(t, main, ['--disable-sigusr1']);
  assert.deepEqual(await app.ended, [0, null]);
  assert.equal(app.output(), 'ready\n');
});

describe('SIGURG', { ...differsFromNode('Node ignores it'), concurrency: 2 }, () => {
  test('shows a loop that is stuck already, and takes its timeline', async (t) => {
    const app = await start(t, STUCK);
    await ask(app, /--trace-blocked is on[^]*has been held for \d+ ms\n(?: .*\n)*? +at stuck /);
    assert.deepEqual(pagesOf(app), []);
    const [, file] = await ask(app, /timeline is in (.*)\n/);
    const { spans } = parseTimeline(fs.readFileSync(file, 'utf8'));
    assert.ok(spans.includes('0 callback call under way'));
    app.release();
    assert.deepEqual(await app.ended, [0, null]);
    assert.equal(app.output().match(/timeline is in/g).length, 1);
  });

  test('takes one timeline after another, and the last ends with the process', async (t) => {
    const app = await start(
      t,
      `setInterval(function beat() {}, 20).unref();
      process.stdin.on('end', () => setImmediate(function last() {})); ${IDLE}`,
      ['--trace-blocked=600000', '--diagnostic-dir=out'],
      { 'out/kept': '' },
    );
    const [, first] = await ask(app, /timeline is in (.*)\n/);
    assert.ok(first.startsWith(app.at('out/gyre-loop-')));
    const { spans } = parseTimeline(fs.readFileSync(first, 'utf8'));
    assert.ok(spans.includes('0 callback Timeout beat'));
    await ask(app, /is in .*\n.*taking 5 seconds/);
    app.child.stdin.end();
    assert.deepEqual(await app.ended, [0, null]);
    const [, second] = await app.printed(/is in [^]* is in (.*)\n/);
    assert.notEqual(second, first);
    const later = parseTimeline(fs.readFileSync(second, 'utf8')).spans;
    assert.ok(later.includes('0 callback Immediate last'));
  });

  test('names a later request that holds the loop', async (t) => {
    const app = await start(
      t,
      `const server = require('http').createServer(function handle() { spin(); });
      server.listen(0, '127.0.0.1', () => console.log(server.address().port, 'ready')); ${SPIN}`,
    );
    const [, port] = await app.printed(/(\d+) ready/);
    await ask(app, /is on/);
    fetch(`http://127.0.0.1:${port}/slow`).catch(() => {});
    await app.printed(/ms, in GET \/slow\n(?: .*\n)*? +at handle /);
  });

  test('breaks into a regular expression', async (t) => {
    const app = await start(
      t,
      `(function stuck() { console.log('ready'); /^(a+)+$/.test('a'.repeat(80) + 'b'); })();`,
    );
    await ask(app, / at stuck /);
  });

  test('says so when native code holds the thread, and acts afterwards', async (t) => {
    const wait = `require('child_process').execSync('echo ready; read line', { stdio: 'inherit' });`;
    const app = await start(t, `${wait} setInterval(() => {}, 1e6);`);
    await ask(app, /the main thread is in native code/);
    app.child.stdin.end('\n');
    await app.printed(/--trace-blocked is on/);
  });

  test('writes only where the permission model allows', async (t) => {
    const options = ['--permission', '--allow-fs-read=*', '--trace-blocked=600000'];
    const refused = await start(t, IDLE, options);
    await ask(refused, /cannot write .*--allow-fs-write/);
    refused.child.stdin.end();
    assert.deepEqual(await refused.ended, [0, null]);
    assert.deepEqual(pagesOf(refused), []);

    const allowed = await start(t, IDLE, [...options, '--allow-fs-write=.']);
    await ask(allowed, /taking 5 seconds/);
    allowed.child.stdin.end();
    await allowed.ended;
    assert.equal(pagesOf(allowed).length, 1);
  });

  test('a process that is killed meanwhile leaves no empty page', async (t) => {
    const app = await start(t, IDLE, ['--trace-blocked=600000']);
    await ask(app, /taking 5 seconds/);
    app.child.kill('SIGKILL');
    await app.ended;
    assert.deepEqual(fs.readdirSync(app.root), ['main.js']);
  });

  test('a folder that cannot be written does not harm the program', async (t) => {
    const app = await start(t, IDLE, ['--trace-blocked=600000', '--diagnostic-dir=missing']);
    await ask(app, /cannot write .*missing.*No such file/);
    app.child.stdin.end();
    assert.deepEqual(await app.ended, [0, null]);
  });
});

describe('--trace-format=json', differsFromNode('Node has no such option'), () => {
  test('a hold is one line while it lasts, and one afterwards', async (t) => {
    const app = await start(t, STUCK, ['--trace-format=json']);
    await ask(app, /"event":"blocked".*stuck.*\n/);
    app.release();
    await app.ended;
    assert.doesNotMatch(app.output(), /^(?!{|ready$|$)/m);
    const reports = reportsOf(app);
    assert.ok(reports.some((it) => it.event === 'notice' && it.message.includes('is on')));
    const { time, duration, stack, ...rest } = reports.find((it) => it.event === 'unblocked');
    assert.ok(Math.abs(time - Date.now()) < 600_000 && duration >= 100);
    assert.ok(stack.some((frame) => frame.startsWith(`stuck (${app.at('main.js')}:1:`)));
    assert.deepEqual(rest, {
      pid: app.child.pid,
      threadId: 0,
      event: 'unblocked',
      message: `The loop was held for ${duration} ms`,
      request: null,
    });
  });

  test('lists what keeps the process alive, and names the timeline', async (t) => {
    const options = ['--trace-format=json', '--trace-alive', '--trace-loop=loop.html'];
    const app = await start(t, `setInterval(() => {}, 5000);\nconsole.log('ready');`, options);
    await ask(app, /"timeline".*\n/);
    const [alive, timeline] = reportsOf(app);
    assert.equal(alive.signal, 'SIGURG');
    assert.deepEqual(alive.holders, [
      { kind: 'interval', count: 1, examples: ['5000 ms'], stack: [`${app.at('main.js')}:1:1`] },
    ]);
    assert.equal(timeline.file, app.at('loop.html'));
  });

  test('another format is refused', (t) => {
    const { status, stderr } = project(t).run(['--trace-format=xml', '-p', '1']);
    assert.equal(status, 9);
    assert.match(stderr, /--trace-format/);
  });
});
