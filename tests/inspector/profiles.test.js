'use strict';

const assert = require('node:assert');
const { spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { test } = require('node:test');
const { pathToFileURL } = require('node:url');
const v8 = require('node:v8');
const { Worker } = require('node:worker_threads');

function folderWith(t, program) {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'profilé s-')));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  fs.writeFileSync(join(folder, 'main.js'), program);
  return folder;
}

/** Runs the folder's program, and returns the files that it leaves in `out`, which is emptied. */
function run(cwd, flags, variables) {
  const env = { ...process.env, ...variables };
  const { status, signal } = spawnSync(process.execPath, [...flags, 'main.js'], { cwd, env });
  const out = join(cwd, 'out');
  const read = (name) => JSON.parse(fs.readFileSync(join(out, name), 'utf8'));
  const files = fs.readdirSync(out).sort().map(read);
  fs.rmSync(out, { recursive: true });
  return { end: signal ?? status, files };
}

test('profiles are written however the program ends', (t) => {
  const endings = [
    ['', 0],
    ['process.exit(3)', 3],
    ['throw 1', 1],
    ['process.kill(process.pid)', 'SIGTERM'],
  ];
  for (const [program, expected] of endings) {
    const flags = ['--cpu-prof', '--heap-prof', '--diagnostic-dir=out'];
    const { end, files } = run(folderWith(t, program), flags);
    assert.strictEqual(end, expected);
    assert.strictEqual(files[0].nodes[0].callFrame.functionName, '(root)');
    assert.strictEqual(files[1].head.callFrame.functionName, '(root)');
  }
});

test('a terminated worker writes its profile', (t) => {
  const program = `const { Worker } = require('node:worker_threads');
    const code = "require('node:worker_threads').parentPort.postMessage(0); for (;;);";
    const worker = new Worker(code, { eval: true }).on('message', () => worker.terminate());`;
  const { files } = run(folderWith(t, program), ['--cpu-prof', '--cpu-prof-dir=out']);
  assert.strictEqual(files.length, 2);
});

test('an option of a profiler that is off is refused', () => {
  const { status, stderr } = spawnSync(process.execPath, ['--heap-prof-name=x', '-e', '0']);
  assert.strictEqual(status, 9);
  assert.match(`${stderr}`, /--heap-prof-name must be used with --heap-prof/);
});

test('coverage counts blocks, also of a file whose bytecode is cached', (t) => {
  const program = `function pick(x) { if (x) { return 1; } return 2; } pick(1); pick(0); pick(1);`;
  const folder = folderWith(t, `${program}//${'.'.repeat(20_000)}`);
  const cache = { NODE_COMPILE_CACHE: join(folder, 'cache') };
  spawnSync(process.execPath, ['main.js'], { cwd: folder, env: { ...process.env, ...cache } });
  const { files } = run(folder, [], { ...cache, NODE_V8_COVERAGE: 'out' });
  const script = files[0].result.find(({ url }) => url === pathToFileURL(`${folder}/main.js`).href);
  const { ranges } = script.functions.find(({ functionName }) => functionName === 'pick');
  assert.deepStrictEqual(
    ranges.map(({ count }) => count),
    [3, 2, 1],
  );
});

test('coverage has the source maps, and follows a child that is given other variables', (t) => {
  const program = `require('node:child_process').execFileSync(process.execPath, ['-e', '0'], { env: {} });
//# sourceMappingURL=main.map`;
  const folder = folderWith(t, program);
  fs.writeFileSync(
    join(folder, 'main.map'),
    '{"version":3,"sources":["main.ts"],"mappings":"AAAA"}',
  );
  const { files } = run(folder, [], { NODE_V8_COVERAGE: 'out' });
  assert.strictEqual(files.length, 2);
  const maps = files.flatMap((file) => Object.values(file['source-map-cache'] ?? {}));
  assert.deepStrictEqual(
    maps.map(({ data }) => data.sources),
    [[pathToFileURL(`${folder}/main.ts`).href]],
  );
});

test('takeCoverage writes a file at once, and stopCoverage prevents the last', (t) => {
  const program = `const v8 = require('node:v8'); v8.takeCoverage(); v8.stopCoverage();`;
  assert.strictEqual(run(folderWith(t, program), [], { NODE_V8_COVERAGE: 'out' }).files.length, 1);
});

test('a handle gives its profile once', () => {
  const handle = v8.startCpuProfile();
  assert.ok(JSON.parse(handle.stop()).nodes.length > 0);
  assert.strictEqual(handle.stop(), undefined);
});

test('a parent profiles its worker', async (t) => {
  const worker = new Worker('setInterval(() => {}, 1000)', { eval: true });
  t.after(() => worker.terminate());
  await once(worker, 'online');
  const [cpu, heap] = [await worker.startCpuProfile(), await worker.startHeapProfile()];
  await assert.rejects(worker.startHeapProfile(), { code: 'ERR_HEAP_PROFILE_HAVE_BEEN_STARTED' });
  assert.ok(JSON.parse(await cpu.stop()).nodes.length > 0);
  assert.ok(JSON.parse(await heap.stop()).head);
});
