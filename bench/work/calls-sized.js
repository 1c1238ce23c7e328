// SIZE: mime-type url-pattern abort-any call-sites heap-statistics homedir parallelism builtin-module stat-missing brotli key-import pbkdf2 sql-function sql-open sql-first-rows wasi
// Which call is repeated. Each gives its count, and a function that is true if the call went well.
const crypto = require('node:crypto');
const fs = require('node:fs');
const os = require('node:os');
const util = require('node:util');

const openDatabase = () => new (require('node:sqlite').DatabaseSync)(':memory:');

const calls = {
  'mime-type': () => [
    2e5,
    () => new util.MIMEType('text/html; charset=utf-8').params.get('charset') === 'utf-8',
  ],
  'url-pattern': () => [
    5e3,
    (i) => new URLPattern(`https://example.com/v${i}/users/:id`).protocol === 'https',
  ],
  'abort-any': () => [
    3e4,
    () => !AbortSignal.any([new AbortController().signal, new AbortController().signal]).aborted,
  ],
  'call-sites': () => [2e4, () => util.getCallSites(3).length === 3],
  'heap-statistics'() {
    const v8 = require('node:v8');
    return [2e5, () => v8.getHeapStatistics().used_heap_size > 0];
  },
  homedir: () => [5e5, () => os.homedir() !== ''],
  parallelism: () => [5e3, () => os.availableParallelism() > 0],
  'builtin-module': () => [1e6, () => process.getBuiltinModule('node:fs') === fs],
  'stat-missing': () => [
    2e4,
    () => {
      try {
        return !fs.statSync(`${__dirname}/missing`);
      } catch (error) {
        return error.code === 'ENOENT';
      }
    },
  ],
  brotli() {
    const { brotliCompressSync } = require('node:zlib');
    const users = Array.from({ length: 400 }, (_, id) => ({ id, name: `User ${id * 7919}` }));
    const text = JSON.stringify(users);
    return [10, () => brotliCompressSync(text).length < text.length];
  },
  'key-import'() {
    const { privateKey, publicKey } = crypto.generateKeyPairSync('ec', {
      namedCurve: 'P-256',
      privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
      publicKeyEncoding: { type: 'spki', format: 'pem' },
    });
    return [
      1e3,
      () => crypto.createPrivateKey(privateKey).type !== crypto.createPublicKey(publicKey).type,
    ];
  },
  pbkdf2: () => [5, () => crypto.pbkdf2Sync('password', 'salt', 1e5, 32, 'sha256').length === 32],
  'sql-function'() {
    const db = openDatabase();
    db.function('twice', (value) => 2 * value);
    const sum = db.prepare(`
      WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000)
      SELECT sum(twice(i)) AS total FROM n`);
    return [400, () => sum.get().total === 1001000];
  },
  'sql-open'() {
    const heap = Array.from({ length: 1e6 }, (_, id) => ({ id }));
    return [4e3, () => openDatabase().close() !== heap];
  },
  'sql-first-rows'() {
    const db = openDatabase();
    return [1e4, (i) => db.prepare(`SELECT 1 AS id, 'text' AS name${i}`).get().id === 1];
  },
  wasi() {
    const wasi = new (require('node:wasi').WASI)({ version: 'preview1' });
    // A module with a memory, whose export `now` calls `clock_time_get(1, 1, 0)`.
    const name = (text) => [text.length, ...Buffer.from(text)];
    const section = (id, ...bytes) => [id, bytes.length, ...bytes];
    const bytes = Uint8Array.of(
      ...[0, ...Buffer.from('asm'), 1, 0, 0, 0],
      ...section(1, 2, 0x60, 3, 0x7f, 0x7e, 0x7f, 1, 0x7f, 0x60, 0, 1, 0x7f),
      ...section(2, 1, ...name('wasi_snapshot_preview1'), ...name('clock_time_get'), 0, 0),
      ...section(3, 1, 1),
      ...section(5, 1, 0, 1),
      ...section(7, 2, ...name('memory'), 2, 0, ...name('now'), 0, 1),
      ...section(10, 1, 10, 0, 0x41, 1, 0x42, 1, 0x41, 0, 0x10, 0, 0x0b),
    );
    const instance = new WebAssembly.Instance(
      new WebAssembly.Module(bytes),
      wasi.getImportObject(),
    );
    wasi.initialize(instance);
    const { now } = instance.exports;
    return [1e6, () => now() === 0];
  },
};

const [count, call] = calls[process.env.SIZE]();
require('./_time')(count, () => {
  let good = 0;
  for (let i = 0; i < count; i++) good += call(i);
  return good;
});
