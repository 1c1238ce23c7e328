'use strict';

const assert = require('node:assert/strict');
const sea = require('node:sea');
const { test } = require('node:test');
const { printed } = require('../module/project');
const { differsFromNode } = require('../support/node');
const { application } = require('./application');

const FILES = { 'é.txt': '\ufeffhé', 'empty.txt': '' };
const FIELDS = { assets: { 'z/é': 'é.txt', empty: 'empty.txt' } };

test('there are no assets outside a single executable', () => {
  assert.equal(sea.isSea(), false);
  for (const use of [sea.getAsset, sea.getRawAsset, sea.getAssetAsBlob, sea.getAssetKeys]) {
    assert.throws(() => use('a'), { code: 'ERR_NOT_IN_SINGLE_EXECUTABLE_APPLICATION' });
  }
});

test('an asset is bytes, text or a Blob, on any thread', (t) => {
  const script = async () => {
    const { deepEqual, throws } = require('node:assert/strict');
    const { getAsset, getAssetAsBlob, getAssetKeys, getRawAsset } = require('node:sea');
    deepEqual(getAssetKeys().sort(), ['empty', 'z/é']);
    new Uint8Array(getAsset('z/é')).fill(0);
    getRawAsset('z/é').transfer();
    deepEqual(Buffer.from(getRawAsset('z/é')), Buffer.from('\ufeffhé'));
    deepEqual([getAsset('z/é', 'utf8'), getAsset('empty').byteLength], ['hé', 0]);
    const blob = getAssetAsBlob('z/é', { type: 'text/plain' });
    deepEqual([blob.type, await blob.text()], ['text/plain', 'hé']);
    throws(() => getAsset('a'), { code: 'ERR_SINGLE_EXECUTABLE_APPLICATION_ASSET_NOT_FOUND' });
    throws(() => getAsset(1), { code: 'ERR_INVALID_ARG_TYPE' });
    throws(() => getAsset('empty', 'no'), { code: 'ERR_ENCODING_NOT_SUPPORTED' });
    const code = "console.log(require('node:sea').getAsset('z/é', 'utf8'))";
    return new (require('node:worker_threads').Worker)(code, { eval: true });
  };
  assert.deepEqual(application(t, script, FIELDS, FILES).start(), printed('hé\n'));
});

test('a write to a raw asset stays in its process', differsFromNode('it crashes'), (t) => {
  const script = () => {
    const { getAsset, getRawAsset } = require('node:sea');
    console.log(getAsset('z/é', 'utf8'));
    new Uint8Array(getRawAsset('z/é')).fill(65);
    console.log(getAsset('z/é', 'utf8'));
  };
  const app = application(t, script, FIELDS, FILES);
  for (let run = 0; run < 2; run++) assert.deepEqual(app.start(), printed('hé\nAAAAAA\n'));
});
