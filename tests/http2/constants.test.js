'use strict';

const assert = require('node:assert/strict');
const { constants } = require('node:http2');
const { test } = require('node:test');

test('the constants are fixed, and some are not listed', () => {
  assert.equal(Reflect.set(constants, 'NGHTTP2_CANCEL', 0), false);
  assert.deepEqual(
    [constants.NGHTTP2_ERR_NOMEM, { ...constants }.NGHTTP2_ERR_NOMEM],
    [-901, undefined],
  );
});
