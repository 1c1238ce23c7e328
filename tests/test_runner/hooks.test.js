'use strict';

const assert = require('node:assert/strict');
const { before, test } = require('node:test');
const { setImmediate } = require('node:timers/promises');

let isPrepared = false;
before(() => setImmediate().then(() => (isPrepared = true)));

test("the file's first test waits for a `before` hook at the top level", () =>
  assert.ok(isPrepared));
