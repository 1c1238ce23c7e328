'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { test } = require('node:test');
const { project } = require('../module/project');
const { differsFromNode } = require('../support/node');

const GYRE_ONLY = differsFromNode('Node carries no headers');

test('the versions and the configuration cannot be changed, and agree', () => {
  const { config, versions } = process;
  assert.throws(() => (versions.uv = '0'), TypeError);
  assert.throws(() => (config.variables = {}), TypeError);
  assert.throws(() => (config.variables.enable_lto = true), TypeError);
  assert.equal(config.variables.napi_build_version, versions.napi);
  assert.equal(`${config.variables.node_module_version}`, versions.modules);
  for (const name of ['ada', 'ares', 'llhttp', 'undici', 'uv']) assert.match(versions[name], /^\d/);
});

/** A cache and a temporary folder, and where a program that has them finds the headers. */
function places(t) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-config-'));
  t.after(() => fs.rmSync(root, { recursive: true }));
  const env = { XDG_CACHE_HOME: path.join(root, 'cache'), TMPDIR: root };
  const { run } = project(t);
  const read = (name, flags = [], changes = {}) =>
    run([...flags, '-p', `process.config.variables.${name}`], {
      env: { ...env, ...changes },
    }).stdout.trim();
  return { root, home: path.join(root, 'cache/gyre/headers'), read };
}

test('the headers are written when their place is asked for, and only then', GYRE_ONLY, (t) => {
  const { home, read } = places(t);
  assert.equal(read('use_prefix_to_find_headers'), 'true');
  assert.equal(read('node_prefix', ['--permission']), '');
  assert.equal(fs.existsSync(home), false);

  const prefix = read('node_prefix');
  assert.deepEqual(fs.readdirSync(home), [path.basename(prefix)]);
  assert.equal(read('node_prefix'), prefix);
  const header = fs.readFileSync(path.join(prefix, 'include/node/node_version.h'), 'utf8');
  assert.ok(header.includes(`"${process.version}"`));
});

test(
  'a cache that others can write to, or that make cannot name, is passed over',
  GYRE_ONLY,
  (t) => {
    const { root, home, read } = places(t);
    const fallback = path.join(root, `gyre-headers-${process.geteuid()}`);
    const spaced = { XDG_CACHE_HOME: path.join(root, 'my cache') };
    assert.equal(path.dirname(read('node_prefix', [], spaced)), fallback);
    fs.mkdirSync(home, { recursive: true });
    fs.chmodSync(home, 0o777);
    assert.equal(path.dirname(read('node_prefix')), fallback);
  },
);
