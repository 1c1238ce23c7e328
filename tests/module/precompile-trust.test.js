'use strict';

// A precompiled cache is used only if whoever could change it could change the source too.
// The tests of `crates/formats/bytecode-cache` have the files of different owners.

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { test } = require('node:test');
const { CACHE, LOGGING, PADDING, needsPrecompile, precompiled, readLog } = require('./precompiled');

const FILES = { 'main.js': `${PADDING}require('./lib/a')`, 'lib/a.js': '' };
const BOTH = ['CommonJS main.js', 'CommonJS a.js'];
const LESS_PROTECTED = /because the cache can be changed by someone who cannot change the source/;

process.umask(0o022);

/** Runs a script of the shell, in which `$0` is this runtime, as root of a namespace. */
function asRoot(folder, script) {
  const words = ['--map-root-user', '--mount', 'sh', '-ec', script, process.execPath];
  const env = { PATH: process.env.PATH, HOME: folder, ...LOGGING };
  const { status, stdout, stderr } = spawnSync('unshare', words, { cwd: folder, env });
  assert.equal(status, 0, `${stderr}`);
  return { stdout: `${stdout}`, stderr: `${stderr}`, ...readLog(`${stderr}`) };
}

test('what root has built serves another user on a read-only root', needsPrecompile, (t) => {
  const { root, at, write } = precompiled(t, FILES);
  write(
    'lib/a.js',
    "require('fs').writeFile(__filename, '', (error) => console.log(process.getuid(), error.code))",
  );
  const { stdout, used } = asRoot(
    root,
    `umask 077; "$0" --precompile main.js >/dev/null
    mount --bind -o ro "$PWD" "$PWD"; cd "$PWD"
    unshare --map-user=1000 --map-group=1000 "$0" main.js`,
  );
  assert.deepEqual([stdout, used], ['1000 EROFS\n', BOTH]);
  assert.equal(fs.statSync(at(CACHE)).mode & 0o777, 0o644);
});

test('a cache that can be written does not serve a read-only mount', needsPrecompile, (t) => {
  const { root } = precompiled(t, FILES);
  const { used, stderr } = asRoot(root, 'mount --bind -o ro main.js main.js; "$0" main.js');
  assert.deepEqual(used, []);
  assert.match(stderr, LESS_PROTECTED);
});

test('others may change the cache only if they may change the source', needsPrecompile, (t) => {
  const { at, trace } = precompiled(t, FILES);
  for (const mode of [0o664, 0o646]) {
    fs.chmodSync(at(CACHE), mode);
    const { used, stderr } = trace(['main.js']);
    assert.deepEqual(used, []);
    assert.match(stderr, LESS_PROTECTED);
  }
  fs.chmodSync(at('main.js'), 0o646);
  assert.deepEqual(trace(['main.js']).used, ['CommonJS main.js']);
  fs.chmodSync(at('.'), 0o707);
  assert.deepEqual(trace(['main.js']).used, BOTH);
});

test('a link, or a cache in a folder like /tmp, is passed over', needsPrecompile, (t) => {
  const { at, run, trace } = precompiled(t, FILES);
  fs.renameSync(at(CACHE), at('real'));
  fs.symlinkSync('real', at(CACHE));
  assert.match(trace(['main.js']).stderr, /not using .* because it is a symbolic link/);
  fs.chmodSync(at('.'), 0o1777);
  const { status, stderr } = run(['--precompile', 'main.js']);
  assert.equal(status, 1);
  assert.match(stderr, /will not be used where it is, because its folder is shared/);
  assert.match(trace(['main.js']).stderr, /not using .* because its folder is shared/);
});

test("the working folder's cache does not serve a program from elsewhere", needsPrecompile, (t) => {
  const tool = precompiled(t, FILES);
  fs.rmSync(tool.at(CACHE));
  fs.chmodSync(tool.root, 0o755);
  const stranger = precompiled(t, { 'main.js': '' }, ['main.js', tool.at('main.js')]);
  assert.match(stranger.summary, /3 modules/);
  assert.deepEqual(stranger.trace([tool.at('main.js')]).used, []);
});

test('it shows no text to those who may not read it', needsPrecompile, (t) => {
  const { at, run } = precompiled(t, { ...FILES, 'lib/a.js': 'exports.key = "SECRET"' });
  const rebuild = () => {
    const { stdout } = run(['--precompile', 'main.js']);
    const isShown = fs.readFileSync(at(CACHE)).includes('SECRET');
    return [
      /Passed over \(fewer users.*a\.js/.test(stdout),
      isShown,
      fs.statSync(at(CACHE)).mode & 0o777,
    ];
  };
  assert.deepEqual(rebuild(), [false, true, 0o644]);
  fs.chmodSync(at('lib'), 0o700);
  assert.deepEqual(rebuild(), [true, false, 0o644]);
  fs.chmodSync(at('lib'), 0o755);
  fs.chmodSync(at('lib/a.js'), 0o600);
  assert.deepEqual(rebuild(), [true, false, 0o644]);
  fs.chmodSync(at('main.js'), 0o600);
  assert.deepEqual(rebuild(), [false, true, 0o600]);
});

test('the permission model must let it be read, and not written', needsPrecompile, (t) => {
  const { at, root, trace } = precompiled(t, FILES);
  const allowing = (...grants) => trace(['--permission', ...grants, 'main.js']);
  assert.deepEqual(allowing(`--allow-fs-read=${root}`).used, BOTH);
  assert.match(allowing(`--allow-fs-read=${at('lib')}`).stderr, /read permission for it is not/);
  assert.deepEqual(allowing(`--allow-fs-read=${root}`, `--allow-fs-write=${at(CACHE)}`).used, []);
});
