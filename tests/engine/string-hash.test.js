'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { runFunction } = require('../process/run');
const { built } = require('../snapshot/builder');

// A heap snapshot lists V8's table of strings slot by slot, which is the order of their hashes.
async function printTableOrder() {
  const wanted = Array.from({ length: 64 }, (_, index) => `${process.env.PREFIX}${index + 10}00`);
  // Short strings that JSON.parse reads go into that table.
  globalThis.kept = JSON.parse(JSON.stringify(wanted));
  const heap = await require('node:stream/consumers').json(require('node:v8').getHeapSnapshot());
  const { node_fields: nodeFields, edge_fields: edgeFields } = heap.snapshot.meta;
  const field = (node, name) => heap.nodes[node + nodeFields.indexOf(name)];
  const nameOf = (node) => heap.strings[field(node, 'name')];

  let [table, firstEdge] = [0, 0];
  for (; nameOf(table) !== '(Internalized strings)'; table += nodeFields.length) {
    firstEdge += field(table, 'edge_count');
  }
  const names = Array.from({ length: field(table, 'edge_count') }, (_, index) =>
    nameOf(heap.edges[(firstEdge + index) * edgeFields.length + edgeFields.indexOf('to_node')]),
  );
  console.log(JSON.stringify(names.filter((name) => wanted.includes(name))));
}

function tableOrder(prefix, options = []) {
  const { stdout, stderr } = runFunction(printTableOrder, options, { env: { PREFIX: prefix } });
  assert.equal(stderr, '');
  const order = JSON.parse(stdout);
  assert.equal(order.length, 64);
  return order;
}

/** The share of the pairs of strings that both lists have in the same order. */
function agreement(first, second) {
  const places = first.map((name) => second.indexOf(name));
  const pairs = places.flatMap((place, index) => places.slice(0, index).map((it) => it < place));
  return pairs.filter(Boolean).length / pairs.length;
}

for (const [kind, prefix] of [
  ['integer-like strings', '73'],
  ['other strings', 'key'],
]) {
  test(`each process hashes ${kind} with a seed of its own`, () => {
    // Chance gives 0.5, give or take 0.04. Without a seed it is nearly 1.
    const share = agreement(tableOrder(prefix), tableOrder(prefix));
    assert.ok(share < 0.8, `the orders agree by ${share}`);
  });

  test(`so does each that starts from a snapshot, for ${kind}`, (t) => {
    const options = ['--snapshot-blob', built(t, () => {}).at('snapshot.blob')];
    const share = agreement(tableOrder(prefix, options), tableOrder(prefix, options));
    assert.ok(share < 0.8, `the orders agree by ${share}`);
  });
}
