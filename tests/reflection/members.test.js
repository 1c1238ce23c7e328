// Packages that wrap, mock or copy the library go by the attributes of its members.

const assert = require('node:assert/strict');
const { test } = require('node:test');

/** What a path such as `net.Socket.prototype` names. It starts at a module or at `globalThis`. */
function find(path) {
  const [first, ...rest] = path.split('.');
  const root = first === 'globalThis' ? globalThis : require(`node:${first}`);
  return rest.reduce((object, key) => object[key], root);
}

/** Such as `get set enumerable` or `value writable configurable`. */
function attributesOf(object, name) {
  const descriptor = Object.getOwnPropertyDescriptor(object, name);
  if (descriptor === undefined) return 'not its own';
  const flags = ['get', 'set', 'writable', 'enumerable', 'configurable'];
  const present = flags.filter((flag) => descriptor[flag]);
  return ('value' in descriptor ? ['value', ...present] : present).join(' ');
}

function check(attributes, namesByPath) {
  for (const [path, names] of Object.entries(namesByPath)) {
    for (const name of names.split(' ')) {
      assert.equal(attributesOf(find(path), name), attributes, `${path}.${name}`);
    }
  }
}

test('constants cannot be changed, and more can be added', () => {
  for (const path of ['fs.constants', 'crypto.constants', 'sqlite.constants']) {
    const constants = find(path);
    const names = Object.keys(constants).filter((name) => name !== 'defaultCipherList');
    check('value enumerable', { [path]: names.join(' ') });
    assert.ok(Object.isExtensible(constants), path);
  }
  check('value enumerable', {
    buffer: 'constants',
    crypto: 'constants',
    'os.constants': 'UV_UDP_REUSEADDR',
    'util.types': 'isCryptoKey isKeyObject',
  });
});

test('some exports are read-only', () => {
  check('get enumerable configurable', {
    async_hooks: 'AsyncLocalStorage',
    dns: 'promises',
    fs: 'Utf8Stream promises',
    test: 'assert mock snapshot',
    'test/reporters': 'dot junit tap',
    timers: 'promises',
    util: 'aborted debounce throttle transferableAbortController transferableAbortSignal',
  });
  check('get enumerable', { crypto: 'getRandomValues subtle webcrypto' });
  check('value enumerable configurable', {
    'test/reporters': 'lcov spec',
    zlib: 'createGzip createBrotliCompress createZstdDecompress ZipFile zipFiles',
  });
});

test('a member that loads on first use is a data property', () => {
  const lazy = { buffer: 'Blob File', fs: 'Dir', net: 'BoundSocket', readline: 'promises' };
  for (const [id, names] of Object.entries(lazy)) {
    for (const name of names.split(' ')) assert.ok(find(id)[name]);
  }
  check('value writable enumerable configurable', lazy);
});

test('the accessors of streams, sockets and messages are permanent', () => {
  check('get set', {
    'fs.ReadStream.prototype': 'autoClose',
    'http.IncomingMessage.prototype': 'connection headers trailersDistinct',
    'stream.Duplex.prototype': 'destroyed writable',
    'stream.Readable.ReadableState.prototype': 'ended',
    'stream.Readable.prototype': 'destroyed readable readableFlowing',
    module: 'wrap wrapper',
  });
  check('get', {
    'http.OutgoingMessage.prototype': 'closed writableEnded writableLength',
    'net.Socket.prototype': 'bufferSize readyState',
    'stream.Writable.prototype': 'errored writableLength',
  });
  check('get enumerable', {
    'globalThis.Event.prototype': 'isTrusted',
    'globalThis.Storage.prototype': 'length',
    'net.Socket.prototype': 'bytesRead localPort remoteAddress',
    'url.URLPattern.prototype': 'hasRegExpGroups pathname',
  });
  check('get enumerable configurable', { 'http.OutgoingMessage.prototype': 'headersSent' });
  check('get configurable', {
    'globalThis.AbortSignal.prototype': 'reason',
    'net.Socket.prototype': 'pending',
  });
});

test('methods are on the prototypes where packages wrap them', () => {
  check('value writable enumerable configurable', {
    'https.Agent.prototype': 'addRequest keepSocketAlive',
    'net.Socket.prototype': 'end',
    'sqlite.Database.prototype': 'exec prepare',
    'sqlite.Session.prototype': 'changeset',
    'sqlite.Statement.prototype': 'all run',
    'stream.prototype': 'eventNames',
    'v8.Deserializer.prototype': 'readValue',
    'v8.Serializer.prototype': 'writeValue',
  });
  check('value writable configurable', {
    'http2.Http2ServerRequest.prototype': 'read',
    'repl.REPLServer.prototype': 'close completeOnEditorMode',
  });
  assert.ok(!Object.keys(find('tls.TLSSocket.prototype')).includes('connect'));
});

test('functions have the lengths that wrappers copy', () => {
  const lengths = {
    console: { context: 1, createTask: 0 },
    crypto: { checkPrime: 1, createMac: 3, scrypt: 4, scryptSync: 3, timingSafeEqual: 0 },
    dns: { resolve: 3, resolve4: 2, reverse: 2 },
    'dns/promises': { resolve: 2, resolveMx: 2 },
    fs: { Stats: 18, ftruncate: 1, openAsBlob: 1, readSync: 5, stat: 1, statSync: 1 },
    http: { isValidHeaderValue: 2, validateHeaderName: 0 },
    https: { get: 3 },
    module: { findSourceMap: 1, flushCompileCache: 0, registerHooks: 1 },
    os: { getPriority: 1 },
    querystring: { unescape: 2 },
    sqlite: { Database: 0, Statement: 0 },
    test: { describe: 3, run: 0, skip: 3, test: 3 },
    v8: { getHeapSnapshot: 1, writeHeapSnapshot: 2 },
    vm: { compileFunction: 2 },
  };
  for (const [id, expected] of Object.entries(lengths)) {
    const found = Object.keys(expected).map((name) => [name, find(id)[name].length]);
    assert.deepEqual(Object.fromEntries(found), expected, id);
  }
});
