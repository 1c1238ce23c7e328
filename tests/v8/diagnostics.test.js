'use strict';

const assert = require('node:assert');
const fs = require('node:fs');
const { test } = require('node:test');
const v8 = require('node:v8');
const vm = require('node:vm');
const { project } = require('../module/project');
const { differsFromNode } = require('../support/node');

const FILL_HEAP = 'for (const all = []; ; ) all.push(Array.from({ length: 10000 }, () => 0.5));';

/** Runs code in an empty folder, and gives the run and the files that it left there, parsed. */
function leftBy(t, flags, code) {
  const { run, at, root } = project(t);
  const outcome = run([...flags, '-e', code]);
  const names = fs
    .readdirSync(root)
    .filter((name) => /\.(json|heapsnapshot|heapprofile)$/.test(name));
  return { ...outcome, files: names.map((name) => JSON.parse(fs.readFileSync(at(name)))) };
}

test('each GC profiler sees the collections of its own time', () => {
  v8.setFlagsFromString('--expose-gc');
  const collect = vm.runInNewContext('gc');
  const [long, short] = [new v8.GCProfiler(), new v8.GCProfiler()];
  const full = ({ statistics }) => statistics.filter((it) => it.gcType === 'MarkSweepCompact');
  long.start();
  collect();
  short.start();
  collect();
  const late = full(short.stop());
  collect();
  assert.ok(full(long.stop()).length >= late.length + 2);
  assert.ok(late[0].cost > 0 && late[0].afterGC.heapStatistics.usedHeapSize > 0);
  assert.strictEqual(long.stop(), undefined);
});

test('a signal writes a snapshot or a report', (t) => {
  const code = `const timer = setInterval(() => {}, 1000);
    process.once('SIGUSR2', () => clearInterval(timer)).kill(process.pid, 'SIGUSR2')`;
  assert.ok(leftBy(t, ['--heapsnapshot-signal=SIGUSR2'], code).files[0].snapshot.node_count > 0);
  assert.strictEqual(leftBy(t, ['--report-on-signal'], code).files[0].header.trigger, 'Signal');
});

test('a full heap leaves a snapshot and a report, and still ends the process', (t) => {
  const flags = ['--heapsnapshot-near-heap-limit=1', '--report-on-fatalerror'];
  const { status, stderr, files } = leftBy(t, ['--max-old-space-size=24', ...flags], FILL_HEAP);
  assert.strictEqual(status, null);
  assert.match(stderr, /FATAL ERROR: .*heap out of memory/);
  assert.deepStrictEqual(files.map((file) => file.header?.trigger ?? 'snapshot').sort(), [
    'OOMError',
    'snapshot',
  ]);
});

for (const [name, code] of [
  ['an optimised loop', 'for (const all = []; ; ) all.push(new Array(1000).fill(0));'],
  ['one long call', 'JSON.parse(`[${"{},".repeat(3e6)}0]`); console.log("survived")'],
]) {
  test(`a heap that fills in ${name} is reported, and ends the process`, (t) => {
    const flags = ['--max-old-space-size=40', '--report-on-fatalerror'];
    const { status, stdout, files } = leftBy(t, flags, code);
    assert.deepStrictEqual([status, stdout, files[0].header.trigger], [null, '', 'OOMError']);
  });
}

test('a full heap leaves the profile that is running, if there is one', (t) => {
  const leftAfter = (start) =>
    leftBy(
      t,
      ['--max-old-space-size=40'],
      `${start}; v8.setHeapProfileNearHeapLimit(1); (function fill() { ${FILL_HEAP} })()`,
    );
  const { status, files } = leftAfter('globalThis.profile = v8.startHeapProfile()');
  assert.deepStrictEqual([status, files.length], [null, 1]);
  assert.match(JSON.stringify(files[0].head), /"fill"/);
  assert.deepStrictEqual(leftAfter('').files, []);
});

test("the C++ heap's figures add up", () => {
  const keep = [vm.createContext(), require('node:crypto').createHash('md5')];
  const detailed = v8.getCppHeapStatistics();
  const sum = (list) => list.reduce((total, it) => total + it.used_size_bytes, 0);
  assert.ok(detailed.used_size_bytes > 0 && keep);
  assert.strictEqual(
    sum(detailed.space_statistics.flatMap((it) => it.page_stats)),
    detailed.used_size_bytes,
  );
  assert.strictEqual(detailed.space_statistics.at(-1).name, 'LargePageSpace');
  assert.deepStrictEqual(v8.getCppHeapStatistics('brief').space_statistics, []);
  assert.throws(() => v8.getCppHeapStatistics('all'), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('a buffer that finds no room is no reason for a report', (t) => {
  const code = 'try { new ArrayBuffer(2 ** 50) } catch (error) { console.log(error.name) }';
  const { stdout, files } = leftBy(t, ['--report-on-fatalerror'], code);
  assert.deepStrictEqual([stdout, files], ['RangeError\n', []]);
});

test(
  "a worker's full heap leaves a snapshot, and ends the worker alone",
  differsFromNode('it cannot stop this loop, whose heap then grows without end'),
  (t) => {
    const inside = `require('node:v8').setHeapSnapshotNearHeapLimit(1);
    for (const all = []; ; ) all.push(new Array(1000).fill(0));`;
    const code = `new worker_threads.Worker(${JSON.stringify(inside)}, {
    eval: true, resourceLimits: { maxOldGenerationSizeMb: 24 },
  }).on('error', (error) => console.log(error.code))`;
    const { stdout, files } = leftBy(t, [], code);
    assert.deepStrictEqual([stdout, files.length], ['ERR_WORKER_OUT_OF_MEMORY\n', 1]);
  },
);

test('only an exception that ends the program is reported', (t) => {
  const flags = ['--report-uncaught-exception'];
  const { status, files } = leftBy(t, flags, "setImmediate(() => { throw new Error('last') })");
  assert.deepStrictEqual([status, files[0].javascriptStack.message], [1, 'Error: last']);
  const handled = "process.on('uncaughtException', () => {}); throw 1";
  assert.deepStrictEqual(leftBy(t, flags, handled).files, []);
});

test('--abort-on-uncaught-exception, set late, aborts nothing', (t) => {
  const code = "v8.setFlagsFromString('--abort-on-uncaught-exception');";
  const captured = `${code} process.setUncaughtExceptionCaptureCallback(console.log); throw 7`;
  assert.strictEqual(leftBy(t, [], captured).stdout, '7\n');
  assert.strictEqual(leftBy(t, [], `${code} throw 7`).status, 1);
});

test('no context has Intl.v8BreakIterator', () => {
  assert.strictEqual('v8BreakIterator' in Intl, false);
  assert.strictEqual(vm.runInNewContext("'v8BreakIterator' in Intl"), false);
});
