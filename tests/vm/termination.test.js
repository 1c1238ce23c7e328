'use strict';

// Several things can ask V8 to stop at once. While native code blocks, they all get to.

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { test } = require('node:test');
const vm = require('node:vm');
const { Worker } = require('node:worker_threads');
const { differsFromNode } = require('../support/node');

const OWN_MICROTASKS = "{ microtaskMode: 'afterEvaluate' }";
const block = () => spawnSync('sleep', ['0.4']);

/** Runs `code` in a worker, which notes whether it got any further. `code` may call `ready()`. */
async function runInWorker(code, options) {
  const wentOn = new Int32Array(new SharedArrayBuffer(4));
  const program = `
    const { parentPort, workerData: wentOn } = require('node:worker_threads');
    const { spawnSync } = require('node:child_process');
    const vm = require('node:vm');
    const ready = () => parentPort.postMessage('ready');
    try { ${code} } catch {}
    wentOn[0] = 1;`;
  const worker = new Worker(program, { eval: true, workerData: wentOn, ...options });
  let error;
  worker.on('message', () => worker.terminate()).on('error', ({ code }) => (error = code));
  const exitCode = await new Promise((resolve) => worker.on('exit', resolve));
  return { exitCode, error, wentOn: wentOn[0] === 1 };
}

const STOPPED = { exitCode: 1, error: undefined, wentOn: false };

const LOSES_TERMINATION = differsFromNode('in Node, the timeout can cancel it');

test('terminate() outlasts a timeout that expires with it', LOSES_TERMINATION, async () => {
  const code = `spawnSync('true');
    const work = () => { ready(); spawnSync('sleep', ['1.5']); };
    vm.runInNewContext('work()', { work }, { timeout: 500 });`;
  assert.deepEqual(await runInWorker(code), STOPPED);
});

test("terminate() outlasts a context's own microtasks", async () => {
  const code = `vm.runInNewContext(
    'Promise.resolve().then(() => { ready(); for (;;); })', { ready }, ${OWN_MICROTASKS});`;
  assert.deepEqual(await runInWorker(code), STOPPED);
});

test("process.exit() in a context's own microtask ends the worker", async () => {
  const code = `vm.runInNewContext(
    'Promise.resolve().then(() => process.exit(5))', { process }, ${OWN_MICROTASKS});`;
  assert.deepEqual(await runInWorker(code), { ...STOPPED, exitCode: 5 });
});

test('a full heap ends a worker whose scripts keep timing out', async () => {
  const code = `const kept = [];
    const grow = () => { for (;;) kept.push(new Array(10_000).fill(0.5)); };
    const context = vm.createContext({ grow });
    for (let round = 0; round < 2000; round++) {
      try { vm.runInContext('grow()', context, { timeout: 1 }); } catch {}
    }`;
  const outcome = await runInWorker(code, { resourceLimits: { maxOldGenerationSizeMb: 32 } });
  assert.deepEqual(outcome, { ...STOPPED, error: 'ERR_WORKER_OUT_OF_MEMORY' });
});

const LOSES_OUTER = differsFromNode('in Node, the inner limit cancels the outer one');

test('an outer timeout outlasts an inner one that expires with it', LOSES_OUTER, () => {
  let wentOn = false;
  const context = vm.createContext({ block });
  function inner() {
    try {
      vm.runInContext('block()', context, { timeout: 200 });
    } catch {}
    wentOn = true;
  }
  assert.throws(() => vm.runInNewContext('inner()', { inner }, { timeout: 201 }), {
    message: 'Script execution timed out after 201ms',
  });
  assert.equal(wentOn, false);
});

test('SIGINT outlasts an inner timeout that expires with it', LOSES_OUTER, () => {
  const program = `
    const { spawnSync } = require('node:child_process');
    const vm = require('node:vm');
    const interrupt = () => spawnSync('sh', ['-c', 'sleep 1.2; kill -INT $PPID; sleep 0.5']);
    function inner() {
      try { vm.runInNewContext('interrupt()', { interrupt }, { timeout: 1000 }); } catch {}
      console.log('went on');
    }
    try { vm.runInNewContext('inner()', { inner }, { breakOnSigint: true }); }
    catch (error) { console.log(error.code); }`;
  const { stdout } = spawnSync(process.execPath, ['-e', program], { encoding: 'utf8' });
  assert.equal(stdout, 'ERR_SCRIPT_EXECUTION_INTERRUPTED\n');
});
