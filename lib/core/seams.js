'use strict';

// Every `require` that points up a layer, or that would close a cycle between folders. Node's API
// forces each one. They load nothing until they are called, and never while a file is loading.

module.exports = {
  // `require`, `import` and `process.getBuiltinModule` give any public module.
  publicModules: () => require('../startup/modules'),

  /**
   * A message may hold an object of any class that can be cloned.
   * @param {string} id The `fileId` of the file that makes the object again.
   * @returns {Record<string, (data: unknown) => unknown>}
   */
  reviver: (id) => require(`../${id}`),

  /**
   * Other contexts share the library's files or run them again, and a ShadowRealm has web classes.
   * @param {string} id
   * @returns {Record<string, unknown>}
   */
  libraryFile: (id) => require(`../${id}`),

  // Errors show the values that they are about, and the printer checks its own arguments.
  inspect: () => require('./inspect'),
  format: () => require('./inspect/format'),

  // The printer shows URLs, and shortens those in stack frames.
  url: () => require('../node/url/url'),
  fileUrls: () => require('../node/url/file'),

  // `debuglog` colours what it writes to a terminal.
  colorSupport: () => require('../node/tty/color-support'),

  // Each drain of the ticks ends with `'unhandledRejection'`.
  rejections: () => require('../node/process/rejections'),

  // `events.EventEmitterAsyncResource` and `v8.promiseHooks`.
  asyncEmitter: () => require('../node/async_hooks/emitter'),
  promiseHooks: () => require('../node/async_hooks/promise-hooks'),

  // A server counts, and waits for, the connections that it has sent to children.
  sentSockets: () => require('../node/child_process/sent-sockets'),

  // `process.binding('spawn_sync')`, `process.domain`, printed warnings, and an addon's buffers.
  spawnSync: () => require('../node/child_process/sync'),
  domains: () => require('../node/domain/stack'),
  console: () => require('../node/console'),
  clone: () => require('../node/worker_threads/clone'),

  // `moveMessagePortToContext`.
  vmContexts: () => require('../node/vm/context'),
  vmLibrary: () => require('../node/vm/library'),

  // `process.sourceMapsEnabled` and `process.setSourceMapsEnabled`.
  moduleHost: () => require('../node/module/host'),
  sourceMaps: () => require('../node/module/source-maps'),

  // `http.setGlobalProxyFromEnv` also sets the proxies of https and `fetch`.
  https: () => require('../node/https'),
  proxyDispatcher: () => require('../web/fetch/client/proxy-dispatcher'),

  // The members of `process`, `v8` and `Worker` that the inspector serves.
  inspectorAddress: () => require('../node/inspector/address'),
  inspectorServer: () => require('../node/inspector/server'),
  inspectorThread: () => require('../node/inspector/thread'),
  profilers: () => require('../node/inspector/profilers'),
  queryObjects: () => require('../node/inspector/query-objects'),
  recordings: () => require('../node/inspector/recordings'),

  // Debuggers collect trace events.
  tracingDomain: () => require('../tools/tracing/domain'),

  // `buffer.Blob`, `fs.openAsBlob`, `URL.createObjectURL`, and streams and assets that give a Blob.
  blob: () => require('../web/blob'),
  fileBlob: () => require('../web/blob/from-file'),
  objectUrls: () => require('../web/blob/object-url'),

  // `crypto.webcrypto` and `keyObject.toCryptoKey`.
  webCrypto: () => require('../web/crypto'),
  subtleCrypto: () => require('../web/crypto/subtle'),

  // `toWeb`, `fromWeb` and `fileHandle.readableWebStream`.
  toWeb: () => require('../web/streams/to-web'),
  fromWeb: () => require('../web/streams/from-web'),
  fileWebStream: () => require('../web/streams/from-file'),

  // `util.TextDecoder`, `util.TextEncoder`, `sea.getAsset` and `url.URLPattern`.
  encoding: () => require('../web/encoding'),
  urlPattern: () => require('../web/url-pattern'),

  // A worker of `--cluster` joins its supervisor as any worker joins its primary.
  supervised: () => require('../tools/supervisor/supervised'),
};
