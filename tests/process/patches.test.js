'use strict';

// What a program patches is seen where Node sees it, and nowhere else.

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { differsFromNode } = require('../support/node');
const { runFunction } = require('./run');

/** Runs a function as a program, and returns the JSON that it prints. */
function resultOf(program) {
  const { status, stdout, stderr } = runFunction(program);
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

test('patched static functions are not called, even by modules that load later', () => {
  const called = resultOf(async () => {
    const { stringify } = JSON;
    const { apply } = Reflect;
    const names = new Set();
    const owners = { Array, ArrayBuffer, Date, JSON, Math, Number, Object, Reflect, String };
    const patches = Object.entries(owners).flatMap(([title, owner]) =>
      Object.getOwnPropertyNames(owner)
        .filter((key) => typeof owner[key] === 'function')
        .map((key) => [`${title}.${key}`, owner, key, owner[key]]),
    );
    for (const [name, owner, key, real] of patches) {
      owner[key] = (...args) => (names.add(name), apply(real, owner, args));
    }
    const http = require('node:http');
    const server = http.createServer((request, response) => response.end('x'));
    await new Promise((done) => server.listen(0, '127.0.0.1', done));
    const options = { host: '127.0.0.1', port: server.address().port, agent: false };
    await new Promise((done) => http.get(options, (reply) => reply.resume().on('end', done)));
    server.close();
    await require('node:fs/promises').stat('.');
    require('node:util').inspect({ list: [1.5, new Map()] });
    require('node:querystring').stringify({ a: 1 });
    console.log(stringify([...names]));
  });
  assert.deepEqual(called, []);
});

test('replaced constructors are not used', () => {
  const result = resultOf(async () => {
    const real = { Promise, Date, TypeError };
    for (const name in real) globalThis[name] = class extends real[name] {};
    const isOriginal = (value, name) => Object.getPrototypeOf(value) === real[name].prototype;
    const stats = require('node:fs/promises').stat('.');
    const error = await require('node:fs/promises')
      .stat()
      .catch((thrown) => thrown);
    const checks = [
      isOriginal(require('node:timers/promises').setTimeout(1), 'Promise'),
      isOriginal(require('node:events').once(process, 'never'), 'Promise'),
      isOriginal((await stats).mtime, 'Date'),
      error instanceof real.TypeError && !(error instanceof TypeError),
    ];
    console.log(JSON.stringify(checks));
  });
  assert.deepEqual(result, [true, true, true, true]);
});

test('a patched Error.captureStackTrace is not called', (t) => {
  const { mock } = t.mock.method(Error, 'captureStackTrace');
  assert.throws(
    () => new (require('node:events'))().emit('error', new Error('unheard')),
    /unheard/,
  );
  assert.throws(() => assert.ok(false), { code: 'ERR_ASSERTION' });
  assert.equal(mock.callCount(), 0);
});

test('the library still tells built-in kinds apart', () => {
  const { inspect, isDeepStrictEqual } = require('node:util');
  assert.equal(inspect([Object(1), Object('a')]), "[ [Number: 1], [String: 'a'] ]");
  assert.equal(isDeepStrictEqual({ a: [new Date(0)] }, { a: [new Date(0)] }), true);
  assert.equal(isDeepStrictEqual({}, Object.create(null)), false);
});

const atLoad = differsFromNode("Node's modules keep the timers that they find as they load");

test('fake timers do not capture those of the runtime', atLoad, () => {
  const result = resultOf(async () => {
    const { once } = require('node:events');
    const keeper = setInterval(() => {}, 1000);
    let caught = 0;
    for (const owner of [globalThis, require('node:timers')]) {
      for (const name of ['setTimeout', 'setInterval', 'setImmediate'])
        owner[name] = () => caught++;
    }
    await once(AbortSignal.timeout(1), 'abort');
    const server = require('node:http').createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    server.close();
    clearInterval(keeper);
    console.log(caught);
  });
  assert.equal(result, 0);
});

test('streams and servers schedule through a wrapped process.nextTick', (t) => {
  const stream = new (require('node:stream').PassThrough)();
  const { mock } = t.mock.method(process, 'nextTick');
  stream.destroy();
  assert.equal(mock.callCount(), 1);
  require('node:net')
    .createServer()
    .getConnections(() => {});
  assert.equal(mock.callCount(), 2);
});

test('promises of fs and dns settle while process.nextTick is faked', () => {
  const result = resultOf(async () => {
    const real = process.nextTick;
    process.nextTick = () => {};
    const { readFile, writeFile } = require('node:fs/promises');
    await writeFile(
      '/dev/null',
      (async function* () {
        yield 'text';
      })(),
    );
    const { name } = await readFile('/dev/null', { signal: AbortSignal.abort() }).catch((it) => it);
    const { family } = await require('node:dns/promises').lookup('127.0.0.1');
    process.nextTick = real;
    console.log(JSON.stringify([name, family]));
  });
  assert.deepEqual(result, ['AbortError', 4]);
});

test('lazy members are data properties before their first read', () => {
  const accessors = resultOf(() => {
    const members = [
      [globalThis, 'URL Response structuredClone atob'],
      [process, 'kill cpuUsage getuid versions title ppid debugPort'],
      [require('node:worker_threads'), 'Worker'],
    ];
    const isAccessor = (owner, name) => !('value' in Object.getOwnPropertyDescriptor(owner, name));
    const found = members.flatMap(([owner, names]) =>
      names.split(' ').filter((name) => isAccessor(owner, name)),
    );
    console.log(JSON.stringify(found));
  });
  assert.deepEqual(accessors, []);
});

test('a stub takes the place of a lazy or computed member, and can be undone', (t) => {
  const { ppid } = process;
  t.mock.method(process, 'kill', () => 'stubbed');
  t.mock.property(process, 'ppid', 7);
  assert.deepEqual([process.kill(process.pid, 0), process.ppid], ['stubbed', 7]);
  t.mock.restoreAll();
  assert.deepEqual([process.kill(process.pid, 0), process.ppid], [true, ppid]);
});

test('lazy members that are accessors in Node stay so', () => {
  const real = process.finalization;
  process.finalization = 1;
  assert.equal(process.finalization, 1);
  process.finalization = real;
  assert.equal(typeof Object.getOwnPropertyDescriptor(process, 'finalization').get, 'function');
  const { get, set } = Object.getOwnPropertyDescriptor(globalThis, 'crypto');
  assert.equal(set, undefined);
  assert.throws(() => get.call({}), { code: 'ERR_INVALID_THIS' });
});

test("a tick's stack has a frame whose receiver is process", async () => {
  const stack = await new Promise((done) => process.nextTick(() => done(new Error().stack)));
  assert.match(stack, /at process\.processTicksAndRejections /);
});

test("loading a module leaves the program's last match alone", () => {
  const kept = resultOf(() => {
    /(mine)/.test('mine');
    for (const name of ['crypto', 'dns', 'http2', 'https', 'readline', 'tls', 'zlib'])
      require(name);
    void [ReadableStream, CryptoKey, process.resourceUsage];
    console.log(JSON.stringify(RegExp.$1));
  });
  assert.equal(kept, 'mine');
});
