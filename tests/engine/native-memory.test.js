'use strict';

// What the collector is told of memory that only it can free.

const assert = require('node:assert/strict');
const { DatabaseSync } = require('node:sqlite');
const { test } = require('node:test');
const { promisify } = require('node:util');
const zlib = require('node:zlib');
const { runFunction } = require('../process/run');
const { differsFromNode } = require('../support/node');

function nativeBytes() {
  const { external, arrayBuffers } = process.memoryUsage();
  return external - arrayBuffers;
}

const UNREPORTED = differsFromNode('it shows no such memory as external');

for (const [name, least] of [
  ['createGzip', 250_000],
  ['createBrotliCompress', 1_000_000],
  ['createZstdCompress', 1_000_000],
]) {
  test(`a stream of ${name} counts with its codec until it is closed`, UNREPORTED, async () => {
    const stream = zlib[name]().resume();
    stream.write(Buffer.alloc(70_000, 'abc'));
    await promisify(stream.flush).call(stream);
    const open = nativeBytes();
    stream.close();
    assert.ok(open - nativeBytes() > least);
  });
}

test('a database in memory counts with its pages until it is closed', UNREPORTED, () => {
  const database = new DatabaseSync(':memory:');
  database.exec('CREATE TABLE t (b); INSERT INTO t VALUES (randomblob(8000000))');
  const open = nativeBytes();
  database.close();
  assert.ok(open - nativeBytes() > 8_000_000);
});

test('a secure context counts with the authorities that it trusts', UNREPORTED, () => {
  const program = () => {
    const { createSecureContext, rootCertificates: ca } = require('node:tls');
    const before = process.memoryUsage().external;
    globalThis.kept = createSecureContext({ ca });
    console.log(process.memoryUsage().external - before > 3 * ca.join('').length);
  };
  assert.equal(runFunction(program).stdout, 'true\n');
});

test('abandoned compressors are collected before they pile up', () => {
  const program = async () => {
    let [collected, most] = [0, 0];
    const registry = new FinalizationRegistry(() => collected++);
    for (let made = 0; made < 1500; made++) {
      const stream = require('node:zlib').createGzip();
      registry.register(stream);
      await new Promise((resolve) => stream.write('abandoned', resolve));
      most = Math.max(most, made - collected);
    }
    console.log(`${most}`);
  };
  assert.ok(Number(runFunction(program).stdout || Infinity) < 1000);
});
