'use strict';

const assert = require('node:assert');
const channels = require('node:diagnostics_channel');
const { Database } = require('node:sqlite');
const { test } = require('node:test');

const row = (fields) => Object.setPrototypeOf(fields, null);
const COUNT =
  'WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c LIMIT ?) SELECT n, -n m FROM c';

test('values come back as they were bound', () => {
  const echo = new Database(':memory:').prepare('SELECT ? v');
  for (const value of [
    null,
    1.5,
    -(2 ** 40),
    '',
    'a\0é😀',
    'é'.repeat(9999),
    new Uint8Array(),
    new Uint8Array([1, 2]),
  ]) {
    assert.deepStrictEqual(echo.get(value), row({ v: value }));
  }
  assert.throws(() => echo.get(2n ** 53n), { code: 'ERR_OUT_OF_RANGE' });
  echo.setReadBigInts(true);
  assert.strictEqual(echo.get(-(2n ** 63n)).v, -(2n ** 63n));
  assert.throws(() => echo.get(2n ** 63n), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.throws(() => echo.get(Symbol()), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('all() and iterate() give every row once, at any count', () => {
  const db = new Database(':memory:');
  for (const count of [0, 1, 255, 256, 257, 512, 1000]) {
    const pairs = Array.from({ length: count }, (_, i) => [i + 1, -i - 1]);
    const objects = pairs.map(([n, m]) => row({ n, m }));
    assert.deepStrictEqual(db.prepare(COUNT).all(count), objects);
    assert.deepStrictEqual([...db.prepare(COUNT).iterate(count)], objects);
    assert.deepStrictEqual(db.prepare(COUNT, { returnArrays: true }).all(count), pairs);
  }
});

test('any text can name a column', () => {
  const names = ['__proto__', '"}, process.exit(9), {"', '\\', '\u2028', '0', ''];
  const columns = names.map((name, i) => `${i} AS "${name.replaceAll('"', '""')}"`);
  const found = new Database(':memory:').prepare(`SELECT ${columns}`).get();
  assert.deepStrictEqual(found, row(Object.fromEntries(names.map((name, i) => [name, i]))));
});

test('rows follow a change of the schema', () => {
  const db = new Database(':memory:');
  db.exec('CREATE TABLE t(a); INSERT INTO t VALUES (1)');
  const query = db.prepare('SELECT * FROM t');
  query.get();
  db.exec('ALTER TABLE t ADD b DEFAULT 2');
  assert.deepStrictEqual(query.get(), row({ a: 1, b: 2 }));
  db.exec('ALTER TABLE t RENAME a TO c');
  query.resetStats();
  assert.deepStrictEqual(query.all(), [row({ c: 1, b: 2 })]);
});

test('named and positional parameters mix', () => {
  const query = new Database(':memory:').prepare('SELECT $a, ?, :b, ?', { returnArrays: true });
  assert.deepStrictEqual(query.get({ a: 1, ':b': 3 }, 2, 4), [1, 2, 3, 4]);
  assert.deepStrictEqual(query.get(2), [null, 2, null, null]);
  assert.throws(() => query.get({ c: 1 }), /Unknown named parameter 'c'/);
  assert.throws(() => query.get(1, 2, 3), { errcode: 25 });
});

test('a write that fails as it commits is reported, even by get()', () => {
  const db = new Database(':memory:');
  db.exec(
    'CREATE TABLE p(id PRIMARY KEY); CREATE TABLE c(id REFERENCES p DEFERRABLE INITIALLY DEFERRED)',
  );
  const insert = db.prepare('INSERT INTO c VALUES (1) RETURNING id');
  assert.throws(() => insert.get(), /FOREIGN KEY/);
  assert.throws(() => insert.run(), /FOREIGN KEY/);
});

test('closing ends statements, and a tag store compiles them again', () => {
  const db = new Database(':memory:');
  const [query, sql] = [db.prepare(COUNT), db.createTagStore(2)];
  const rows = query.iterate(5);
  assert.strictEqual(sql.get`SELECT ${1} a`.a, 1);
  db.close();
  db.open();
  assert.throws(() => rows.next(), /finalized/);
  assert.throws(() => query.sourceSQL, /finalized/);
  assert.deepStrictEqual(
    [sql.get`SELECT ${2} a`.a, sql.get`SELECT 3 a`.a, sql.get`SELECT 4 a`.a],
    [2, 3, 4],
  );
  assert.strictEqual(sql.size, 2);
});

test('limits, counters and compile options', () => {
  const db = new Database(':memory:', { limits: { variableNumber: 1 } });
  assert.throws(() => db.prepare('SELECT ?, ?'), /too many SQL variables/);
  db.limits.variableNumber = Infinity;
  const query = db.prepare('SELECT pow(?, ?) p, median(1) m');
  assert.deepStrictEqual(query.get(2, 3), row({ p: 8, m: 1 }));
  assert.strictEqual(query.stat('run'), 1);
  db.exec('CREATE VIRTUAL TABLE g USING geopoly(a); CREATE VIRTUAL TABLE f USING fts5(a)');
});

test('finished queries are published', (t) => {
  const db = new Database(':memory:');
  const seen = [];
  const listener = ({ sql, database }) => seen.push([sql, database === db]);
  channels.subscribe('sqlite.db.query', listener);
  t.after(() => channels.unsubscribe('sqlite.db.query', listener));
  db.prepare('SELECT ?').get('a');
  assert.deepStrictEqual(seen, [["SELECT 'a'", true]]);
});

test('the first rows of a query are like its thousandth', () => {
  const sql = `SELECT n AS "__proto__", 1 AS "0", 2 AS twice, 3 AS twice FROM (${COUNT})`;
  const rows = new Database(':memory:').prepare(sql).all(1000);
  const expected = (_, i) => Object.assign(row({ 0: 1 }), { ['__proto__']: i + 1, twice: 3 });
  assert.deepStrictEqual(rows, Array.from({ length: 1000 }, expected));
});
