'use strict';

const assert = require('node:assert');
const { once } = require('node:events');
const net = require('node:net');
const { test } = require('node:test');
const { HOST, connectedPair, dial, readAll, serve } = require('./helpers');

function answering(...addresses) {
  const answers = addresses.map((address) => ({ address, family: net.isIP(address) }));
  return (_host, _options, callback) => process.nextTick(callback, null, answers);
}

/** A port that refuses connections, since it is bound and not listening. */
function refusingPort(t) {
  const bound = new net.BoundSocket();
  t.after(() => bound.close());
  return bound.address().port;
}

test('both ends know the addresses', async (t) => {
  const { server, client, peer } = await connectedPair(t, {}, { localAddress: '127.0.0.2' });
  assert.deepStrictEqual(peer.address(), server.address());
  assert.deepStrictEqual([peer.remoteAddress, peer.remotePort], ['127.0.0.2', client.localPort]);
  await once(peer.destroy(), 'close');
  assert.strictEqual(peer.remoteFamily, 'IPv4');
});

test('a refused connection names its address', async (t) => {
  const port = refusingPort(t);
  const [error] = await once(net.connect(port, HOST), 'error');
  assert.strictEqual(error.message, `connect ECONNREFUSED ${HOST}:${port}`);
  assert.deepStrictEqual([error.syscall, error.address, error.port], ['connect', HOST, port]);
});

test('the addresses of a name are tried in turn, and early writes wait', async (t) => {
  const server = await serve(t, (socket) => socket.pipe(socket));
  const lookup = answering('127.0.0.2', '127.0.0.2', '127.0.0.3', HOST);
  const client = dial(server, { host: 'name.test', lookup });
  client.write('early', () => client.end());
  const failed = [];
  client.on('connectionAttemptFailed', (address) => failed.push(address));
  assert.strictEqual(`${await readAll(client)}`, 'early');
  assert.deepStrictEqual(failed, ['127.0.0.2', '127.0.0.3']);
  assert.strictEqual(client.autoSelectFamilyAttemptedAddresses.length, 3);
});

test('when every address fails, the error has them all', async (t) => {
  const lookup = answering(HOST, '127.0.0.2');
  const [error] = await once(
    net.connect({ host: 'name.test', port: refusingPort(t), lookup }),
    'error',
  );
  assert.ok(error instanceof AggregateError);
  assert.strictEqual(error.code, 'ECONNREFUSED');
  assert.deepStrictEqual(
    error.errors.map((each) => each.address),
    [HOST, '127.0.0.2'],
  );
});

test('a lookup that answers after destroy connects nowhere', async (t) => {
  const server = await serve(t, assert.fail);
  const { promise: asked, resolve } = Promise.withResolvers();
  const client = dial(server, { host: 'name.test', lookup: (...args) => resolve(args[2]) });
  client.on('connectionAttempt', assert.fail);
  await once(client.destroy(), 'close');
  (await asked)(null, [{ address: HOST, family: 4 }]);
  assert.strictEqual(client.pending, true);
});

test('a closed socket can connect again', async (t) => {
  const server = await serve(t, (socket) => socket.pipe(socket));
  const client = new net.Socket();
  for (const word of ['one', 'two']) {
    client.connect(server.address().port, HOST).write(word);
    assert.strictEqual(`${await once(client, 'data')}`, word);
    await once(client.end(), 'close');
  }
});

test('a signal aborts the connection', async (t) => {
  const server = await serve(t, assert.fail);
  const [error] = await once(dial(server, { signal: AbortSignal.abort() }), 'error');
  assert.strictEqual(error.name, 'AbortError');
});

test('a block list stops a connection before it is tried', async (t) => {
  const server = await serve(t, assert.fail);
  const blockList = new net.BlockList();
  blockList.addSubnet('127.0.0.0', 8);
  const [error] = await once(dial(server, { blockList }), 'error');
  assert.strictEqual(error.code, 'ERR_IP_BLOCKED');
});

test('options set before connecting reach the socket', async (t) => {
  const options = {
    noDelay: true,
    keepAlive: true,
    keepAliveInitialDelay: 5000,
    typeOfService: 16,
  };
  const { client } = await connectedPair(t, {}, options);
  assert.strictEqual(client.getTypeOfService(), 16);
});

test('a bound socket connects from its port', async (t) => {
  const server = await serve(t, (socket) => socket.end(`${socket.remotePort}`));
  const bound = new net.BoundSocket({ host: HOST });
  const { port } = bound.address();
  const client = new net.Socket({ handle: bound }).connect(server.address().port, HOST);
  assert.strictEqual(`${await readAll(client)}`, `${port}`);
  assert.throws(() => bound.address(), { code: 'ERR_SOCKET_HANDLE_ADOPTED' });
});

test('bad options are refused at once', () => {
  for (const [options, code] of [
    [{}, 'ERR_MISSING_ARGS'],
    [{ port: 65536 }, 'ERR_SOCKET_BAD_PORT'],
    [{ port: {} }, 'ERR_INVALID_ARG_TYPE'],
    [{ port: 1, host: 'a\0b' }, 'ERR_INVALID_ARG_VALUE'],
    [{ port: 1, localAddress: 'here' }, 'ERR_INVALID_IP_ADDRESS'],
    [{ port: 1, lookup: 'yes' }, 'ERR_INVALID_ARG_TYPE'],
    [{ path: 5 }, 'ERR_INVALID_ARG_TYPE'],
  ]) {
    assert.throws(() => net.connect(options), { code });
  }
});

test('a family may be given by name', async (t) => {
  const server = await serve(t, (socket) => socket.end());
  const lookup = (_host, { family }, callback) => setImmediate(callback, null, HOST, family);
  const client = dial(server, { host: 'name.test', family: 'IPv4', lookup });
  const [attempt] = await Promise.all([once(client, 'connectionAttempt'), once(client, 'close')]);
  assert.strictEqual(attempt[2], 4);
});
