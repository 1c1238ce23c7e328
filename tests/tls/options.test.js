'use strict';

const assert = require('node:assert');
const { test } = require('node:test');
const tls = require('node:tls');
const { differsFromNode } = require('../support/node');

test('options that are not built are refused', differsFromNode('Node has them'), () => {
  for (const options of [{ certificateCompression: ['zlib'] }, { enableTrace: true }]) {
    assert.throws(() => tls.createServer(options), { code: 'ERR_NOT_BUILT' });
    assert.throws(() => new tls.TLSSocket(undefined, options), { code: 'ERR_NOT_BUILT' });
  }
  tls.createServer({ certificateCompression: [], enableTrace: false });
});

test('a secure context cannot be cloned', () => {
  assert.throws(() => structuredClone(tls.createSecureContext()), { name: 'DataCloneError' });
});
