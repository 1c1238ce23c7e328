'use strict';

const assert = require('node:assert');
const { test } = require('node:test');
const { spawnSync } = require('node:child_process');
const { PerformanceObserver, createHistogram, monitorEventLoopDelay } = require('node:perf_hooks');
const { setTimeout: sleep } = require('node:timers/promises');

const nextEntries = (options) =>
  new Promise((resolve) => {
    new PerformanceObserver((list, observer) => {
      observer.disconnect();
      resolve(list.getEntries());
    }).observe(options);
  });

test('marks and measures', async () => {
  performance.mark('end', { startTime: 9 });
  performance.mark('begin', { startTime: 2, detail: { step: 1 } });
  assert.strictEqual(performance.measure('span', 'begin', 'end').duration, 7);
  assert.strictEqual(performance.measure('tail', { end: 'end', duration: 4 }).startTime, 5);
  const marks = await nextEntries({ type: 'mark', buffered: true });
  assert.deepStrictEqual(
    marks.map(({ detail }) => detail),
    [{ step: 1 }, null],
  );
  performance.clearMarks('end');
  assert.throws(() => performance.measure('gone', 'end'), { name: 'SyntaxError' });
});

test('timerify', async () => {
  const histogram = createHistogram();
  const entries = nextEntries({ entryTypes: ['function'] });
  assert.strictEqual(await performance.timerify(sleep, { histogram })(1, 'value'), 'value');
  assert.deepStrictEqual((await entries)[0].detail, [1, 'value']);
  assert.strictEqual(histogram.count, 1);
});

test('a full resource buffer asks for room', async () => {
  performance.setResourceTimingBufferSize(1);
  const fetched = (url) =>
    performance.markResourceTiming({ startTime: 1, endTime: 3 }, url, 'fetch', globalThis, '');
  assert.strictEqual(fetched('first').duration, 2);
  fetched('second');
  await new Promise((resolve) => {
    performance.addEventListener(
      'resourcetimingbufferfull',
      () => resolve(performance.clearResourceTimings()),
      { once: true },
    );
  });
  assert.deepStrictEqual(
    performance.getEntriesByType('resource').map(({ name }) => name),
    ['second'],
  );
});

test('a histogram keeps three figures', () => {
  const histogram = createHistogram();
  for (const value of [1, 2, 3, 1_000_000]) histogram.record(value);
  assert.deepStrictEqual(
    [histogram.min, histogram.percentile(50), histogram.max],
    [1, 2, 1_000_447],
  );
  assert.strictEqual(structuredClone(histogram).count, 4);
  assert.throws(() => histogram.record(-1), { code: 'ERR_OUT_OF_RANGE' });
});

test('the loop reports its delay and its use', async () => {
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  while (delay.count === 0) await sleep(5);
  assert.strictEqual(delay.disable(), true);
  const { idle, active, utilization } = performance.eventLoopUtilization();
  assert.strictEqual(utilization, active / (idle + active));
  const { v8Start, bootstrapComplete, loopStart, loopExit } = performance.nodeTiming;
  assert.ok(v8Start < bootstrapComplete && bootstrapComplete < loopStart && loopExit === -1);
});

test('collections are observed', () => {
  const code = `
    const timer = setInterval(gc, 1);
    new PerformanceObserver((list, observer) => {
      console.log(list.getEntries()[0].entryType);
      observer.disconnect();
      clearInterval(timer);
    }).observe({ type: 'gc' });`;
  assert.strictEqual(`${spawnSync(process.execPath, ['--expose-gc', '-e', code]).stdout}`, 'gc\n');
});
