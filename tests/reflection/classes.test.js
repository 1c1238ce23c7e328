// What instances show of their classes and of themselves.

const assert = require('node:assert/strict');
const domain = require('node:domain');
const fs = require('node:fs');
const http = require('node:http');
const os = require('node:os');
const readline = require('node:readline');
const repl = require('node:repl');
const sqlite = require('node:sqlite');
const { PassThrough } = require('node:stream');
const { test } = require('node:test');
const v8 = require('node:v8');
const zlib = require('node:zlib');
const { differsFromNode } = require('../support/node');

/** The names of the classes of `object`, up to `Last`. */
function classesOf(object, last) {
  const parent = Object.getPrototypeOf(object);
  const { name } = parent.constructor;
  return name === last ? [] : [name, ...classesOf(parent, last)];
}

test('compression streams inherit by family', () => {
  const chainOf = (stream) => classesOf(stream, 'Transform').join(' ');
  assert.equal(chainOf(zlib.createGzip()), 'Gzip Zlib ZlibBase');
  assert.equal(chainOf(zlib.createBrotliCompress()), 'BrotliCompress Brotli Zlib ZlibBase');
  assert.equal(chainOf(zlib.createZstdCompress()), 'ZstdCompress Zstd ZlibBase');
  assert.throws(() => zlib.ZstdCompress(), TypeError);
});

test('the Zip classes say that they are not built', differsFromNode('Zip is not built'), () => {
  assert.throws(() => new zlib.ZipBuffer(), { code: 'ERR_NOT_BUILT' });
  assert.throws(() => zlib.ZipFile.openSync('a.zip'), { code: 'ERR_NOT_BUILT' });
});

test('both readline interfaces have one parent', () => {
  const [plain, promised] = [readline, readline.promises].map((it) => it.Interface);
  assert.equal(Object.getPrototypeOf(plain), Object.getPrototypeOf(promised));
  const rl = readline.createInterface({ input: new PassThrough() });
  assert.equal(classesOf(rl, 'EventEmitter').join(' '), 'Interface Interface InterfaceConstructor');
  assert.ok(!Object.hasOwn(rl, 'cursor'));
  rl.close();
});

test("an interface's history manager shows its history", () => {
  const options = { terminal: true, historySize: 5, removeHistoryDuplicates: true };
  const rl = readline.createInterface({ input: new PassThrough(), ...options });
  rl.write('a\nb\na\n');
  const { history, index, size, isFlushing } = rl.historyManager;
  assert.deepEqual([history, index, size, isFlushing], [['a', 'b'], -1, 5, false]);
  rl.historyManager.history = ['c'];
  assert.deepEqual(rl.history, ['c']);
  rl.close();
});

test('completion in editor mode gives what the candidates share', () => {
  const server = repl.start({ input: new PassThrough(), output: new PassThrough() });
  const seen = [];
  const done = server.completeOnEditorMode((...args) => seen.push(args));
  done(null, [['a.bar', '', 'a.baz'], 'a.']);
  done(null, [[], 'x']);
  done('failure');
  assert.deepEqual(seen, [[null, [['a.ba'], 'a.']], [null, [[], 'x']], ['failure']]);
  server.close();
});

test("a call of one of Node's native classes is refused with a code", () => {
  for (const Class of [v8.Serializer, v8.Deserializer, sqlite.Database]) {
    assert.throws(() => Class(), { code: 'ERR_CONSTRUCT_CALL_REQUIRED' });
    assert.equal(Class.prototype.constructor, Class);
  }
  for (const Class of [sqlite.Session, sqlite.Statement, Storage]) {
    assert.throws(() => Class(), { code: 'ERR_ILLEGAL_CONSTRUCTOR' });
    assert.equal(Class.prototype.constructor, Class);
  }
  assert.equal(Object.getPrototypeOf(v8.DefaultSerializer), v8.Serializer);
  assert.ok(new sqlite.Database(':memory:').prepare('SELECT 1') instanceof sqlite.Statement);
});

test('the instants of stats are kept, and a copy has them too', () => {
  const stats = fs.statSync(__filename);
  const copy = Object.assign(Object.create(fs.Stats.prototype), stats);
  assert.ok(Math.abs(copy.mtimeInstant.epochMilliseconds - stats.mtimeMs) <= 1);
  const instant = stats.mtimeInstant;
  assert.equal(Object.getOwnPropertyDescriptor(stats, 'mtimeInstant').value, instant);
});

test('a write stream shows whether it flushes', () => {
  const stream = fs.createWriteStream(os.devNull);
  assert.equal({ ...stream }.flush, false);
  stream.destroy();
});

test('the active domain is a data property', () => {
  const entered = domain.create();
  entered.run(() => assert.equal(Object.getOwnPropertyDescriptor(domain, 'active').value, entered));
  assert.notEqual(domain.active, entered);
  assert.ok(Object.getOwnPropertyDescriptor(process, 'domain').set);
});

test('wrappers have their bare functions', () => {
  assert.equal(os.hostname.withoutStackTrace(), os.hostname());
  const { withoutStackTrace } = http.validateHeaderName;
  assert.throws(() => withoutStackTrace('a b'), { code: 'ERR_INVALID_HTTP_TOKEN' });
});
