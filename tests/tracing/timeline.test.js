'use strict';

// What `--trace-loop` records. `tests/packages/timeline-page.test.js` opens the page in a browser.

const assert = require('node:assert');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { describe, test } = require('node:test');
const { project } = require('../module/project');
const { parseTimeline: parse, traced } = require('./traced');
const { differsFromNode } = require('../support/node');

const record = (t, main, options = []) =>
  traced(t, ['--trace-loop=loop.html', ...options], { 'main.js': main });

describe('--trace-loop', differsFromNode('Node has no such option'), () => {
  test('records phases, callbacks, jobs, collections and workers', async (t) => {
    const app = record(
      t,
      `setTimeout(function late() { gc(); setImmediate(function soon() {}); });
    require('crypto').pbkdf2('a', 'b', 10, 8, 'sha1', () => {});
    new (require('worker_threads').Worker)('setImmediate(function far() {})', { eval: true });`,
      ['--expose-gc'],
    );
    assert.deepStrictEqual(await app.ended, [0, null]);
    assert.strictEqual(app.output().split(' is in ')[1], `${app.at('loop.html')}\n`);
    const { spans } = parse(app.read('loop.html'));
    const wanted = [
      '0 phase start-up',
      '0 phase timers',
      '0 phase check',
      '0 phase poll',
      '0 callback main script',
      '0 callback Timeout late',
      '0 callback Immediate soon',
      '0 collection major GC',
      '0 job PBKDF2REQUEST crypto',
      '1 callback Immediate far',
    ];
    assert.deepStrictEqual(new Set(wanted).difference(new Set(spans)), new Set());
  });

  test('writes the page on an uncaught error', async (t) => {
    const app = record(t, `setImmediate(function fails() { throw new Error('no'); });`);
    assert.deepStrictEqual(await app.ended, [1, null]);
    assert.ok(parse(app.read('loop.html')).spans.includes('0 callback Immediate fails'));
  });

  test('writes the page on Ctrl-C, with the callback that is stuck', async (t) => {
    const app = record(t, `setImmediate(function stuck() { console.log('ready'); for (;;); });`);
    await app.printed(/ready/);
    app.child.kill('SIGINT');
    assert.deepStrictEqual(await app.ended, [null, 'SIGINT']);
    const { spans, unfinished } = parse(app.read('loop.html'));
    assert.deepStrictEqual(spans.slice(-unfinished), [
      '0 phase check',
      '0 callback Immediate stuck',
    ]);
  });

  test('keeps the last 100,000 spans', async (t) => {
    const app = record(
      t,
      `const resource = new (require('async_hooks').AsyncResource)('Busy');
    for (let i = 0; i < 101000; i++) resource.runInAsyncScope(() => {});
    setImmediate(function last() {});`,
    );
    await app.ended;
    const { spans, dropped } = parse(app.read('loop.html'));
    assert.strictEqual(spans.length, 100000);
    assert.ok(dropped > 1000);
    assert.ok(spans.includes('0 callback Immediate last'));
  });

  test("a forked child does not take its parent's page", async (t) => {
    const app = record(t, `if (!process.send) require('child_process').fork(__filename);`);
    await app.ended;
    const pages = fs.readdirSync(app.root).filter((name) => name.endsWith('.html'));
    assert.match(pages.sort().join(), /^loop-\d+\.html,loop\.html$/);
  });

  test('a page that does not fit keeps the one before it', (t) => {
    const app = project(t, { 'loop.html': 'old', 'main.js': '' });
    const script = 'trap "" XFSZ; ulimit -f 8; exec "$0" --trace-loop=loop.html main.js';
    const { stderr } = spawnSync('sh', ['-c', script, process.execPath], { cwd: app.root });
    assert.match(`${stderr}`, /cannot write .*loop.html: File too large/);
    assert.deepStrictEqual(fs.readdirSync(app.root).sort(), ['loop.html', 'main.js']);
    assert.strictEqual(fs.readFileSync(app.at('loop.html'), 'utf8'), 'old');
  });

  test('refuses a file that cannot be written before the program runs', async (t) => {
    const app = traced(t, ['--trace-loop=missing/loop.html'], { 'main.js': 'console.log("ran")' });
    assert.deepStrictEqual(await app.ended, [9, null]);
    assert.match(
      app.output(),
      /^.*--trace-loop cannot write .*missing\/loop.html: No such file.*\n$/,
    );
  });
});
