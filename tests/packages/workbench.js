'use strict';

const assert = require('node:assert');
const { execFile } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { promisify } = require('node:util');
const { project } = require('../module/project');

/** A project whose `tool()` runs a package's program with this runtime as its only `node`. */
function workbench(t, files) {
  const app = project(t, files);
  fs.mkdirSync(app.at('.bin'));
  fs.symlinkSync('/bin/sh', app.at('.bin/sh'));
  const env = { PATH: app.at('.bin'), HOME: app.root, npm_config_offline: 'true' };
  // Node has no `--as-node`. It gets the link that the option would make.
  const launcher = process.versions.gyre ? ['--as-node'] : [];
  if (launcher.length === 0) fs.symlinkSync(process.execPath, app.at('.bin/node'));
  const command = (name, args) => [
    ...launcher,
    path.join(__dirname, 'node_modules/.bin', name),
    ...args,
  ];

  function tool(name, args, expectedStatus = 0, variables = {}) {
    const options = { env: { ...env, ...variables } };
    const { status, stdout, stderr } = app.run(command(name, args), options);
    assert.strictEqual(status, expectedStatus, stdout + stderr);
    return stdout;
  }

  /** Leaves this process free to serve the tool. It gets none of this process's variables. */
  async function toolInBackground(name, args) {
    const options = { cwd: app.root, env };
    return (await promisify(execFile)(process.execPath, command(name, args), options)).stdout;
  }
  const read = (name) => fs.readFileSync(app.at(name), 'utf8');
  return { ...app, env, tool, toolInBackground, read };
}

module.exports = { workbench };
