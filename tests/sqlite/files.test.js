'use strict';

const assert = require('node:assert');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { Database, backup, constants } = require('node:sqlite');
const { test } = require('node:test');
const { printed, project } = require('../module/project');
const { differsFromNode } = require('../support/node');

const count = (db) => db.prepare('SELECT count(*) n FROM t').get().n;

function filled(rows) {
  const db = new Database(':memory:');
  db.exec('CREATE TABLE t(id INTEGER PRIMARY KEY, b)');
  for (let i = 0; i < rows; i++) db.exec('INSERT INTO t(b) VALUES (zeroblob(3000))');
  return db;
}

test('a backup includes what is written while it runs', async (t) => {
  const [db, path] = [filled(50), project(t).at('copy.db')];
  let writes = 0;
  const progress = () => writes < 5 && db.prepare('INSERT INTO t(b) VALUES (?)').run(++writes);
  assert.ok((await backup(db, path, { rate: 2, progress })) > 50);
  using copy = new Database(path);
  assert.strictEqual(count(copy), 55);
});

test('a backup starts when it is asked for', (t) => {
  const { run, at } = project(t);
  const code = `const db = new (require('node:sqlite').Database)(':memory:');
    db.exec('CREATE TABLE t(b); INSERT INTO t VALUES (1)');
    require('node:sqlite').backup(db, 'copy.db');
    process.exit();`;
  assert.strictEqual(run(['-e', code]).status, 0);
  using copy = new Database(at('copy.db'));
  assert.strictEqual(count(copy), 1);
});

test(
  'an exit from inside a query does not wait for a backup of its database',
  differsFromNode('it waits for ever'),
  (t) => {
    const code = `const db = new (require('node:sqlite').Database)(':memory:');
    db.exec('CREATE TABLE t(b); INSERT INTO t VALUES (zeroblob(1e6))');
    db.function('leave', () => process.exit(5));
    require('node:sqlite').backup(db, 'copy.db', { rate: 1 });
    db.exec('SELECT leave()');`;
    assert.strictEqual(project(t).run(['-e', code]).status, 5);
  },
);

test('closing the source fails its backup', async (t) => {
  const db = filled(50);
  await assert.rejects(
    backup(db, project(t).at('copy.db'), { rate: 1, progress: () => db.close() }),
    /not open/,
  );
});

test("a changeset carries changes, and a conflict is the handler's to settle", () => {
  const [source, target] = [filled(0), filled(1)];
  using session = source.createSession();
  source.exec("INSERT INTO t VALUES (1, 'new'), (2, 'new')");
  assert.strictEqual(target.applyChangeset(session.changeset()), false);
  assert.strictEqual(count(target), 1);
  assert.ok(
    target.applyChangeset(session.patchset(), {
      onConflict: () => constants.SQLITE_CHANGESET_REPLACE,
    }),
  );
  assert.deepStrictEqual(
    target
      .prepare('SELECT b FROM t')
      .all()
      .map(({ b }) => b),
    ['new', 'new'],
  );
  assert.throws(() => target.applyChangeset(new Uint8Array([84, 255, 255])), {
    code: 'ERR_SQLITE_ERROR',
  });
});

test('an image opens in another database', () => {
  const db = filled(0);
  db.deserialize(filled(3).serialize());
  db.exec('INSERT INTO t(b) VALUES (zeroblob(99999))');
  assert.strictEqual(count(db), 4);
});

test('a database that is left open is whole in its file after the exit', (t) => {
  const app = project(t);
  const code = `globalThis.db = new (require('node:sqlite').Database)('a.db');
    db.exec('PRAGMA journal_mode = WAL; CREATE TABLE t(a); INSERT INTO t VALUES (1)')`;
  assert.deepStrictEqual(app.run(['-e', code]), printed(''));
  assert.ok(!fs.existsSync(app.at('a.db-wal')));
  using db = new Database(new URL(`${app.url('a.db')}?mode=ro`));
  assert.strictEqual(count(db), 1);
});

test('an extension loads only if it was allowed', (t) => {
  const path = project(t).at('plain.so');
  const input = 'int begin(void *db, char **message, void *api) { return db && api ? 0 : 1; }';
  execFileSync('cc', ['-shared', '-xc', '-', '-o', path], { input });
  assert.throws(() => filled(0).loadExtension(path, 'begin'), { code: 'ERR_INVALID_STATE' });
  const db = new Database(':memory:', { allowExtension: true });
  db.loadExtension(path, 'begin');
  assert.throws(() => db.loadExtension(path, 'other'), { code: 'ERR_LOAD_SQLITE_EXTENSION' });
});

test(
  '--permission covers every file that SQLite opens',
  differsFromNode('Node has other rules for SQLite under --permission'),
  (t) => {
    const app = project(t, { 'open/keep': '' });
    const code = `const { Database, backup } = require('node:sqlite');
    const db = new Database('open/a.db');
    db.exec("VACUUM; ATTACH ':memory:' AS m; ATTACH 'file:open/b.db' AS b");
    for (const act of [
      () => new Database('c.db'),
      () => new Database('file:open/%2e%2e/c.db'),
      () => db.exec("ATTACH 'c.db' AS c"),
      () => db.exec("ATTACH 'c' || '.db' AS c"),
      () => (db.setAuthorizer(null), db.exec("VACUUM INTO 'c.db'")),
    ]) assert.throws(act, /restricted|authoriz/);
    backup(db, 'c.db').catch((error) => console.log(error.code));`;
    const grants = ['read', 'write'].map((access) => `--allow-fs-${access}=${app.at('open')}`);
    assert.deepStrictEqual(
      app.run(['--permission', ...grants, '-e', code]),
      printed('ERR_ACCESS_DENIED\n'),
    );
    assert.ok(!fs.existsSync(app.at('c.db')));
  },
);
