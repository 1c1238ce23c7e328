'use strict';

// sinon's stubs and fake clock take hold where they do on Node, and nowhere else.

const assert = require('node:assert/strict');
const childProcess = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const net = require('node:net');
const path = require('node:path');
const { text } = require('node:stream/consumers');
const { afterEach, test } = require('node:test');
const timers = require('node:timers');
const timersPromises = require('node:timers/promises');
const { promisify } = require('node:util');
const zlib = require('node:zlib');
const sinon = require('sinon');
const { listen } = require('../http/support');

afterEach(() => sinon.restore());

/** The `names` that a stub does not replace, or that are not put back. No original is called. */
function unstubbable(object, names) {
  return names.split(/\s+/).filter((name) => {
    const stub = sinon.stub(object, name);
    const isReplaced = object[name] === stub;
    stub.restore();
    return !isReplaced || object[name] === stub || typeof object[name] !== 'function';
  });
}

const STUBBED = {
  process: `abort chdir cpuUsage cwd dlopen emitWarning exit getActiveResourcesInfo getuid hrtime kill
    loadEnvFile memoryUsage nextTick resourceUsage setuid umask uptime`,
  console: 'error log table time warn',
  child_process: 'exec execFile execSync fork spawn spawnSync',
  crypto: 'createHash generateKeyPair pbkdf2 randomBytes randomUUID',
  dns: 'lookup resolve4',
  fs: 'cp createReadStream createWriteStream existsSync glob opendir readFile readFileSync rm watch',
  'fs/promises': 'cp glob open readFile rm watch',
  http: 'Agent createServer get request',
  https: 'get request',
  net: 'connect createServer Socket',
  os: 'cpus homedir hostname platform',
  readline: 'createInterface',
  stream: 'finished PassThrough pipeline Readable Transform',
  tls: 'connect createSecureContext',
  util: 'debuglog deprecate inspect isDeepStrictEqual parseArgs promisify styleText',
  worker_threads: 'Worker',
  zlib: 'createGzip gzip gunzipSync',
};

for (const [module, names] of Object.entries(STUBBED)) {
  test(`a stub replaces the functions of ${module}`, () => {
    assert.deepEqual(unstubbable(require(`node:${module}`), names), []);
  });
}

test('a stub replaces the globals', () => {
  const names = `AbortController Blob BroadcastChannel fetch FormData Headers MessageChannel
    queueMicrotask ReadableStream Request Response setTimeout structuredClone TextDecoder URL WebSocket`;
  assert.deepEqual(unstubbable(globalThis, names), []);
});

test('stubbed values steer the modules that read them', () => {
  sinon.stub(process, 'cwd').returns('/stub');
  sinon.stub(process, 'env').value({ ONLY_HERE: 'yes' });
  const seen = [path.resolve('a'), `${childProcess.execSync('echo $ONLY_HERE')}`];
  const write = sinon.stub(process.stdout, 'write');
  console.log('%d é', 1);
  sinon.restore();
  assert.deepEqual([...seen, write.args[0][0]], ['/stub/a', 'yes\n', '1 é\n']);
});

test('a stubbed fs.open fails a read stream, and a stubbed lookup steers a connection', async (t) => {
  sinon.stub(fs, 'open').yieldsAsync(new Error('staged'));
  await assert.rejects(text(fs.createReadStream(__filename)), /staged/);

  const port = await listen(
    t,
    net.createServer((socket) => socket.end('reached')),
  );
  const lookup = sinon.stub(require('node:dns'), 'lookup');
  lookup.yieldsAsync(null, [{ address: '127.0.0.1', family: 4 }]);
  assert.equal(await text(net.connect(port, 'localhost')), 'reached');
  assert.equal(lookup.callCount, 1);
});

test('a fake clock drives every kind of timer', async () => {
  const clock = sinon.useFakeTimers({ now: 0 });
  const fired = [];
  const note = (name) => () => fired.push(`${name} ${Date.now()} ${performance.now()}`);
  setTimeout(note('global'), 60_000);
  timers.setTimeout(note('module'), 120_000);
  timersPromises.setTimeout(180_000).then(note('promise'));
  promisify(setTimeout)(240_000).then(note('promisified'));
  await clock.runAllAsync();
  const [seconds] = process.hrtime();
  clock.restore();
  assert.deepEqual(fired, [
    'global 60000 60000',
    'module 120000 120000',
    'promise 180000 180000',
    'promisified 240000 240000',
  ]);
  assert.equal(seconds, 240);
});

test("a stopped clock does not hold the runtime's own timers", async (t) => {
  const port = await listen(
    t,
    http.createServer((request, response) => request.pipe(response)),
  );
  const clock = sinon.useFakeTimers({ toNotFake: ['nextTick', 'queueMicrotask'] });

  const request = http.request({ host: '127.0.0.1', port, method: 'POST' }).end('echo');
  assert.equal(await text((await once(request, 'response'))[0]), 'echo');
  assert.ok((await promisify(zlib.gzip)(await fs.promises.readFile(__filename))).length > 0);
  const command = await promisify(childProcess.exec)('echo out', { timeout: 100_000 });
  assert.equal(command.stdout, 'out\n');
  const socket = net.connect(port, '127.0.0.1').setTimeout(1);
  await once(socket, 'timeout');
  socket.destroy();

  const signal = AbortSignal.timeout(1);
  assert.equal(clock.countTimers(), 0);
  await once(signal, 'abort');
});
