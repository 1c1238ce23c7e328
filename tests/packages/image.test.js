'use strict';

// Runs the image that `cargo xtask dist` makes. umoci, the OCI's own tool, unpacks it and checks its
// digests. Each container has namespaces of its own, so no privilege is needed.

const assert = require('node:assert/strict');
const { execFileSync, spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { createInterface } = require('node:readline');
const { after, before, test } = require('node:test');
const { NODE_HEADERS } = require('./addon/compile');
const { ARCHIVE, DIST, VERSION, installExpressExample } = require('./dist');

const NAME = `gyre:${VERSION}`;
const NAMESPACES = '--map-root-user --net --pid --ipc --uts --mount-proc --kill-child'.split(' ');

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-image-'));
const root = path.join(folder, 'root');
const read = (...names) => fs.readFileSync(path.join(...names), 'utf8');
const output = (program, words, options) => `${execFileSync(program, words, options)}`;
const blob = ({ digest }) => `blobs/${digest.replace(':', '/')}`;
let manifest;
let config;

before(() => {
  execFileSync('tar', ['-xf', path.join(DIST, `${ARCHIVE}.oci.tar`)], { cwd: folder });
  const unpack = ['raw', 'unpack', '--rootless', '--image', `.:${NAME}`, root];
  execFileSync('umoci', unpack, { cwd: folder, stdio: 'pipe' });
  const { manifests } = JSON.parse(read(folder, 'index.json'));
  manifest = JSON.parse(read(folder, blob(manifests[0])));
  ({ config } = JSON.parse(read(folder, blob(manifest.config))));
});
after(() => fs.rmSync(folder, { recursive: true }));

/** The arguments of `setpriv` that run `command` as the image's configuration says. */
function container(command) {
  const enter = ['bash', path.join(__dirname, 'image/enter.sh'), root];
  const settings = [config.User, config.WorkingDir, ...config.Env];
  return ['--pdeathsig=KILL', 'unshare', ...NAMESPACES, ...enter, ...settings, '--', ...command];
}

const run = (command, input) => output('setpriv', container(command), { input });

test('serves the Express example as process 1, unprivileged and read-only', async (t) => {
  installExpressExample(path.join(root, 'app'));
  const engine = spawn('setpriv', container(['gyre', 'app.js']), {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  t.after(() => engine.kill('SIGKILL'));
  const ended = once(engine, 'exit');
  const { value: line } = await createInterface(engine.stdout)[Symbol.asyncIterator]().next();
  assert.equal(line, 'Listening on http://127.0.0.1:3000');

  const network = [`--target=${engine.pid}`, '--user', '--net', '--preserve-credentials'];
  const curl = ['curl', '--silent', '--show-error', '--fail', '--noproxy', '*'];
  const request = (route, ...words) =>
    output('nsenter', [...network, ...curl, ...words, `http://127.0.0.1:3000${route}`]);
  request('/notes', '--header', 'content-type: application/json', '--data', '{"text":"é"}');
  assert.deepEqual(JSON.parse(request('/notes')), [{ id: 1, text: 'é' }]);
  assert.match(request('/'), /<form/);

  const first = Number(output('pgrep', ['--parent', `${engine.pid}`]));
  const status = read(`/proc/${first}/status`);
  assert.match(status, /^NSpid:.*\t1$/m);
  assert.match(status, /^CapPrm:\s0+$/m);
  assert.match(read(`/proc/${first}/cmdline`), /^gyre\0app\.js\0/);
  assert.match(read(`/proc/${first}/mountinfo`), /^\S+ \S+ \S+ \S+ \/ ro\b/m);
  process.kill(first, 'SIGTERM');
  assert.deepEqual(await ended, [143, null]);
});

test('its own command runs gyre as user 1000, and `node` is gyre too', () => {
  const program = `
    console.log(process.getuid(), process.getgid(), process.cwd());
    const words = ['-p', 'process.versions.gyre'];
    require('child_process').execFileSync('node', words, { stdio: 'inherit' });
    require('fs').writeFile('file', '', (error) => console.log(error.code));`;
  assert.equal(run(config.Cmd, program), `1000 1000 /app\n${VERSION}\nEROFS\n`);
});

test('finds its user, and hosts by file and by DNS', () => {
  const program = read(__dirname, 'image/lookups.mjs');
  const found = run(['gyre', '--input-type=module'], program);
  assert.equal(found, 'gyre /home/gyre\n127.0.0.1\n127.0.0.9\n');
});

test("loads an addon that needs the system's C++ library", () => {
  const input = `
    #include <node_api.h>
    #include <stdexcept>
    NAPI_MODULE_INIT() {
      try {
        throw std::runtime_error("caught");
      } catch (const std::exception& error) {
        napi_create_string_utf8(env, error.what(), NAPI_AUTO_LENGTH, &exports);
      }
      return exports;
    }`;
  const addon = path.join(root, 'app/addon.node');
  const words = ['-shared', '-fPIC', '-I', NODE_HEADERS, '-o', addon, '-xc++', '-'];
  execFileSync('g++', words, { input });
  assert.equal(run(['gyre', '-p', 'require("./addon.node")']), 'caught\n');
});

// In the containers above, one user stands for all the owners.
test('the user can read every file, and write only to its own folders and /tmp', () => {
  const list = ['--list', '--verbose', '--numeric-owner', '--utc', '--file'];
  const lines = manifest.layers.flatMap((layer) =>
    output('tar', [...list, blob(layer)], { cwd: folder })
      .trim()
      .split('\n'),
  );
  const usual = /^(-rw-r--r--|[-d]rwxr-xr-x|lrwxrwxrwx) 0\/0 +\d+ 2000-01-01 00:00 /;
  const others = lines.filter((line) => !usual.test(line)).map((line) => line.split(/ +/));
  assert.deepEqual(
    others.map(([mode, owner, , , , name]) => `${mode} ${owner} ${name}`),
    [
      'drwxr-xr-x 1000/1000 app',
      'drwxr-xr-x 1000/1000 home/gyre',
      'drwx------ 0/0 root',
      'drwxrwxrwt 0/0 tmp',
    ],
  );
});

test('has the licences of all that is in it', () => {
  const licence = (name) => read(root, 'usr/share/licenses', name);
  assert.match(licence('gyre/LICENSE'), /MIT/);
  assert.match(licence('gyre/THIRD-PARTY-NOTICES.txt'), /^V8$/m);
  assert.match(licence('glibc/COPYING.LIB'), /LESSER GENERAL PUBLIC LICENSE/);
  assert.match(licence('gcc/COPYING'), /GENERAL PUBLIC LICENSE[^]+RUNTIME LIBRARY EXCEPTION/);
  const version = run(['gyre', '-p', 'process.report.getReport().header.glibcVersionRuntime']);
  assert.ok(licence('glibc/SOURCE').includes(`glibc-${version.trim()}-`));
});

test("Docker's list names the same blobs", () => {
  assert.deepEqual(JSON.parse(read(folder, 'manifest.json')), [
    { Config: blob(manifest.config), RepoTags: [NAME], Layers: manifest.layers.map(blob) },
  ]);
});
