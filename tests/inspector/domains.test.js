'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const { Session } = require('node:inspector/promises');
const { test } = require('node:test');
const vm = require('node:vm');
const { Worker } = require('node:worker_threads');
const { project } = require('../module/project');
const { differsFromNode } = require('../support/node');
const { announcedURL, attach, start } = require('./client');

const RUN = 'Runtime.runIfWaitingForDebugger';

async function debug(t, options, code) {
  const child = start(t, ['--inspect-wait=0', ...options, '-e', code]);
  return attach(await announcedURL(child));
}

function connect(t) {
  const session = new Session();
  session.connect();
  t.after(() => session.disconnect());
  return session;
}

test('a worker is a target, whose messages carry its session', async (t) => {
  const client = await debug(
    t,
    ['--experimental-worker-inspection'],
    `new worker_threads.Worker('const a = 6; debugger', { eval: true, name: 'w' })`,
  );
  await client.ask('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true });
  const { sessionId, targetInfo, waitingForDebugger } = await client.runUntil(
    'Target.attachedToTarget',
    RUN,
  );
  assert.deepEqual([targetInfo.title, waitingForDebugger], ['[worker 1] w', true]);
  assert.equal((await client.ask('Target.getTargets')).targetInfos[0].attached, true);

  await client.ask('Debugger.enable', {}, sessionId);
  const paused = client.next(`${sessionId} Debugger.paused`);
  await client.ask(RUN, {}, sessionId);
  const { callFrameId } = (await paused).callFrames[0];
  const params = { callFrameId, expression: 'a * 7' };
  assert.equal(
    (await client.ask('Debugger.evaluateOnCallFrame', params, sessionId)).result.value,
    42,
  );
});

test('a target that has ended is gone', differsFromNode('Node keeps it'), async (t) => {
  const client = await debug(
    t,
    ['--experimental-worker-inspection'],
    `new worker_threads.Worker('', { eval: true, execArgv: [] })`,
  );
  await client.ask('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: false });
  const { targetId } = await client.runUntil('Target.targetDestroyed', RUN);
  assert.deepEqual(await client.ask('Target.getTargets'), { targetInfos: [] });
  assert.equal((await client.ask('Runtime.enable', {}, targetId)).code, -32001);
});

test('a worker with its own --inspect-brk waits, and can be terminated', async (t) => {
  const session = connect(t);
  await session.post('NodeWorker.enable', { waitForDebuggerOnStart: false });
  // The news interrupts this thread, so it can come before the next statement.
  const attached = once(session, 'NodeWorker.attachedToWorker');
  const worker = new Worker('process.exit(5)', { eval: true, execArgv: ['--inspect-brk=0'] });
  const alive = setInterval(() => {}, 1000);
  await attached;
  clearInterval(alive);
  assert.notEqual(await worker.terminate(), 5);
});

test('--inspect-brk-node pauses in the runtime, and then in the program', async (t) => {
  const client = await attach(await announcedURL(start(t, ['--inspect-brk-node=0', '-e', '0'])));
  await client.ask('Debugger.enable');
  const sourceOf = async ({ callFrames: [{ location }] }) =>
    (await client.ask('Debugger.getScriptSource', { scriptId: location.scriptId })).scriptSource;
  assert.notEqual(await sourceOf(await client.runUntil('Debugger.paused', RUN)), '0');
  assert.equal(await sourceOf(await client.runUntil('Debugger.paused', 'Debugger.resume')), '0');
});

test('a resource that the program has put is read in parts', async (t) => {
  const client = await debug(
    t,
    ['--experimental-inspector-network-resource'],
    `inspector.NetworkResources.put('a:map', 'abcde'); debugger`,
  );
  await client.ask('Debugger.enable');
  await client.runUntil('Debugger.paused', RUN);
  const load = async (url) => (await client.ask('Network.loadNetworkResource', { url })).resource;
  assert.deepEqual(await load('a:other'), { success: false });
  const handle = (await load('a:map')).stream;
  assert.deepEqual(await client.ask('IO.read', { handle, size: 2 }), { data: 'ab', eof: false });
  assert.deepEqual(await client.ask('IO.read', { handle }), { data: 'cde', eof: false });
  assert.deepEqual(await client.ask('IO.read', { handle }), { data: '', eof: true });
});

test('a debugger sees Web Storage change', differsFromNode('only methods are seen'), async (t) => {
  const code = 'sessionStorage.a = 1; sessionStorage.a = 2';
  const client = await debug(t, ['--experimental-storage-inspection'], code);
  const storageId = { isLocalStorage: false };
  assert.equal((await client.ask('DOMStorage.getDOMStorageItems', { storageId })).code, -32000);
  await client.ask('DOMStorage.enable');
  const { key, oldValue, newValue } = await client.runUntil(
    'DOMStorage.domStorageItemUpdated',
    RUN,
  );
  assert.deepEqual([key, oldValue, newValue], ['a', '1', '2']);
  assert.deepEqual(await client.ask('DOMStorage.getDOMStorageItems', { storageId }), {
    entries: [['a', '2']],
  });
});

test(
  'a domain whose option is not given is not found',
  differsFromNode('it has some'),
  async (t) => {
    const session = connect(t);
    for (const method of ['DOMStorage.enable', 'IO.read', 'Target.getTargets']) {
      await assert.rejects(session.post(method), /-32601/);
    }
  },
);

test('NodeTracing gives the events of its categories, and writes no file', (t) => {
  const app = project(t, {
    'main.js': `const session = new (require('inspector').Session)();
      session.connect();
      session.on('NodeTracing.dataCollected', ({ params }) => {
        for (const it of params.value) if (it.cat !== '__metadata') console.log(it.ph, it.name);
      });
      session.post('NodeTracing.start', { traceConfig: { includedCategories: ['node.fs.sync'] } });
      require('fs').accessSync('.');
      session.post('NodeTracing.stop');
      setTimeout(() => {}, 50);`,
  });
  assert.equal(app.run(['main.js']).stdout, 'B fs.sync.access\nE fs.sync.access\n');
  assert.equal(fs.existsSync(app.at('node_trace.1.log')), false);
});

test("a debugger's console has require, and the program does not get it", async (t) => {
  const session = connect(t);
  const evaluate = async (expression, includeCommandLineAPI) =>
    (await session.post('Runtime.evaluate', { expression, includeCommandLineAPI })).result.value;
  assert.equal(await evaluate('require("node:path").sep', true), '/');
  assert.equal(await evaluate('typeof require', false), 'undefined');
});

test('a context has the origin that it was given', async (t) => {
  const session = connect(t);
  await session.post('Runtime.enable');
  const created = once(session, 'Runtime.executionContextCreated');
  vm.createContext({}, { name: 'é', origin: 'https://a.example' });
  const [{ params }] = await created;
  assert.deepEqual([params.context.name, params.context.origin], ['é', 'https://a.example']);
});
