'use strict';

const assert = require('node:assert');
const fs = require('node:fs');
const { test } = require('node:test');
const { startupSnapshot } = require('node:v8');
const { printed, project } = require('../module/project');
const { differsFromNode } = require('../support/node');
const { builder, built } = require('./builder');

test('the callbacks run in order, each in its own process', (t) => {
  const app = builder(
    t,
    ({ addDeserializeCallback, addSerializeCallback, isBuildingSnapshot, main }) => {
      const say = (word) => console.log(word, Boolean(isBuildingSnapshot()));
      setTimeout(say, 1, 'timer');
      process.on('exit', () => say('exit'));
      addSerializeCallback(() => addSerializeCallback(say, 'second'));
      addSerializeCallback(say, 'first');
      addDeserializeCallback(say, 'restored');
      main(say, 'main');
    },
  );
  assert.deepStrictEqual(app.build(), printed('timer true\nfirst true\nsecond true\n'));
  assert.deepStrictEqual(app.start(), printed('restored false\nmain false\nexit false\n'));
});

test('without a main function, the command line says what runs', (t) => {
  const files = { 'app.mjs': 'console.log(answer, process.argv[2])' };
  const app = built(t, () => (globalThis.answer = 42), files);
  assert.deepStrictEqual(app.start(['app.mjs', 'a']), printed('42 a\n'));
  assert.deepStrictEqual(app.start(['-p', 'answer']), printed('42\n'));
});

test('the API is for builders, which have one main function', (t) => {
  assert.ok(!startupSnapshot.isBuildingSnapshot());
  assert.throws(() => startupSnapshot.addSerializeCallback(() => {}), {
    code: 'ERR_NOT_BUILDING_SNAPSHOT',
  });
  built(t, ({ addDeserializeCallback, main }) => {
    const { throws } = require('node:assert');
    throws(() => addDeserializeCallback(1), { code: 'ERR_INVALID_ARG_TYPE' });
    throws(() => require('./builder.js'), { code: 'MODULE_NOT_FOUND' });
    main(() => {});
    throws(() => main(() => {}), { code: 'ERR_DUPLICATE_STARTUP_SNAPSHOT_MAIN_FUNCTION' });
  });
});

test('a configuration names the builder, and may leave the bytecode out', (t) => {
  const app = project(t, { 'b.js': '\ufeffglobalThis.f = () => 7;\r\nf();\r\n' });
  const sizeWith = (config) => {
    app.write('c.json', config);
    assert.deepStrictEqual(app.run(['--build-snapshot-config', 'c.json']), printed(''));
    assert.deepStrictEqual(app.run(['--snapshot-blob=snapshot.blob', '-p', 'f()']), printed('7\n'));
    return fs.statSync(app.at('snapshot.blob')).size;
  };
  assert.ok(sizeWith({ builder: 'b.js', withoutCodeCache: true }) < sizeWith({ builder: 'b.js' }));
  for (const config of ['{', '[]', { builder: '' }, { builder: 'b.js', withoutCodeCache: 1 }]) {
    app.write('c.json', config);
    const { status, stderr } = app.run(['--build-snapshot-config', 'c.json']);
    assert.strictEqual(status, 1);
    assert.match(stderr, /c\.json/);
  }
});

test('a builder that fails leaves the old snapshot', (t) => {
  const app = built(t, ({ main }) => main(() => console.log('old')));
  const failures = { 'throw 1': 1, 'process.exitCode = 3': 3, 'Promise.reject(1)': 1, '(': 1 };
  for (const [text, status] of Object.entries(failures)) {
    app.write('builder.js', text);
    assert.strictEqual(app.build().status, status);
  }
  assert.deepStrictEqual(app.start(), printed('old\n'));
});

test('a blob that is not of this build is refused', differsFromNode('Node trusts it'), (t) => {
  const app = built(t, ({ main }) => main(() => {}));
  const blob = fs.readFileSync(app.at('snapshot.blob'));
  const changedAt = (index) => blob.with(index, blob.at(index) ^ 1);
  const refused = (words, cause) => {
    const { status, stderr } = app.start(words);
    assert.strictEqual(status, 14);
    assert.match(stderr, cause);
  };
  refused(['--no-lazy'], /snapshot\.blob was made with other V8 flags/);
  assert.deepStrictEqual(app.start(['--max-old-space-size=200', '--expose-gc']), printed(''));
  for (const [bytes, cause] of [
    [changedAt(8), /was made by another build/],
    [changedAt(blob.length >> 1), /is damaged/],
    [blob.subarray(0, -1), /is damaged/],
    ['', /was not made by gyre/],
  ]) {
    app.write('snapshot.blob', bytes);
    refused([], cause);
  }
  fs.rmSync(app.at('snapshot.blob'));
  refused([], /Cannot open snapshot\.blob/);
});

const OBSTACLES = {
  "globalThis.it = require('crypto').createHmac('md5', 'key')": /native object of crypto/,
  "globalThis.it = require('zlib').createGzip(); it.write('a')": /native object of zlib/,
  "globalThis.it = new (require('node:sqlite').DatabaseSync)(':memory:')": /object of sqlite/,
  "globalThis.it = require('vm').createContext()": /a vm context/,
  'globalThis.it = new Intl.Collator()': /an Intl object/,
  'globalThis.it = new MessageChannel()': /port that is open/,
  "require('net').createServer().listen(0, '127.0.0.1').unref()": /a server/,
  "require('dgram').createSocket('udp4').bind(0, '127.0.0.1').unref()": /socket/,
  "require('fs').watch('.').unref()": /watcher/,
  "require('fs').promises.open(__filename).then((it) => (globalThis.it = it))": /open FileHandle/,
  "require('module').createRequire(__filename)('./es.mjs')": /an ES module/,
  "import('node:os')": /import\(\) is not supported/,
  "new (require('worker_threads').Worker)('', { eval: true })": /workers is not supported/,
  "process.dlopen({ exports: {} }, 'a.node')": /addons is not supported/,
  'Object.freeze(Error)': /Error\.stackTraceLimit has to stay configurable/,
};

test('what a snapshot cannot hold is named', differsFromNode('Node aborts'), (t) => {
  const app = builder(t, '', { 'es.mjs': 'export default 1' });
  for (const [text, cause] of Object.entries(OBSTACLES)) {
    app.write('builder.js', text);
    const { status, stderr } = app.build();
    assert.match(stderr, cause, `${text}: ${stderr}`);
    assert.ok(status === 1 || status === 14, text);
    assert.ok(!fs.existsSync(app.at('snapshot.blob')), text);
  }
});

test('a builder may be profiled and debugged', (t) => {
  const app = builder(t, ({ main }) => main(() => console.log('main')));
  const env = { NODE_V8_COVERAGE: 'coverage' };
  assert.strictEqual(app.build(['--cpu-prof', '--inspect=127.0.0.1:0'], { env }).status, 0);
  assert.deepStrictEqual(app.start([], { env }), printed('main\n'));
  assert.strictEqual(fs.readdirSync(app.at('coverage')).length, 2);
});

test('polyfills of what V8 adds late are kept', differsFromNode('Node aborts'), (t) => {
  const app = built(t, ({ main }) => {
    const members = (holder, path, depth) =>
      Object.entries(Object.getOwnPropertyDescriptors(holder)).flatMap(([key, { value }]) => [
        [holder, key, `${path}.${key}`],
        ...(depth > 0 && Object(value) === value
          ? members(value, `${path}.${key}`, depth - 1)
          : []),
      ]);
    const list = () =>
      members(globalThis, '', 2).filter(([, , path]) => !/process|lobal/.test(path));
    const before = list();
    const [holders, paths] = [0, 2].map((index) => new Set(before.map((it) => it[index])));
    main(() => {
      const late = list().filter(([holder, , path]) => holders.has(holder) && !paths.has(path));
      console.log(JSON.stringify(late.map(([, , path]) => `globalThis${path}`)));
    });
  });
  const late = JSON.parse(app.start().stdout);
  assert.ok(late.includes('globalThis.WebAssembly'));
  app.write('builder.js', late.map((path) => `${path} = 'ours';`).join(''));
  assert.deepStrictEqual(app.build(), printed(''));
  const values = app.start(['-p', `[${late}].join()`]);
  assert.deepStrictEqual(values, printed(`${late.map(() => 'ours')}\n`));
});

test('the stack trace limit is that of each process, unless the builder sets it', (t) => {
  const app = built(t, ({ main }) => main(() => console.log(Error.stackTraceLimit)));
  assert.deepStrictEqual(app.start(['--stack-trace-limit=20']), printed('20\n'));
  app.write('builder.js', 'console.log(Error.stackTraceLimit); Error.stackTraceLimit = 3');
  assert.strictEqual(app.build(['--stack-trace-limit=30']).stdout, '30\n');
  assert.deepStrictEqual(app.start(['-p', 'Error.stackTraceLimit']), printed('3\n'));
});
