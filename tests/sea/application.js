'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { project } = require('../module/project');

/** A project whose `sea.json` makes `main.js` into `app`. A function is called as the script. */
function recipe(t, script, fields = {}, files = {}) {
  const folder = project(t, {
    'main.js': typeof script === 'function' ? `(${script})();` : script,
    'sea.json': { main: 'main.js', output: 'app', disableExperimentalSEAWarning: true, ...fields },
    ...files,
  });
  function start(words = [], env = {}) {
    const { status, stdout, stderr } = spawnSync(folder.at('app'), words, {
      cwd: folder.root,
      encoding: 'utf8',
      env: { ...process.env, ...env },
    });
    return { status, stdout, stderr };
  }
  return { ...folder, start, build: () => folder.run(['--build-sea', 'sea.json']) };
}

/** Like `recipe`, once it has been built. */
function application(...words) {
  const app = recipe(...words);
  const { status, stderr } = app.build();
  assert.equal(status, 0, stderr);
  return app;
}

module.exports = { application, recipe };
