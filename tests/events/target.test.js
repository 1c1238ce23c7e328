'use strict';

const assert = require('node:assert');
const { spawnSync } = require('node:child_process');
const { addAbortListener, getEventListeners, once } = require('node:events');
const { test } = require('node:test');

test('a listener is known by its function and its capture flag', () => {
  const target = new EventTarget();
  let count = 0;
  const listener = () => count++;
  for (const capture of [false, false, true]) target.addEventListener('x', listener, { capture });
  target.dispatchEvent(new Event('x'));
  target.removeEventListener('x', listener, { capture: true });
  target.dispatchEvent(new Event('x'));
  assert.strictEqual(count, 3);
});

test('a listener removed during a dispatch does not run', () => {
  const target = new EventTarget();
  const second = { handleEvent: () => assert.fail('removed') };
  target.addEventListener('x', () => target.removeEventListener('x', second));
  target.addEventListener('x', second);
  target.dispatchEvent(new Event('x'));
  assert.strictEqual(getEventListeners(target, 'x').length, 1);
});

test('an event shows its phase, and can be cancelled unless the listener is passive', () => {
  for (const passive of [false, true]) {
    const target = new EventTarget();
    const event = new CustomEvent('x', { cancelable: true, detail: 7 });
    let seen;
    const listener = () => {
      seen = [event.currentTarget === target, event.eventPhase, event.detail];
      event.preventDefault();
    };
    target.addEventListener('x', listener, { passive });
    assert.strictEqual(target.dispatchEvent(event), passive);
    assert.deepStrictEqual(seen, [true, Event.AT_TARGET, 7]);
    assert.strictEqual(event.currentTarget, null);
  }
});

test('a signal removes a listener', () => {
  const target = new EventTarget();
  const controller = new AbortController();
  target.addEventListener('x', () => {}, { signal: controller.signal });
  controller.abort();
  assert.deepStrictEqual(getEventListeners(target, 'x'), []);
});

test('addAbortListener cannot be stopped by another listener', () => {
  const controller = new AbortController();
  const calls = [];
  controller.signal.onabort = (event) => event.stopImmediatePropagation();
  controller.signal.addEventListener('abort', () => calls.push('plain'));
  addAbortListener(controller.signal, () => calls.push('firm'));
  controller.abort();
  assert.deepStrictEqual(calls, ['firm']);
});

test('signals from any are all aborted before a listener runs', () => {
  const controller = new AbortController();
  const inner = AbortSignal.any([controller.signal, new AbortController().signal]);
  const outer = AbortSignal.any([inner]);
  let seen;
  controller.signal.onabort = () => (seen = [inner.reason, outer.reason]);
  controller.abort('why');
  assert.deepStrictEqual(seen, ['why', 'why']);
});

test('a timeout aborts with a TimeoutError', async () => {
  const keepAlive = setTimeout(() => {}, 60_000);
  const [event] = await once(AbortSignal.timeout(1), 'abort');
  clearTimeout(keepAlive);
  const { reason } = event.target;
  assert.ok(reason instanceof DOMException && Error.isError(reason));
  assert.deepStrictEqual([reason.name, reason.code], ['TimeoutError', DOMException.TIMEOUT_ERR]);
});

test('a DOMException can be cloned', () => {
  const original = new DOMException('gone', 'NotFoundError');
  const copy = structuredClone(original);
  assert.ok(copy instanceof DOMException);
  assert.deepStrictEqual([copy.message, copy.code, copy.stack], ['gone', 8, original.stack]);
});

test('a derived signal is collected unless somebody listens to it', () => {
  const script = `
    const controller = new AbortController();
    const unheard = new WeakRef(AbortSignal.any([controller.signal]));
    AbortSignal.any([controller.signal]).onabort = () => console.log('heard');
    setImmediate(() => {
      gc();
      console.log(unheard.deref());
      controller.abort();
    });`;
  const { stdout } = spawnSync(process.execPath, ['--expose-gc', '-e', script]);
  assert.strictEqual(`${stdout}`, 'undefined\nheard\n');
});
