'use strict';

const assert = require('node:assert');
const http2 = require('node:http2');
const net = require('node:net');
const { describe, test } = require('node:test');
const { project } = require('../module/project');
const { SPIN, traced } = require('./traced');
const { differsFromNode } = require('../support/node');

const watch = (t, main, files) => traced(t, ['--trace-blocked=20'], { 'main.js': main, ...files });
/** A report whose stack has this function of the program. */
const heldIn = (name, head = '') =>
  new RegExp(`${head}held for \\d+ ms(.*)\\n(?:    at .*\\n)*?    at ${name} \\((.*)\\)`);

describe('--trace-blocked', differsFromNode('Node has no such option'), () => {
  test('prints the stack during a hold, and its length afterwards', async (t) => {
    const app = watch(
      t,
      `require('diagnostics_channel').subscribe('gyre.loop.blocked', (report) => {
      if (report.stack.includes('spin')) console.log(JSON.stringify(report));
    });
    setImmediate(function tick() { spin(); });
    ${SPIN}`,
    );
    const [, , place] = await app.printed(heldIn('tick'));
    assert.strictEqual(place, `${app.at('main.js')}:4:36`);
    app.release();
    assert.deepStrictEqual(await app.ended, [0, null]);
    const report = JSON.parse(/^{.*/m.exec(app.output())[0]);
    assert.ok(app.output().includes(`The loop was held for ${Math.floor(report.duration)} ms\n`));
    assert.ok(report.duration >= 20);
    assert.match(report.stack, /at tick /);
    assert.strictEqual(report.threadId, 0);
  });

  for (const [name, call] of Object.entries({
    execSync: `require('child_process').execSync('read line', { stdio: 'inherit' })`,
    pbkdf2Sync: `require('crypto').pbkdf2Sync('a', 'b', 2 ** 31 - 1, 64, 'sha512')`,
    readFileSync: `require('fs').readFileSync(0)`,
    SQLite: `new (require('node:sqlite').DatabaseSync)(':memory:').exec(
    'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n')`,
    'a regular expression': `/^(a+)+$/.test('a'.repeat(80) + 'b')`,
    'Atomics.wait': `Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)`,
  })) {
    test(`prints the stack while ${name} holds the loop`, async (t) => {
      const app = watch(
        t,
        `for (const name of ['child_process', 'crypto', 'fs', 'node:sqlite']) require(name);
      setImmediate(function stuck() { ${call}; });`,
      );
      await app.printed(heldIn('stuck'));
      assert.strictEqual(app.child.exitCode, null);
      app.child.stdin.end('\n');
    });
  }

  for (const [file, load] of [
    ['slow.cjs', 'require'],
    ['slow.mjs', 'import'],
  ]) {
    test(`leaves the frames of ${load} out`, async (t) => {
      const app = watch(t, `${load}('./${file}');`, {
        [file]: '(function slow() { for (;;); })();',
      });
      const [stack] = await app.printed(/ +at slow .*\n(?: +at .*\n)+/);
      assert.match(stack, load === 'require' ? /slow\.cjs.*\n.*main\.js/ : /slow\.mjs/);
      assert.doesNotMatch(stack, /node:internal\/(module|entry|start)/);
    });
  }

  test('names the request through its body and an await, without secrets', async (t) => {
    const app = watch(
      t,
      `const server = require('http').createServer((req, res) => {
      req.resume().on('end', async function handle() { await null; spin(); res.end(); });
      console.log('head');
    });
    server.listen(0, '127.0.0.1', () => console.log('port', server.address().port));
    ${SPIN}`,
    );
    const [, port] = await app.printed(/port (\d+)\n/);
    const socket = net.connect(port, '127.0.0.1').on('error', () => {});
    t.after(() => socket.destroy());
    const head = 'POST http://me:secret@host/pay?token=secret HTTP/1.1\r\nHost: host\r\n';
    socket.write(`${head}Cookie: secret\r\nContent-Length: 1\r\n\r\n`);
    await app.printed(/^head$/m);
    socket.write('x');
    const [, request] = await app.printed(heldIn('handle'));
    assert.strictEqual(request, ', in POST http://host/pay?…');
    assert.doesNotMatch(app.output(), /secret/);
  });

  test('names an HTTP/2 request, without terminal escapes', async (t) => {
    const app = watch(
      t,
      `const server = require('http2').createServer(function handle() { spin(); });
    server.listen(0, '127.0.0.1', () => console.log('port', server.address().port));
    ${SPIN}`,
    );
    const [, port] = await app.printed(/port (\d+)\n/);
    const session = http2.connect(`http://127.0.0.1:${port}`).on('error', () => {});
    t.after(() => session.destroy());
    session.request({ ':path': '/two\x9b2J?key=secret' }).on('error', () => {});
    assert.strictEqual((await app.printed(heldIn('handle')))[1], ', in GET /two\\u{9b}2J?…');
  });

  test('watches a worker, which can still be terminated', async (t) => {
    const app = watch(
      t,
      `const worker = new (require('worker_threads').Worker)('./worker.js');
    process.stdin.on('end', () => worker.terminate()).resume();`,
      { 'worker.js': 'setImmediate(function forever() { for (;;); });' },
    );
    await app.printed(heldIn('forever', 'worker 1\\) The loop has been '));
    app.child.stdin.end();
    assert.deepStrictEqual(await app.ended, [0, null]);
  });

  test('does not count the time that a debugger pauses for', (t) => {
    const app = project(t, {
      'main.js': `require('diagnostics_channel').subscribe('gyre.loop.blocked', ({ duration }) => {
        if (globalThis.total !== undefined) total += duration;
      });
      const worker = new (require('worker_threads').Worker)('./debugger.js');
      worker.once('message', () => setImmediate(() => {
        globalThis.total = 0;
        const start = performance.now();
        debugger;
        const elapsed = performance.now() - start;
        setImmediate(() => console.log(elapsed >= 900, total < elapsed) || process.exit());
      }));
      setInterval(() => {}, 1e6);`,
      'debugger.js': `const session = new (require('inspector').Session)();
      session.connectToMainThread();
      session.on('Debugger.paused', () => setTimeout(() => session.post('Debugger.resume'), 1000));
      session.post('Debugger.enable', () => require('worker_threads').parentPort.postMessage(0));
      setInterval(() => {}, 1e6);`,
    });
    assert.strictEqual(app.run(['--trace-blocked=20', 'main.js']).stdout, 'true true\n');
  });

  test('is silent below the threshold, and refuses one that is no number', (t) => {
    const app = project(t);
    const quiet = app.run(['--trace-blocked=600000', '-p', 'fs.existsSync(".")']);
    assert.deepStrictEqual(quiet, { status: 0, stdout: 'true\n', stderr: '' });
    const refused = app.run(['--trace-blocked=soon', '-p', '1']);
    assert.strictEqual(refused.status, 9);
    assert.match(refused.stderr, /--trace-blocked takes a whole number of milliseconds/);
  });
});
