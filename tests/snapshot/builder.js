'use strict';

const assert = require('node:assert');
const { project } = require('../module/project');

const CALL =
  "const api = require('node:v8').startupSnapshot; script({ ...api, main: api.setDeserializeMainFunction });";

/** A project whose builder script calls `script` with `v8.startupSnapshot`, and `main` for short. */
function builder(t, script, files = {}) {
  const app = project(t, { 'builder.js': `const script = ${script};\n${CALL}`, ...files });
  return {
    ...app,
    build: (options = [], settings) =>
      app.run([...options, '--build-snapshot', 'builder.js'], settings),
    start: (words = [], settings) =>
      app.run(['--snapshot-blob', 'snapshot.blob', ...words], settings),
  };
}

/** Like `builder`, once the snapshot has been built. */
function built(t, script, files) {
  const app = builder(t, script, files);
  const { status, stderr } = app.build(['--no-warnings']);
  assert.deepStrictEqual({ status, stderr }, { status: 0, stderr: '' });
  return app;
}

module.exports = { builder, built };
