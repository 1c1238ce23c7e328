'use strict';

const assert = require('node:assert/strict');
const dns = require('node:dns');
const { test } = require('node:test');
const { promisify } = require('node:util');

const LOOPBACK = { address: '127.0.0.1', family: 4 };

test('both interfaces find localhost', async () => {
  assert.deepEqual(await dns.promises.lookup('localhost', 4), LOOPBACK);
  assert.deepEqual(await promisify(dns.lookup)('localhost', { family: 'IPv4' }), LOOPBACK);
  const all = await dns.promises.lookup('localhost', { all: true, order: 'ipv4first' });
  assert.deepEqual(all[0], LOOPBACK);
});

test('an address is its own answer, given later', async (t) => {
  const callback = t.mock.fn();
  dns.lookup('::1', callback);
  assert.equal(callback.mock.callCount(), 0);
  await new Promise(setImmediate);
  assert.deepEqual(callback.mock.calls[0].arguments, [null, '::1', 6]);
});

test('a name that cannot be one is refused without asking', async () => {
  assert.throws(() => dns.lookup('localhost\0.test', () => {}), { code: 'ERR_INVALID_ARG_VALUE' });
  const hostname = 'x'.repeat(300);
  await assert.rejects(dns.promises.lookup(hostname), {
    code: 'EINVAL',
    syscall: 'getaddrinfo',
    hostname,
  });
});

test('lookupService names the host, and a port without a name by its number', async () => {
  const { hostname, service } = await dns.promises.lookupService('127.0.0.1', 64999);
  assert.notEqual(hostname, '');
  assert.equal(service, '64999');
});

test('the default order is shared by both interfaces', () => {
  dns.setDefaultResultOrder('ipv6first');
  assert.equal(dns.promises.getDefaultResultOrder(), 'ipv6first');
  assert.throws(() => dns.setDefaultResultOrder('any'), { code: 'ERR_INVALID_ARG_VALUE' });
});
