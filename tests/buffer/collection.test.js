'use strict';

// Large buffers are collected in time, though the program makes next to nothing on the heap.

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { test } = require('node:test');
const { scratch } = require('../fs/scratch');
const { differsFromNode } = require('../support/node');

const SIZE = 10e6;
const unbounded = differsFromNode('in Node the peak depends on how busy the machine is');

const makers = [
  'fs.readFileSync(file)',
  'await fs.promises.readFile(file)',
  `Buffer.allocUnsafe(${SIZE})`,
  `structuredClone(new ArrayBuffer(${SIZE}))`,
];

for (const maker of makers) {
  test(`the results of ${maker} do not pile up`, unbounded, (t) => {
    const file = scratch(t, { file: Buffer.alloc(SIZE) })('file');
    const source = `const file = process.argv[1];
      let most = 0;
      for (let round = 0; round < 60; round++) {
        ${maker};
        most = Math.max(most, process.memoryUsage().external);
      }
      console.log('%s', most);`;
    const most = Number(execFileSync(process.execPath, ['-e', source, file]));
    assert.ok(most >= SIZE && most < 20 * SIZE, `${most} bytes`);
  });
}

test("a file's contents count among the array buffers", (t) => {
  const file = scratch(t, { file: Buffer.alloc(SIZE) })('file');
  const source = 'fs.readFileSync(process.argv[1]); process.memoryUsage().arrayBuffers';
  const counted = Number(execFileSync(process.execPath, ['-p', source, file]));
  assert.ok(counted >= fs.statSync(file).size, `${counted} bytes`);
});

test(
  'a quiet program gives back the memory of dead buffers',
  differsFromNode('Node keeps it until its next collection'),
  (t) => {
    const program = async (file, size) => {
      const before = process.memoryUsage.rss();
      for (let round = 0; round < 4; round++) {
        await Promise.all([1, 2, 3, 4].map(() => fs.promises.readFile(file)));
      }
      do await new Promise((resolve) => setTimeout(resolve, 100));
      while (process.memoryUsage.rss() > before + 2 * size);
      console.log('returned');
    };
    const file = scratch(t, { file: Buffer.alloc(SIZE) })('file');
    const source = `(${program})(${JSON.stringify(file)}, ${SIZE})`;
    assert.equal(`${execFileSync(process.execPath, ['-e', source])}`, 'returned\n');
  },
);
