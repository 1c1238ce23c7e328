'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { Readable } = require('node:stream');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { inspect } = require('node:util');

const SOMEWHERE = 'http://example.test/a#b';

test('Headers joins, sorts and trims, and keeps cookies apart', () => {
  const headers = new Headers({ B: ' 1\t', a: 2, 'Set-Cookie': 'x=1' });
  headers.append('b', '3');
  headers.append('set-cookie', 'y=2');
  assert.deepEqual([...headers].map(String), ['a,2', 'b,1, 3', 'set-cookie,x=1', 'set-cookie,y=2']);
  const copy = new Headers(headers);
  headers.delete('SET-COOKIE');
  assert.deepEqual([headers.getSetCookie(), copy.getSetCookie()], [[], ['x=1', 'y=2']]);
  assert.equal(inspect(headers), "Headers { B: '1, 3', a: '2' }");
});

test('Headers refuses what could not be sent', () => {
  for (const init of [{ 'a b': 1 }, { a: 'x\r\nb: c' }, { a: '€' }, [['a']], ['ab'], null, 'a']) {
    assert.throws(() => new Headers(init), TypeError);
  }
  assert.throws(() => Response.error().headers.set('a', 'b'), /immutable/);
});

test('an iterator sees changes that are made while it runs', () => {
  const headers = new Headers({ a: 1, b: 2 });
  const seen = [];
  for (const name of headers.keys()) {
    seen.push(name);
    headers.delete('b');
    headers.set('c', 3);
  }
  assert.deepEqual(seen, ['a', 'c']);
});

test('each kind of body has its content and type, whole and as a stream', async () => {
  const kinds = [
    [() => '\ufeffé\ud800', 'é\ufffd', 'text/plain;charset=UTF-8'],
    [() => new DataView(new Uint8Array([0, 104, 105]).buffer, 1), 'hi', null],
    [() => new Blob(['a', 'b'], { type: 'x/y' }), 'ab', 'x/y'],
    [
      () => new URLSearchParams('a=b c'),
      'a=b+c',
      'application/x-www-form-urlencoded;charset=UTF-8',
    ],
    [() => Readable.from(['a', Buffer.from('b')]), 'ab', null],
    [() => new Blob(['ab']).stream(), 'ab', null],
    [() => new ArrayBuffer(0), '', null],
    [() => ({}), '[object Object]', 'text/plain;charset=UTF-8'],
  ];
  for (const [make, content, type] of kinds) {
    const response = new Response(make());
    assert.equal(response.headers.get('content-type'), type);
    assert.equal(await text(response.clone().body), content);
    assert.equal(await response.text(), content);
  }
});

test('a body is read once, whichever way', async () => {
  const whole = new Response('a');
  await whole.bytes();
  assert.deepEqual([whole.bodyUsed, whole.body.locked], [true, true]);
  await assert.rejects(whole.text(), /already been read/);
  assert.throws(() => whole.clone(), TypeError);

  const streamed = new Response('a');
  const reader = streamed.body.getReader();
  assert.equal(streamed.bodyUsed, false);
  await assert.rejects(streamed.text(), TypeError);
  await reader.read();
  assert.equal(streamed.bodyUsed, true);
});

test('bytes are shared neither with the giver nor between clones', async () => {
  const given = Buffer.from('ab');
  const response = new Response(given);
  given.fill(0);
  (await response.clone().bytes()).fill(0);
  assert.equal(await response.text(), 'ab');
});

test('a Request takes over the body and follows the signal of another', async () => {
  for (const body of ['a', new Blob(['a']).stream()]) {
    const controller = new AbortController();
    const { signal } = controller;
    const first = new Request(SOMEWHERE, { method: 'post', body, duplex: 'half', signal });
    const second = new Request(first, { headers: { a: 1 } });
    controller.abort('why');
    assert.deepEqual([first.bodyUsed, second.method, second.url], [true, 'POST', SOMEWHERE]);
    assert.deepEqual([await second.text(), second.signal.reason], ['a', 'why']);
    assert.throws(() => new Request(first), /already been used/);
  }
});

test('the constructors check their options', () => {
  const stream = { method: 'PUT', body: new ReadableStream() };
  for (const init of [{ body: 'a' }, { method: 'trace' }, { mode: 'x' }, { signal: {} }, stream]) {
    assert.throws(() => new Request(SOMEWHERE, init), TypeError);
  }
  assert.throws(() => new Request('http://a:b@example.test/'), /includes credentials/);
  assert.throws(() => new Response('', { status: 600 }), RangeError);
  assert.throws(() => new Response('', { status: 204 }), TypeError);
  assert.throws(() => Response.redirect(SOMEWHERE, 200), RangeError);
  assert.throws(() => Response.json(undefined), TypeError);
});

test('structuredClone refuses the classes', () => {
  for (const value of [new Headers(), new Request(SOMEWHERE), new Response(), new FormData()]) {
    assert.throws(() => structuredClone(value), { name: 'DataCloneError' });
  }
});

test('FormData keeps its order through set and delete', () => {
  const form = new FormData();
  for (const name of 'abacd') form.append(name, name);
  form.set('a', 1);
  form.delete('c');
  assert.deepEqual([...form].map(String), ['a,1', 'b,b', 'd,d']);
  form.append('b', new Blob([]));
  assert.equal(form.getAll('b')[1].name, 'blob');
});

test('FormData comes back from multipart as it went in', async () => {
  const bytes = Uint8Array.from({ length: 1024 }, (_, index) => index);
  const form = new FormData();
  form.append('a"é\n', 'x\ny\r\n--');
  form.append('empty', '');
  form.append('file', new Blob([bytes], { type: 'x/y' }), 'ü"; name="b.bin');
  const back = await new Response(form).formData();
  assert.deepEqual([back.get('a"é\r\n'), back.get('empty')], ['x\r\ny\r\n--', '']);
  const file = back.get('file');
  assert.deepEqual([file.name, file.type, await file.bytes()], ['ü"; name="b.bin', 'x/y', bytes]);
  assert.deepEqual([...(await new Response(new FormData()).formData())], []);
});

test('formData reads URL-encoded bodies and refuses multipart that is cut short', async () => {
  const parse = (body, type) =>
    new Response(body, { headers: { 'content-type': type } }).formData();
  const form = await parse('a=%C3%A9+b', 'application/x-www-form-urlencoded');
  assert.deepEqual([...form], [['a', 'é b']]);
  const whole = '--b\r\ncontent-disposition: form-data; name=a\r\n\r\n1\r\n--b--';
  const type = 'multipart/form-data; boundary="b"';
  assert.equal((await parse(whole, type)).get('a'), '1');
  for (let end = 0; end < whole.length; end++) {
    await assert.rejects(parse(whole.slice(0, end), type), TypeError);
  }
});

test('data: URLs answer with their content', async () => {
  const response = await fetch('data:Text/HTML;Base64,w6k=#x');
  assert.deepEqual(
    [response.headers.get('content-type'), await response.text()],
    ['text/html', 'é'],
  );
  assert.equal(await (await fetch('data:,a%20b')).text(), 'a b');
  await assert.rejects(fetch('data:;base64,a'), { message: 'fetch failed' });
});

test('blob: URLs answer, in ranges too, until they are revoked', async () => {
  const url = URL.createObjectURL(new Blob(['abcdef']));
  assert.equal(await (await fetch(url)).text(), 'abcdef');
  const tail = await fetch(url, { headers: { range: 'bytes=4-' } });
  assert.deepEqual([tail.status, await tail.text()], [206, 'ef']);
  URL.revokeObjectURL(url);
  await assert.rejects(fetch(url), { message: 'fetch failed' });
});

test('WebAssembly compiles from a Response of the right type', async () => {
  const bytes = Buffer.from('\0asm\x01\0\0\0', 'latin1');
  const headers = { 'content-type': 'application/wasm' };
  const { instance } = await WebAssembly.instantiateStreaming(new Response(bytes, { headers }));
  assert.ok(instance instanceof WebAssembly.Instance);
  const untyped = WebAssembly.compileStreaming(new Response(bytes));
  await assert.rejects(untyped, { code: 'ERR_WEBASSEMBLY_RESPONSE' });
  const invalid = WebAssembly.compileStreaming(new Response('abcdefgh', { headers }));
  await assert.rejects(invalid, WebAssembly.CompileError);
});

test('an iterator over pairs works only with its own kind', () => {
  const collections = [new Headers({ a: '1' }), new FormData(), new URLSearchParams('a=1')];
  const [headers, form, params] = collections.map((collection) => collection.keys());
  assert.throws(() => headers.next.call(form), {
    name: 'TypeError',
    message: "'next' called on an object that does not implement interface Headers Iterator.",
  });
  assert.throws(() => form.next.call(null), { message: /interface FormData Iterator/ });
  assert.throws(() => params.next.call(headers), { code: 'ERR_INVALID_THIS' });
  assert.deepEqual([...headers, ...params], ['a', 'a']);
});

test('a change to Headers reaches neither its copies nor its original', () => {
  const changes = [
    (headers) => headers.append('a', '2'),
    (headers) => headers.append('set-cookie', 'y=2'),
    (headers) => headers.set('a', '3'),
    (headers) => headers.delete('set-cookie'),
  ];
  for (const change of changes) {
    for (const index of [0, 1, 2]) {
      const original = new Headers({ a: '1', 'set-cookie': 'x=1' });
      const before = [...original];
      const copy = new Headers(original);
      const all = [original, copy, new Headers(copy)];
      const [changed] = all.splice(index, 1);
      change(changed);
      assert.notDeepEqual([...changed], before);
      for (const other of all) {
        assert.deepEqual(
          [[...other], other.get('a'), other.getSetCookie()],
          [before, '1', ['x=1']],
        );
      }
    }
  }
});

test('Headers sorts few names and many alike', () => {
  for (const length of [2, 32, 33, 100]) {
    const names = Array.from({ length }, (_, at) => `${(at * 37) % 101}`);
    const headers = new Headers(names.map((name) => [name, '']));
    assert.deepEqual([...headers.keys()], names.toSorted());
  }
});

test('the first Headers installs the global dispatcher', () => {
  const script =
    "new Headers(); typeof globalThis[Symbol.for('undici.globalDispatcher.1')].dispatch";
  assert.equal(execFileSync(process.execPath, ['-p', script], { encoding: 'utf8' }), 'function\n');
});

test('a Request lists the same names as in Node', () => {
  const names = [];
  for (const name in new Request('http://localhost/')) names.push(name);
  const expected = `arrayBuffer attribute blob body bodyUsed bytes cache clone credentials
    destination duplex formData headers integrity isHistoryNavigation isReloadNavigation json
    keepalive method mode redirect referrer referrerPolicy signal text textStream url`;
  assert.deepEqual(names.sort(), expected.split(/\s+/));
});
