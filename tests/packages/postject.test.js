'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { inject } = require('postject');
const { printed } = require('../module/project');
const { recipe } = require('../sea/application');

test('postject injects the blob of --experimental-sea-config', async (t) => {
  const script = () =>
    require('node:v8').startupSnapshot.setDeserializeMainFunction(() =>
      console.log(new Float64Array(require('node:sea').getRawAsset('a'))[0]),
    );
  const fields = { output: 'blob', useSnapshot: true, assets: { a: 'a' } };
  const app = recipe(t, script, fields, { a: Float64Array.of(1.5) });
  assert.equal(app.run(['--experimental-sea-config', 'sea.json']).status, 0);
  fs.copyFileSync(process.execPath, app.at('app'));
  await inject(app.at('app'), 'NODE_SEA_BLOB', fs.readFileSync(app.at('blob')), {
    sentinelFuse: 'NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2',
  });
  assert.deepEqual(app.start(), printed('1.5\n'));
});
