'use strict';

const assert = require('node:assert');
const { once } = require('node:events');
const { BlockList, SocketAddress, isIP } = require('node:net');
const { test } = require('node:test');
const { Worker } = require('node:worker_threads');

test('isIP tells the families from everything else', () => {
  for (const text of ['0.0.0.0', '255.1.2.3']) assert.strictEqual(isIP(text), 4, text);
  for (const text of ['::', '::ffff:1.2.3.4', 'FE80::1%eth0'])
    assert.strictEqual(isIP(text), 6, text);
  for (const text of [
    '',
    '1.2.3',
    '01.2.3.4',
    '1.2.3.4\n',
    '1.2.3.4%x',
    '::1%',
    '[::1]',
    '1::2::3',
  ]) {
    assert.strictEqual(isIP(text), 0, text);
  }
});

test('SocketAddress normalises and parses', () => {
  const address = new SocketAddress({
    address: '0:0::0A',
    family: 'IPv6',
    port: '8',
    flowlabel: 3,
  });
  assert.deepStrictEqual(address.toJSON(), {
    address: '::a',
    port: 8,
    family: 'ipv6',
    flowlabel: 3,
  });
  assert.strictEqual(SocketAddress.parse('[1::8]:123').port, 123);
  assert.strictEqual(SocketAddress.parse('name.test:1'), undefined);
  assert.throws(() => new SocketAddress({ address: '::1' }), { code: 'ERR_INVALID_ADDRESS' });
});

test('a rule for an IPv4 address covers its IPv6 form', () => {
  const list = new BlockList();
  list.addAddress('10.0.0.1');
  list.addCIDR('192.168.0.0/16');
  assert.ok(list.check('::ffff:10.0.0.1', 'ipv6') && list.check('::ffff:c0a8:ffff', 'ipv6'));
  assert.ok(!list.check('::10.0.0.1', 'ipv6') && !list.check('nonsense'));
});

test('an IPv6 range covers IPv4 addresses only if it lies among the mapped ones', () => {
  const covers = (first, last) => {
    const list = new BlockList();
    list.addRange(first, last, 'ipv6');
    return [list.check('1.2.3.4'), list.check('::ffff:1.2.3.4', 'ipv6')];
  };
  assert.deepStrictEqual(covers('::ffff:1.0.0.0', '::ffff:2.0.0.0'), [true, true]);
  assert.deepStrictEqual(covers('::', 'ffff::'), [false, true]);
  assert.deepStrictEqual(covers('::', '::ffff:2.0.0.0'), [false, true]);
  assert.deepStrictEqual(covers('::ffff:1.0.0.0', 'ffff::'), [false, true]);
});

test('rules survive JSON', () => {
  const list = new BlockList();
  list.addAddresses(['::1'], 'ipv6');
  list.addRange('1.0.0.1', '1.0.0.9');
  list.addCIDRs(BlockList.PRIVATE_RANGES);
  const copy = new BlockList();
  copy.fromJSON(JSON.stringify(list));
  assert.deepStrictEqual(copy.rules.sort(), list.rules.sort());
  copy.clear();
  assert.deepStrictEqual([copy.size, list.size], [0, 10]);
});

test('overlapping ranges, added and removed at random, block what a plain scan would', () => {
  let seed = 1;
  const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const ip = (number) => `10.0.0.${number}`;
  const list = new BlockList();
  const ranges = [];
  for (let step = 0; step < 200; step++) {
    if (ranges.length > 0 && random(5) < 2) {
      list.removeRange(...ranges.splice(random(ranges.length), 1)[0].map(ip));
    } else {
      const first = random(240);
      ranges.push([first, first + random(15)]);
      list.addRange(...ranges.at(-1).map(ip));
    }
    for (let number = step % 5; number < 256; number += 5) {
      const covered = ranges.some(([first, last]) => first <= number && number <= last);
      assert.strictEqual(list.check(ip(number)), covered);
    }
  }
});

test('a cloned block list shares its rules, across threads too', async () => {
  const list = new BlockList();
  const script = `require('worker_threads').workerData.addAddress('10.0.0.1')`;
  await once(new Worker(script, { eval: true, workerData: list }), 'exit');
  assert.ok(list.check('10.0.0.1'));
  assert.strictEqual(structuredClone(new SocketAddress({ port: 7 })).port, 7);
});
