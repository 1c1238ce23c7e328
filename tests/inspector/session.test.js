'use strict';

const assert = require('node:assert');
const { once } = require('node:events');
const inspector = require('node:inspector');
const { Session } = require('node:inspector/promises');
const { test } = require('node:test');
const v8 = require('node:v8');
const vm = require('node:vm');
const { Worker } = require('node:worker_threads');

function connected(t, Kind = Session) {
  const session = new Kind();
  session.connect();
  t.after(() => session.disconnect());
  return session;
}

test('a command gives its result or its error', async (t) => {
  const session = connected(t);
  const { result } = await session.post('Runtime.evaluate', { expression: '"é字" + "😀"' });
  assert.strictEqual(result.value, 'é字😀');
  await assert.rejects(session.post('No.such'), { code: 'ERR_INSPECTOR_COMMAND' });
  await assert.rejects(new Session().post('Runtime.enable'), {
    code: 'ERR_INSPECTOR_NOT_CONNECTED',
  });
});

test('disconnecting fails the commands that wait', async (t) => {
  const session = connected(t);
  const params = { expression: 'new Promise(() => {})', awaitPromise: true };
  const answer = session.post('Runtime.evaluate', params);
  session.disconnect();
  await assert.rejects(answer, { code: /^ERR_INSPECTOR_(CLOSED|COMMAND)$/ });
});

test('a listener may disconnect in the middle of a pause', (t) => {
  const session = connected(t, inspector.Session);
  let pauses = 0;
  session.on('Debugger.paused', () => {
    pauses++;
    session.disconnect();
  });
  session.post('Debugger.enable');
  vm.runInThisContext('debugger; debugger');
  assert.strictEqual(pauses, 1);
});

test('console calls and new contexts are reported', (t) => {
  const session = connected(t, inspector.Session);
  session.post('Runtime.enable');
  const seen = [];
  session.on('Runtime.consoleAPICalled', ({ params }) => seen.push(params.args[0].value));
  session.on('Runtime.executionContextCreated', ({ params }) => seen.push(params.context.name));
  console.log('mirrored');
  vm.createContext({}, { name: 'sandbox' });
  assert.deepStrictEqual(seen, ['mirrored', 'sandbox']);
});

test('a session talks to a worker that waits for it', async (t) => {
  const session = connected(t);
  await session.post('NodeWorker.enable', { waitForDebuggerOnStart: true });
  const attached = once(session, 'NodeWorker.attachedToWorker');
  const worker = new Worker('process.exit(globalThis.planted)', { eval: true, name: 'held' });
  const [{ params }] = await attached;
  assert.strictEqual(params.workerInfo.title, `[worker ${worker.threadId}] held`);
  const commands = [
    { id: 1, method: 'Runtime.evaluate', params: { expression: 'globalThis.planted = 7' } },
    { id: 2, method: 'Runtime.runIfWaitingForDebugger' },
  ];
  for (const command of commands) {
    const message = JSON.stringify(command);
    session.post('NodeWorker.sendMessageToWorker', { sessionId: params.sessionId, message });
  }
  assert.deepStrictEqual(await once(worker, 'exit'), [7]);
});

test('a worker reaches a main thread that is stuck in a loop', () => {
  const code = `const session = new (require('node:inspector').Session)();
    session.connectToMainThread();
    session.post('Runtime.evaluate', { expression: 'globalThis.released[0] = 1' });`;
  globalThis.released = new Int32Array(1);
  new Worker(code, { eval: true }).unref();
  const deadline = Date.now() + 20_000;
  while (Atomics.load(globalThis.released, 0) === 0 && Date.now() < deadline);
  assert.strictEqual(globalThis.released[0], 1);
});

test('a worker that exits while it is paused stays stopped', async () => {
  const code = `const session = new (require('node:inspector').Session)();
    session.connect();
    session.on('Debugger.paused', () => process.exit(2));
    session.post('Debugger.enable');
    debugger;
    for (;;);`;
  assert.deepStrictEqual(await once(new Worker(code, { eval: true }), 'exit'), [2]);
});

test('queryObjects finds the instances that are alive', () => {
  class Kept {
    name = 'kept';
  }
  const kept = [new Kept(), new Kept()];
  assert.strictEqual(v8.queryObjects(Kept), kept.length);
  kept.pop();
  assert.deepStrictEqual(v8.queryObjects(Kept, { format: 'summary' }), ["Kept { name: 'kept' }"]);
  assert.strictEqual(kept.length, 1);
});
