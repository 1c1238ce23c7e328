'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { after, test } = require('node:test');
const { run } = require('../process/run');

const folder = fs.mkdtempSync(join(tmpdir(), 'threads-'));
after(() => fs.rmSync(folder, { recursive: true }));

test('piscina runs tasks, moves buffers, reports errors and aborts', async () => {
  const { Piscina, move } = require('piscina');
  const filename = join(folder, 'task.js');
  fs.writeFileSync(
    filename,
    'module.exports = (x) => { while (x === "spin"); return x.byteLength ?? x * 2; };',
  );
  const pool = new Piscina({ filename, maxThreads: 2 });
  const numbers = [...Array(200).keys()];
  assert.deepEqual(
    await Promise.all(numbers.map((n) => pool.run(n))),
    numbers.map((n) => n * 2),
  );
  assert.equal(await pool.run(move(new ArrayBuffer(9))), 9);
  await assert.rejects(pool.run(null), TypeError);
  await assert.rejects(pool.run('spin', { signal: AbortSignal.timeout(50) }), {
    name: 'AbortError',
  });
  await pool.destroy();
});

test("pino's worker transport writes every line", async () => {
  const pino = require('pino');
  const destination = join(folder, 'log');
  const transport = pino.transport({ target: 'pino/file', options: { destination } });
  const logger = pino(transport);
  await once(transport, 'ready');
  for (let line = 0; line < 5000; line++) logger.info({ line });
  transport.ref();
  transport.end();
  await once(transport, 'close');
  const lines = fs.readFileSync(destination, 'utf8').trim().split('\n');
  assert.deepEqual(
    lines.map((text) => JSON.parse(text).line),
    [...Array(5000).keys()],
  );
});

test('OpenTelemetry joins the spans of a request into one trace', () => {
  const { stdout, stderr } = run([join(__dirname, 'apps/traced.js')]);
  assert.equal(stderr, '');
  assert.deepEqual(JSON.parse(stdout), { traces: 1, chain: ['job', 'GET', 'GET', 'query'] });
});
