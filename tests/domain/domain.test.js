'use strict';

const assert = require('node:assert');
const { test } = require('node:test');
const { spawnSync } = require('node:child_process');

// Domains take over uncaught exceptions, so each case has a process of its own.
function run(body) {
  const code = `
    const domain = require('domain');
    const named = (name) => domain.create().on('error', (e) => console.log(name, e.message, e.domainThrown));
    const fail = (message) => () => { throw new Error(message); };
    ${body}`;
  const { stdout, status } = spawnSync(process.execPath, ['-e', code], { encoding: 'utf8' });
  return [status, ...stdout.split('\n').filter(Boolean)];
}

test('a callback throws into the domain that scheduled it', () => {
  const body = `
    named('a').run(() => process.nextTick(fail('tick')));
    named('b').run(() => require('fs').stat('.', fail('stat')));`;
  assert.deepStrictEqual(run(body), [0, 'a tick true', 'b stat true']);
});

test('unheard error events, intercepted errors and rejections', () => {
  const body = `
    const d = named('d');
    d.run(() => new (require('events'))()).emit('error', new Error('event'));
    d.intercept(fail('never'))(new Error('argument'));
    d.run(() => Promise.reject(new Error('promise')));`;
  assert.deepStrictEqual(run(body), [
    0,
    'd event false',
    'd argument false',
    'd promise undefined',
  ]);
});

test('what a handler throws goes to the enclosing domain', () => {
  const body =
    "named('outer').run(() => domain.create().on('error', fail('second')).run(fail('first')))";
  assert.deepStrictEqual(run(body), [0, 'outer second true']);
});

test('without a listener the exception is uncaught', () => {
  assert.deepStrictEqual(run("domain.create().run(fail('x'))"), [1]);
});
