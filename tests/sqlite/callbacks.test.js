'use strict';

const assert = require('node:assert');
const { once } = require('node:events');
const { Database, constants } = require('node:sqlite');
const { test } = require('node:test');
const { Worker } = require('node:worker_threads');
const { printed, project } = require('../module/project');

const open = () => new Database(':memory:', { returnArrays: true });
const TABLE = 'CREATE TABLE t(a PRIMARY KEY); INSERT INTO t VALUES (1), (2), (3)';

test('functions, aggregates and windows', () => {
  const db = open();
  db.exec(TABLE);
  db.function('twice', (a) => db.prepare('SELECT 2 * ?').get(a)[0]);
  db.aggregate('list', {
    start: () => [],
    step: (list, a) => [...list, a],
    inverse: (list, _) => list.slice(1),
    result: (list) => list.join(),
  });
  assert.deepStrictEqual(db.prepare('SELECT list(twice(a)) FROM t').get(), ['2,4,6']);
  assert.deepStrictEqual(db.prepare('SELECT list(a) FROM t WHERE 0').get(), ['']);
  const windows = db.prepare('SELECT list(a) OVER (ROWS 1 PRECEDING) FROM t').all();
  assert.deepStrictEqual(windows.flat(), ['1', '1,2', '2,3']);
});

test('a virtual table takes arguments from a join, and its iterator is closed', () => {
  const db = open();
  db.exec(TABLE);
  let unfinished = 0;
  db.createModule('upto', {
    columns: [
      { name: 'last', type: 'INTEGER', hidden: true },
      { name: 'n"', type: 'INTEGER' },
    ],
    *rows(last) {
      unfinished++;
      try {
        for (let n = 1; n <= last; n++) yield [n];
      } finally {
        unfinished--;
      }
    },
  });
  assert.deepStrictEqual(
    db.prepare('SELECT upto.* FROM t, upto(a) LIMIT 5').all().flat(),
    [1, 1, 2, 1, 2],
  );
  assert.strictEqual(unfinished, 0);
});

test('the authorizer hides and refuses', () => {
  const db = open();
  db.exec(TABLE);
  const { SQLITE_DELETE, SQLITE_DENY, SQLITE_IGNORE, SQLITE_OK, SQLITE_READ } = constants;
  db.setAuthorizer(
    (action) =>
      ({ [SQLITE_READ]: SQLITE_IGNORE, [SQLITE_DELETE]: SQLITE_DENY })[action] ?? SQLITE_OK,
  );
  assert.deepStrictEqual(db.prepare('SELECT a FROM t').get(), [null]);
  assert.throws(() => db.exec('DELETE FROM t'), /not authorized/);
});

/** Each makes SQLite call `act`, and gives it the statement that is running. */
const OCCASIONS = {
  function(db, act) {
    db.function('f', () => void act(query));
    const query = db.prepare('SELECT f() FROM t');
    query.all();
  },
  aggregate(db, act) {
    db.aggregate('f', { start: 0, step: () => void act(query), result: () => void act(query) });
    const query = db.prepare('SELECT f() FROM t');
    query.get();
  },
  table(db, act) {
    const rows = () => ({
      next: () => ({ value: [void act(query)] }),
      return: () => void act(query),
    });
    db.createModule('f', { columns: [{ name: 'a', type: 'ANY' }], rows });
    const query = db.prepare('SELECT * FROM f');
    query.get();
  },
  authorizer(db, act) {
    const query = db.prepare('SELECT * FROM t');
    db.setAuthorizer(() => (act(query), 0));
    query.all();
  },
  changeset(db, act) {
    const other = open();
    const session = other.createSession();
    other.exec(TABLE);
    const query = db.prepare('SELECT * FROM t');
    db.applyChangeset(session.changeset(), {
      filter: () => (act(query), true),
      onConflict: () => (act(query), 0),
    });
  },
};

const ACTS = [
  (db) => db.close(),
  (db) => db.deserialize(open().serialize()),
  (db) => db.exec('DROP TABLE t'),
  (db) => db.function('f', () => 1),
  (db) => db.createModule('f', { columns: [{ name: 'b', type: 'ANY' }], rows: () => [] }),
  (_, query) => query.close(),
  (_, query) => query.get(),
  (_, query) => query.iterate().next(),
  (_, query, session) => session.close(),
  (_, query, session) => session.changeset(),
];

for (const [name, occasion] of Object.entries(OCCASIONS)) {
  test(`${name}: what the callback throws is thrown`, () => {
    const db = open();
    db.exec(TABLE);
    const failure = new Error('mine');
    assert.throws(
      () => occasion(db, () => assert.fail(failure)),
      (error) => error === failure,
    );
    db.close();
  });

  test(`${name}: the callback may try anything`, () => {
    for (const act of ACTS) {
      const db = open();
      const session = db.createSession();
      db.exec(TABLE);
      try {
        occasion(db, (query) => act(db, query, session));
      } catch (error) {
        assert.match(error.code, /^ERR_(INVALID_STATE|SQLITE_ERROR)$/);
      }
      db.setAuthorizer(null);
      assert.deepStrictEqual(db.prepare('PRAGMA integrity_check').get(), ['ok']);
      db.close();
    }
  });
}

test('endless recursion through SQL is a RangeError', () => {
  const db = open();
  db.function('f', () => db.exec('SELECT f()'));
  assert.throws(() => db.exec('SELECT f()'), RangeError);
  db.close();
});

test('a worker can be terminated in a callback', async () => {
  const code = `const db = new (require('node:sqlite').Database)(':memory:');
    db.aggregate('f', { start: 0, step() { require('node:worker_threads').parentPort.postMessage(0); for (;;); } });
    db.exec('SELECT f()');`;
  const worker = new Worker(code, { eval: true });
  await once(worker, 'message');
  assert.strictEqual(await worker.terminate(), 1);
});

test('the collector may free statements during a callback', (t) => {
  const code = `const db = new (require('node:sqlite').Database)(':memory:');
    db.aggregate('g', { start: 0, step: (a) => a + 1, inverse: (a) => a - 1 });
    db.function('f', () => (gc(), 1));
    for (let i = 0; i < 9; i++) db.prepare('SELECT g() OVER (ROWS 1 PRECEDING) FROM (VALUES (1), (2))').iterate().next();
    db.prepare('SELECT f() + f() a').get().a`;
  assert.deepStrictEqual(project(t).run(['--expose-gc', '-p', code]), printed('2\n'));
});

test('a function that is defined anew replaces the one that has run', () => {
  const db = open();
  db.function('other', () => 0);
  for (const value of [1, 2]) {
    db.function('answer', () => value);
    assert.deepStrictEqual(db.prepare('SELECT answer(), other(), answer()').get(), [
      value,
      0,
      value,
    ]);
  }
});
