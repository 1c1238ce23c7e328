'use strict';

const assert = require('node:assert');
const { describe, test } = require('node:test');
const { traced } = require('./traced');
const { differsFromNode } = require('../support/node');

async function started(t, main) {
  const app = traced(t, ['--trace-alive'], { 'main.js': main });
  await app.printed(/^ready$/m);
  return app;
}

/** Each entry of the list, with the line of `main.js` that made it. */
function holders(output) {
  const entries = output.matchAll(/^ {2}(\S.*)\n(?:.*node_modules.*\n)?.*main\.js:(\d+):/gm);
  return Array.from(
    entries,
    ([, what, line]) => `${line} ${what.replace(/\d{2,}(?!\d| ms)/g, 'N')}`,
  );
}

describe('--trace-alive', differsFromNode('Node has no such option'), () => {
  test("names a server whose socket a cluster's supervisor holds", async (t) => {
    const main = `require('net').createServer().listen(0, '127.0.0.1', () => console.log('ready'));`;
    const app = traced(t, ['--cluster=1', '--trace-alive'], { 'main.js': main });
    await app.printed(/ready/);
    app.child.kill('SIGURG');
    await app.printed(/kept alive by\n/);
    assert.match(app.output(), /^ {2}TCP server: 127\.0\.0\.1:\d+$/m);
    assert.doesNotMatch(app.output(), /interval/);
  });

  test('lists what holds the process and its line, and then dies of the signal', async (t) => {
    const app = await started(
      t,
      `setInterval(() => {}, 60000);
    for (let i = 0; i < 3; i++) setTimeout(() => {}, 90000);
    setTimeout(() => {}, 70000).unref(); clearTimeout(setTimeout(() => {}, 80000));
    const server = require('http').createServer(() => console.log('ready')).listen(0, '127.0.0.1', go);
    function go() { fetch('http://127.0.0.1:' + server.address().port); }
    require('child_process').spawn('cat', { stdio: ['inherit', 'ignore', 'ignore'] });
    require('fs').watch('.');
    process.stdout.write(''); require('dgram').createSocket('udp4');`,
    );
    app.child.kill('SIGINT');
    assert.deepStrictEqual(await app.ended, [null, 'SIGINT']);
    assert.match(app.output(), /SIGINT: the process is kept alive by\n/);
    assert.deepStrictEqual(holders(app.output()).sort(), [
      '1 interval: 60000 ms',
      '2 3 × timeout: 90000 ms',
      '4 TCP connection: N.0.0.1:N',
      '4 TCP server: N.0.0.1:N',
      '5 TCP connection: N.0.0.1:N',
      '6 child process: pid N',
      '7 file watcher',
    ]);
    assert.doesNotMatch(app.output(), /made by the runtime/);
  });

  test("shows the program's line below a package's", async (t) => {
    const app = traced(t, ['--trace-alive'], {
      'main.js': `require('pool')(); console.log('ready');`,
      'node_modules/pool/index.js':
        'module.exports = function open() { setInterval(() => {}, 5e4); }',
    });
    await app.printed(/ready/);
    app.child.kill('SIGTERM');
    await app.printed(/interval: 50000 ms\n +at open \(.*pool\/index.js:1:.*\n +at .*main.js:1:/);
  });

  test('shows the original line under --enable-source-maps', async (t) => {
    const app = traced(t, ['--trace-alive', '--enable-source-maps'], {
      'main.js': `setInterval(() => {}, 60000); console.log('ready');\n//# sourceMappingURL=main.map`,
      'main.map': { version: 3, sources: ['main.ts'], names: [], mappings: 'AAIE' },
    });
    await app.printed(/ready/);
    app.child.kill('SIGTERM');
    await app.ended;
    assert.match(app.output(), /interval: 60000 ms\n +at .*main\.ts:5:3\n/);
  });

  test("leaves the signal to the program's listener, once", async (t) => {
    const app = await started(
      t,
      `process.once('SIGTERM', () => console.log('heard'));
    setInterval(() => {}, 60000); console.log('ready');`,
    );
    app.child.kill('SIGTERM');
    await app.printed(/^heard$/m);
    app.child.kill('SIGTERM');
    assert.deepStrictEqual(await app.ended, [null, 'SIGTERM']);
    assert.strictEqual(holders(app.output()).length, 2);
  });

  test('lists on SIGURG, again and again, and goes on', async (t) => {
    const app = await started(t, `process.stdin.resume(); setImmediate(console.log, 'ready');`);
    app.child.kill('SIGURG');
    await app.printed(/pipe: standard input/);
    app.child.kill('SIGURG');
    await app.printed(/standard input[^]*standard input/);
    app.child.stdin.end();
    assert.deepStrictEqual(await app.ended, [0, null]);
  });

  test('lists from inside an endless loop', async (t) => {
    const app = await started(t, `setTimeout(() => {}, 60000); console.log('ready'); for (;;);`);
    app.child.kill('SIGINT');
    assert.deepStrictEqual(await app.ended, [null, 'SIGINT']);
    assert.deepStrictEqual(holders(app.output()), ['1 timeout: 60000 ms']);
  });

  test('does not wait for native code to return', async (t) => {
    const main = `require('child_process').execSync('echo ready; read x', { stdio: 'inherit' });`;
    const app = await started(t, main);
    app.child.kill('SIGTERM');
    await app.printed(/SIGTERM: the main thread is in native code/);
    await new Promise((resolve) => app.child.once('exit', resolve).signalCode && resolve());
    app.child.stdin.end();
    assert.deepStrictEqual(await app.ended, [null, 'SIGTERM']);
  });

  test('a program that signals itself gets no further', async (t) => {
    const main = `process.kill(process.pid, 'SIGTERM'); console.log('survived');`;
    const app = traced(t, ['--trace-alive'], { 'main.js': main });
    assert.deepStrictEqual(await app.ended, [null, 'SIGTERM']);
    assert.match(app.output(), /^\(gyre:\d+\) SIGTERM: no handle, .* keeps the process alive\n$/);
  });
});
