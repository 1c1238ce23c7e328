'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const { test } = require('node:test');
const { promisify } = require('node:util');
const grpc = require('@grpc/grpc-js');

const encode = (message) => Buffer.from(JSON.stringify(message));
const decode = (bytes) => JSON.parse(bytes);

function method(name, requestStream, responseStream) {
  const requests = { requestStream, requestSerialize: encode, requestDeserialize: decode };
  const responses = { responseStream, responseSerialize: encode, responseDeserialize: decode };
  return { path: `/test.Numbers/${name}`, ...requests, ...responses };
}

const service = {
  divide: method('Divide', false, false),
  count: method('Count', false, true),
  echo: method('Echo', true, true),
};

async function connect(t, handlers) {
  const server = new grpc.Server();
  server.addService(service, handlers);
  const bind = promisify(server.bindAsync).bind(server);
  const port = await bind('127.0.0.1:0', grpc.ServerCredentials.createInsecure());
  const Client = grpc.makeGenericClientConstructor(service, 'Numbers');
  const options = { 'grpc.enable_http_proxy': 0 };
  const client = new Client(`127.0.0.1:${port}`, grpc.credentials.createInsecure(), options);
  t.after(() => {
    client.close();
    return promisify(server.tryShutdown).call(server);
  });
  return client;
}

test('grpc-js answers unary calls, and fails them with a status', async (t) => {
  const client = await connect(t, {
    divide({ request: { a, b } }, answer) {
      if (b === 0) answer({ code: grpc.status.INVALID_ARGUMENT, details: 'by zero' });
      else answer(null, { quotient: a / b });
    },
  });
  const divide = promisify(client.divide).bind(client);
  const numbers = Array.from({ length: 300 }, (_, index) => index);
  const answers = await Promise.all(numbers.map((a) => divide({ a: 2 * a, b: 2 })));
  assert.deepEqual(
    answers.map(({ quotient }) => quotient),
    numbers,
  );
  await assert.rejects(divide({ a: 1, b: 0 }), {
    code: grpc.status.INVALID_ARGUMENT,
    details: 'by zero',
  });
});

test('grpc-js streams large messages both ways', async (t) => {
  const client = await connect(t, {
    echo: (call) => call.on('data', (message) => call.write(message)).on('end', () => call.end()),
  });
  const messages = Array.from({ length: 40 }, (_, index) => ({ text: `${index}é`.repeat(20_000) }));
  const call = client.echo();
  for (const message of messages) call.write(message);
  call.end();
  assert.deepEqual(await call.toArray(), messages);
});

test('grpc-js tells a server that its call was cancelled', async (t) => {
  const cancelled = Promise.withResolvers();
  const client = await connect(t, {
    count: (call) => call.on('cancelled', cancelled.resolve).write({ number: 1 }),
  });
  const call = client.count({});
  assert.deepEqual(await once(call, 'data'), [{ number: 1 }]);
  const failure = once(call, 'error');
  call.cancel();
  assert.equal((await failure)[0].code, grpc.status.CANCELLED);
  await cancelled.promise;
});
