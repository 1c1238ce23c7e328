'use strict';

// Puppeteer drives headless Chromium, through a WebSocket and through extra pipes.

const assert = require('node:assert/strict');
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const http = require('node:http');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { PNG } = require('pngjs');
const puppeteer = require('puppeteer-core');
const { listen } = require('../http/support');
const { project } = require('../module/project');
const { executablePath, args } = require('./chromium');

const FORM = `<!doctype html><meta charset="utf-8"><body style="background: rgb(0 128 255)">
  <form method="post" action="/greet"><input name="who"><button>Send</button></form>`;
const hash = (input) => createHash('sha256').update(input).digest('hex');

async function answer(request, response) {
  const who = new URLSearchParams(await text(request)).get('who');
  response.setHeader('Content-Type', 'text/html; charset=utf-8');
  response.end(request.method === 'POST' ? `<h1>Hello, ${who}</h1>` : FORM);
}

for (const [transport, pipe] of [
  ['a WebSocket', false],
  ['pipes', true],
]) {
  test(`Chromium is driven through ${transport}`, async (t) => {
    const app = project(t);
    const origin = `http://127.0.0.1:${await listen(t, http.createServer(answer))}`;
    const browser = await puppeteer.launch({ executablePath, args, pipe, timeout: 0 });
    t.after(() => browser.close());
    const [page] = await browser.pages();
    page.setDefaultTimeout(0);
    assert.equal((await page.goto(origin)).status(), 200);

    const { width, data } = PNG.sync.read(Buffer.from(await page.screenshot()));
    assert.deepEqual([width, ...data.subarray(-4)], [800, 0, 128, 255, 255]);

    await page.type('input', 'Zoë');
    await Promise.all([page.waitForNavigation(), page.click('button')]);
    assert.equal(await page.$eval('h1', (heading) => heading.textContent), 'Hello, Zoë');

    // Messages that take many reads, in both directions.
    const long = 'é😀'.repeat(200_000);
    await page.exposeFunction('hash', hash);
    assert.equal(await page.evaluate((input) => hash(input), long), hash(long));

    await page.setRequestInterception(true);
    page.on('request', (request) => request.respond({ body: 'intercepted' }));
    assert.equal(await page.evaluate(async () => (await fetch('/data')).text()), 'intercepted');

    await page.pdf({ path: app.at('page.pdf'), timeout: 0 });
    assert.match(fs.readFileSync(app.at('page.pdf'), 'latin1'), /^%PDF-.*%%EOF\s*$/s);
  });
}
