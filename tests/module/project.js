'use strict';

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { createRequire } = require('node:module');
const os = require('node:os');
const path = require('node:path');
const { pathToFileURL } = require('node:url');

/** Files in a temporary folder whose path has a space and an accent. Objects are saved as JSON. */
function project(t, files = {}) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'gyre café ')));
  t.after(() => fs.rmSync(root, { recursive: true, force: true }));
  const at = (name) => path.join(root, name);
  const url = (name) => pathToFileURL(at(name)).href;

  function write(name, content) {
    fs.mkdirSync(path.dirname(at(name)), { recursive: true });
    const isData = typeof content === 'string' || ArrayBuffer.isView(content);
    fs.writeFileSync(at(name), isData ? content : JSON.stringify(content));
  }

  function run(args, { env, input } = {}) {
    const { status, stdout, stderr } = spawnSync(process.execPath, args, {
      cwd: root,
      encoding: 'utf8',
      env: { ...process.env, XDG_CACHE_HOME: at('cache'), ...env },
      input,
    });
    return { status, stdout, stderr };
  }

  for (const [name, content] of Object.entries(files)) write(name, content);
  return {
    root,
    at,
    url,
    write,
    run,
    require: createRequire(at('main.js')),
    import: (name, options) => import(url(name), options),
  };
}

/** What `run()` gives for a program that prints `stdout` and nothing else. */
function printed(stdout) {
  return { status: 0, stdout, stderr: '' };
}

module.exports = { printed, project };
