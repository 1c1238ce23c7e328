'use strict';

const assert = require('node:assert');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { test } = require('node:test');
const { printed } = require('../module/project');
const { differsFromNode } = require('../support/node');
const { builder, built } = require('./builder');

test('random state, the clock and the process are fresh', (t) => {
  const app = built(t, ({ main }) => {
    const crypto = require('node:crypto');
    const sample = () => [
      Math.random(),
      crypto.randomUUID(),
      crypto.randomBytes(8).toString('hex'),
      crypto.randomInt(2 ** 47),
      performance.timeOrigin,
      Date.now(),
      process.pid,
    ];
    const first = sample();
    main(() => console.log(JSON.stringify([first, sample()])));
  });
  const [[ofBuilder, one], [, other]] = [app.start(), app.start()].map((it) =>
    JSON.parse(it.stdout),
  );
  ofBuilder.forEach((it, index) =>
    assert.strictEqual(new Set([it, one[index], other[index]]).size, 3),
  );
});

test('the environment, the arguments, the folder and the time zone are fresh', (t) => {
  const app = builder(t, ({ main }) => {
    const { env } = process;
    const [date, log] = [new Date(0), require('node:util').debuglog('app')];
    const describe = () => [env.WHO, process.argv.at(-1), date.getHours(), log.enabled].join();
    describe(process.cwd());
    main(() => console.log(describe(), require('node:path').basename(process.cwd())));
  });
  assert.strictEqual(app.build([], { env: { WHO: 'builder', TZ: 'UTC' } }).status, 0);
  app.write('sub/start.sh', '');
  const env = { WHO: 'user', TZ: 'Asia/Tokyo', NODE_DEBUG: 'app' };
  const { stdout } = require('node:child_process').spawnSync(
    process.execPath,
    ['--snapshot-blob', '../snapshot.blob', 'word'],
    { cwd: app.at('sub'), env, encoding: 'utf8' },
  );
  assert.strictEqual(stdout, 'user,word,9,true sub\n');
});

test('options reach the modules that the builder loaded', differsFromNode('not all do'), (t) => {
  const app = built(t, ({ main }) => {
    const [dns, http, https, net, tls] = ['dns', 'http', 'https', 'net', 'tls'].map(require);
    const { report } = process;
    const settings = () => [
      dns.getDefaultResultOrder(),
      http.maxHeaderSize,
      net.getDefaultAutoSelectFamily(),
      tls.DEFAULT_MIN_VERSION,
      report.compact,
      https.globalAgent.options.proxyEnv?.HTTPS_PROXY,
    ];
    dns.setDefaultResultOrder('ipv6first');
    settings();
    main(() => console.log(settings().join()));
  });
  assert.deepStrictEqual(app.start(), printed('ipv6first,16384,true,TLSv1.2,false,\n'));
  const options =
    '--dns-result-order=ipv4first --max-http-header-size=99 --no-network-family-autoselection ' +
    '--tls-min-v1.3 --report-compact --use-env-proxy';
  assert.deepStrictEqual(
    app.start(options.split(' '), { env: { HTTPS_PROXY: 'http://127.0.0.1:1' } }),
    printed('ipv4first,99,false,TLSv1.3,true,http://127.0.0.1:1\n'),
  );
});

test('the file may be written over while the process runs', (t) => {
  const app = built(t, ({ main }) =>
    main(() => {
      require('node:fs').writeFileSync('snapshot.blob', 'another');
      console.log(require('node:vm').runInNewContext('6 * 7'));
    }),
  );
  assert.deepStrictEqual(app.start(), printed('42\n'));
});

test("the slabs of the builder's Buffers cannot be transferred", (t) => {
  const app = built(t, ({ main }) => {
    globalThis.old = Buffer.from('old');
    for (let i = 0; i < 9; i++) globalThis.recent = Buffer.allocUnsafe(Buffer.poolSize / 4);
    main(() => {
      for (const { buffer } of [globalThis.old, globalThis.recent, Buffer.from('new')]) {
        require('node:assert').throws(() => structuredClone(0, { transfer: [buffer] }));
      }
      console.log(`${globalThis.old}`);
    });
  });
  assert.deepStrictEqual(app.start(), printed('old\n'));
});

test('the permission model holds', (t) => {
  const app = built(t, ({ main }) => {
    const read = () => require('node:fs').readFileSync(__filename);
    read();
    main(read);
  });
  assert.match(app.start(['--permission']).stderr, /ERR_ACCESS_DENIED/);
});

test('timers, signal listeners and kept outputs go on', differsFromNode('Node drops them'), (t) => {
  const app = built(t, ({ main }) => {
    const { stdout } = process;
    const events = require('node:events');
    process.on('SIGUSR1', () => stdout.write('signal\n'));
    const timer = setTimeout(() => process.emit('due'), 500).unref();
    main(async () => {
      timer.ref();
      process.kill(process.pid, 'SIGUSR1');
      await events.once(process, 'due');
      stdout.write('timer\n');
      console.log(stdout === process.stdout);
    });
  });
  assert.deepStrictEqual(app.start(), printed('signal\ntimer\nfalse\n'));
});

test('a hash that was begun keeps its algorithm', differsFromNode('Node aborts'), (t) => {
  const app = built(t, ({ main }) => {
    const { createHash } = require('node:crypto');
    createHash('md5').digest();
    const begun = createHash('sha1').update('a');
    main(() => {
      for (const name of ['sha512', 'sha384']) createHash(name).digest();
      console.log(begun.digest('hex'));
    });
  });
  assert.deepStrictEqual(app.start(), printed('86f7e437faa5a7fce15d1ddcb9eaeaea377667b8\n'));
});

test('what the builder has used works again', differsFromNode('Node supports fewer'), (t) => {
  const app = built(t, ({ main }) => {
    const { builtinModules } = require('node:module');
    const [ah, cp, crypto, dns, events, fs, http, https, net, tls, v8, vm, zlib] =
      'async_hooks child_process crypto dns events fs http https net tls v8 vm zlib'
        .split(' ')
        .map(require);
    builtinModules.forEach(require);
    Object.getOwnPropertyNames(globalThis).forEach((name) => globalThis[name]);
    const storage = new ah.AsyncLocalStorage();
    const script = new vm.Script('6 * 7');
    let promises = 0;
    ah.createHook({ init: (_, type) => (promises += type === 'PROMISE') }).enable();
    dns.setServers(['127.0.0.1:5353']);

    async function overHttp() {
      const server = http.createServer((_, response) => response.end('page'));
      await events.once(server.listen(0, '127.0.0.1'), 'listening');
      const url = `http://127.0.0.1:${server.address().port}`;
      const [response] = await events.once(http.get(url), 'response');
      const texts = [`${await response.toArray()}`, await (await fetch(url)).text()];
      await events.once(server.close(), 'close');
      return texts;
    }

    async function work() {
      promises = 0;
      await new Promise(setImmediate);
      await crypto.subtle.digest('SHA-256', new Uint8Array(1));
      tls.createSecureContext();
      return [
        promises > 0,
        await overHttp(),
        await storage.run('stored', async () => (await null, storage.getStore())),
        `${zlib.gunzipSync(zlib.gzipSync('zipped'))}`,
        `${cp.execSync('echo child')}`.trim(),
        (await fs.promises.readFile(__filename)).length > 0,
        await new Blob(['blob']).text(),
        new TextDecoder().decode(new TextEncoder().encode('é')),
        structuredClone(new Map([[1, new DOMException('cloned')]])).get(1).message,
        v8.deserialize(v8.serialize('serialized')),
        crypto.createHmac('sha256', 'key').update('a').digest('hex').slice(0, 4),
        script.runInThisContext(),
        vm.runInNewContext('1 + 1'),
        dns.getServers(),
        net.isIP('::1'),
        https.globalAgent.protocol,
        (1234.5).toLocaleString('de'),
      ].join();
    }

    let first;
    work().then((result) => (first = result));
    main(async () => {
      const { Worker } = require('node:worker_threads');
      const code = 'require("worker_threads").parentPort.postMessage(process.argv.length)';
      await events.once(new Worker(code, { eval: true }), 'message');
      await import('node:os');
      console.log(first, first === (await work()));
    });
  });
  const { stdout, stderr } = app.start();
  assert.match(stdout, /^true,page,page,stored,zipped,child,.*1\.234,5 true\n$/, stderr);
});

test('--cluster starts each process from it', differsFromNode('no such option'), async (t) => {
  const app = built(t, ({ main }) => {
    const server = require('node:http').createServer((_, response) => response.end('served'));
    main(() => server.listen(0, '127.0.0.1', () => console.log(server.address().port)));
  });
  const words = ['--cluster=1', '--snapshot-blob', app.at('snapshot.blob')];
  const child = spawn(process.execPath, words, { stdio: ['ignore', 'pipe', 'ignore'] });
  t.after(() => child.kill());
  const [port] = await once(child.stdout, 'data');
  const response = await fetch(`http://127.0.0.1:${Number(port)}`);
  assert.strictEqual(await response.text(), 'served');
});
