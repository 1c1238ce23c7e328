'use strict';

// Bodies whose classes replace the members by which their content is read.

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { causedBy, echo, fetchJson, serve } = require('./support');

/** A subclass that holds nothing, and counts the streams that it has given. */
const lazy = (Base) =>
  class extends Base {
    streams = 0;

    get size() {
      return 4;
    }

    stream() {
      this.streams++;
      return new Blob(['lazy']).stream();
    }
  };
const [LazyBlob, LazyFile] = [Blob, File].map(lazy);

function formOf(...values) {
  const form = new FormData();
  for (const value of values) form.append('a', value);
  return form;
}

const post = (url, body) => fetchJson(url, { method: 'POST', body });

async function valuesIn({ body, headers }) {
  const form = await new Response(body, { headers }).formData();
  return Promise.all([...form].map(([, value]) => value.text?.() ?? value));
}

test('a Blob is sent by its stream, with its size', async (t) => {
  const origin = await serve(t, echo);
  const patched = Object.assign(new Blob(['held']), { stream: () => new Blob(['lazy']).stream() });
  for (const blob of [new LazyBlob([]), new LazyFile([], 'a'), patched]) {
    const { body, headers } = await post(origin, blob);
    assert.deepEqual([body, headers['content-length']], ['lazy', '4']);
  }
});

test('a Blob gives one stream to a request, its clones and their copies', async () => {
  const body = new LazyBlob([]);
  const request = new Request('http://127.0.0.1/', { method: 'POST', body });
  const all = [request.clone(), new Request(request)];
  assert.deepEqual(await Promise.all(all.map((each) => each.text())), ['lazy', 'lazy']);
  assert.equal(body.streams, 1);
});

test('a redirect asks for another stream', async (t) => {
  const location = await serve(t, echo);
  const origin = await serve(t, (request, response) => {
    request.resume().on('end', () => response.writeHead(307, { location }).end());
  });
  assert.equal((await post(origin, new LazyBlob([]))).body, 'lazy');
  assert.deepEqual(await valuesIn(await post(origin, formOf(new LazyFile([], 'a')))), ['lazy']);
});

test('a form mixes texts, plain files and streamed ones', async (t) => {
  const origin = await serve(t, echo);
  const sent = await post(origin, formOf('é', new LazyFile([], 'a'), new File(['plain'], 'b')));
  assert.deepEqual(await valuesIn(sent), ['é', 'lazy', 'plain']);
  assert.equal(sent.headers['content-length'], `${Buffer.byteLength(sent.body)}`);
});

test('a file of unknown size makes the form go in chunks, and its failure fails the fetch', async (t) => {
  const origin = await serve(t, echo);
  class Generated extends File {
    get size() {
      return undefined;
    }

    async *stream() {
      yield Buffer.from('made');
      if (this.name === 'bad') throw new Error('no more');
    }
  }
  const sent = await post(origin, formOf(new Generated([], 'good')));
  assert.deepEqual(
    [await valuesIn(sent), sent.headers['transfer-encoding']],
    [['made'], 'chunked'],
  );
  await assert.rejects(post(origin, formOf(new Generated([], 'bad'))), causedBy('no more'));
});

test('a form is read by its iterator', async (t) => {
  class Form extends FormData {
    *[Symbol.iterator]() {
      yield ['a', 'text'];
      yield ['b', new LazyFile([], 'b')];
    }
  }
  assert.deepEqual(await valuesIn(await post(await serve(t, echo), new Form())), ['text', 'lazy']);
});

test('a file without a name is sent without one', async () => {
  assert.match(await new Response(formOf(new File(['a'], ''))).text(), /; name="a"\r\n/);
});
