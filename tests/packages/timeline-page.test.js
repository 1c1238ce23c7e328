'use strict';

// The page of `--trace-loop`, in headless Chromium.

/* oxlint-disable no-undef -- `chart`, `select` and `spans` are the page's */

const assert = require('node:assert');
const { test } = require('node:test');
const { chromium } = require('playwright-core');
const { project } = require('../module/project');
const { differsFromNode } = require('../support/node');
const { executablePath, args } = require('./chromium');

const MARKUP = '</script><img src=x onerror="alert(1)"><!--';

const PROGRAM = `setTimeout(function first() {
  require('crypto').pbkdf2('a', 'b', 1000, 8, 'sha1', function derived() {
    const name = ${JSON.stringify(MARKUP)};
    setImmediate({ [name]() { gc(); } }[name]);
  });
});
(async () => { for (let i = 0; i < 50; i++) await null; })();`;

test(
  'the timeline zooms, and a click on a callback shows its causes as text',
  differsFromNode('Node has no --trace-loop'),
  async (t) => {
    const app = project(t, { '<b>.js': PROGRAM });
    assert.strictEqual(app.run(['--expose-gc', '--trace-loop=loop.html', '<b>.js']).status, 0);

    const browser = await chromium.launch({ executablePath, args });
    t.after(() => browser.close());
    const page = await browser.newPage({ viewport: { width: 1200, height: 700 } });
    page.setDefaultTimeout(90_000);
    const surprises = [];
    page.on('pageerror', (error) => surprises.push(error.message));
    page.on('request', (request) => request.isNavigationRequest() || surprises.push(request.url()));
    await page.goto(app.url('loop.html'));

    /** The middle of the first span whose text starts so, on the canvas. */
    const middleOf = (text) =>
      page.evaluate((start) => {
        const span = spans.find((it) => it.text.startsWith(start));
        return { x: chart.xOf((span.start + span.end) / 2), y: chart.yOf(span) };
      }, text);
    const shown = () => page.evaluate(() => chart.end - chart.start);
    const canvas = page.locator('#chart');

    assert.match(await page.textContent('#title'), /^<b>\.js/);
    assert.match(
      await page.textContent('#summary'),
      /callbacks · 1 pool jobs · [1-9]\d* collections/,
    );

    await canvas.click({ position: await middleOf('major GC') });
    assert.strictEqual(await page.textContent('#selection'), 'major GC');

    const position = await middleOf('immediate');
    await canvas.click({ position });
    assert.strictEqual(await page.textContent('#selection'), `immediate · ${MARKUP}`);
    assert.deepStrictEqual(await page.locator('#chain b').allTextContents(), [
      `immediate · ${MARKUP}`,
      'PBKDF2',
      'timer · first',
      'main script',
    ]);
    const places = await page.locator('#chain code').allTextContents();
    assert.deepStrictEqual(
      places.map((place) => /<b>\.js:(\d+)/.exec(place)[1]),
      ['4', '2', '1'],
    );

    const whole = await shown();
    await page.mouse.wheel(0, -200);
    await page.waitForFunction((length) => chart.end - chart.start < length, whole);
    assert.ok(Math.abs((await middleOf('immediate')).x - position.x) < 3);
    await page.click('#zoom-all');
    assert.strictEqual(await shown(), whole);

    // A cause leads to the callback that made it.
    await page.click('#chain li:nth-child(2) button');
    assert.strictEqual(await page.textContent('#selection'), 'timer · first');

    assert.ok((await page.locator('#legend li').allTextContents()).includes('Promises and ticks'));

    // A busy machine may split a run of promises, but not into as many bars.
    const { bars, recorded } = await page.evaluate(() => {
      const runs = chart.rows.flatMap((row) => row.bars).filter((bar) => /promise/.test(bar.text));
      select(runs.at(-1));
      const single = spans.filter((span) => span.text.startsWith('promise'));
      return { bars: runs.map((bar) => Number.parseInt(bar.text) || 1), recorded: single.length };
    });
    assert.ok(recorded >= 50 && bars.length < recorded / 2);
    assert.strictEqual(
      bars.reduce((sum, count) => sum + count),
      recorded,
    );
    const causes = await page.locator('#chain b').allTextContents();
    assert.strictEqual(causes.filter((cause) => cause.includes('promise')).length, 1);

    assert.strictEqual(await page.locator('img').count(), 0);
    assert.deepStrictEqual(surprises, []);
  },
);
