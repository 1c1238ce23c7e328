'use strict';

// Installs what `cargo xtask dist` makes, outside the checkout. `cargo xtask test` makes it first.

const assert = require('node:assert/strict');
const { execFileSync, spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { createInterface } = require('node:readline');
const { test } = require('node:test');
const { compileAddon } = require('./addon/compile');
const { ARCHIVE, DIST, PLATFORM, VERSION, installExpressExample } = require('./dist');
const { workbench } = require('./workbench');

const [MAIN, CARRIER] = ['gyre', `gyre-${PLATFORM}`].map((name) =>
  path.join(DIST, `${name}-${VERSION}.tgz`),
);

/** Has `gyre`, with no Node on its PATH, serve the Express example and load an addon. */
async function assertWorks(gyre, { at, env }) {
  const cwd = at('notes');
  installExpressExample(cwd);
  const server = spawn(gyre, ['app.js'], {
    cwd,
    env: { ...env, PORT: '0' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const ended = once(server, 'exit');
  try {
    const { value: line } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
    const [origin] = /http:\S+/.exec(line);
    const headers = { 'content-type': 'application/json' };
    await fetch(`${origin}/notes`, { method: 'POST', headers, body: '{"text":"é"}' });
    assert.deepEqual(await (await fetch(`${origin}/notes`)).json(), [{ id: 1, text: 'é' }]);
    assert.match(await (await fetch(origin)).text(), /<form/);
  } finally {
    server.kill();
  }
  assert.deepEqual(await ended, [null, 'SIGTERM']);

  const args = ['-p', 'require(process.argv[1]).clip("a b c", 4)', compileAddon(at('addon.node'))];
  assert.equal(execFileSync(gyre, args, { env, encoding: 'utf8' }), 'a b\n');
}

test('the checksums are those of the archive, the packages and the image', () => {
  const report = execFileSync('sha256sum', ['--check', 'SHA256SUMS'], { cwd: DIST });
  assert.equal(`${report}`.match(/^gyre-.*: OK$/gm).length, 4);
});

test('the archive has a working executable, and the licences', async (t) => {
  const bench = workbench(t);
  execFileSync('tar', ['-xzf', path.join(DIST, `${ARCHIVE}.tar.gz`)], { cwd: bench.root });
  await assertWorks(bench.at(`${ARCHIVE}/bin/gyre`), bench);
  assert.match(bench.read(`${ARCHIVE}/LICENSE`), /MIT/);
  const notices = bench.read(`${ARCHIVE}/THIRD-PARTY-NOTICES.txt`);
  for (const work of [/^V8$/m, /^ICU$/m, /^openssl-src /m, /nghttp2 contributors/, /SunSoft/]) {
    assert.match(notices, work);
  }
});

test("the archive's executable needs no more than glibc 2.28", (t) => {
  const bench = workbench(t);
  execFileSync('tar', ['-xzf', path.join(DIST, `${ARCHIVE}.tar.gz`)], { cwd: bench.root });
  const gyre = bench.at(`${ARCHIVE}/bin/gyre`);
  const needs = execFileSync('readelf', ['--version-info', gyre], { encoding: 'utf8' });
  const versions = Array.from(needs.matchAll(/Name: (\S+)/g), ([, version]) => version);
  assert.ok(versions.includes('GLIBC_2.2.5'));
  const tooNew = versions.filter((version) => !(/^GLIBC_2\.(\d+)/.exec(version)?.[1] <= 28));
  assert.deepEqual(tooNew, []);

  const libraries = path.join(process.env.GYRE_OLDEST_GLIBC, 'lib64');
  const program = path.join(__dirname, 'apps/each-library.mjs');
  const args = ['--inhibit-cache', '--library-path', libraries, gyre, program];
  const output = execFileSync(path.join(libraries, 'ld-linux-x86-64.so.2'), args);
  assert.equal(`${output}`, 'glibc 2.28\n');
});

test('npm installs the executable itself as the command', async (t) => {
  const bench = workbench(t);
  bench.tool('npm', ['install', '--global', '--prefix', bench.at('prefix'), MAIN, CARRIER]);
  const gyre = bench.at('prefix/bin/gyre');
  assert.equal(fs.statSync(gyre).size, fs.statSync(process.execPath).size);
  await assertWorks(gyre, bench);
});

test('without install scripts, the launcher finds the executable or names its package', async (t) => {
  const bench = workbench(t, { 'package.json': { name: 'app' } });
  bench.tool('npm', ['install', '--ignore-scripts', MAIN, CARRIER]);
  const gyre = bench.at('node_modules/.bin/gyre');
  await assertWorks(gyre, bench);

  fs.rmSync(bench.at(`node_modules/gyre-${PLATFORM}`), { recursive: true });
  const { status, stderr } = spawnSync(gyre, { encoding: 'utf8' });
  assert.equal(status, 1);
  assert.match(stderr, new RegExp(`gyre-${PLATFORM} is not installed`));
});

// `cargo xtask dist --check-cargo-install` sets it, after a build from nothing.
const { GYRE_CARGO_PREFIX: prefix } = process.env;
if (prefix) {
  test('cargo installs a working executable', (t) =>
    assertWorks(path.join(prefix, 'bin/gyre'), workbench(t)));
}
