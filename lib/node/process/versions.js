'use strict';

// What this build is: `process.versions`, `release`, `features` and `config`.

const native = require('native:process');
const { defineLazy } = require('../../core/lazy');

const [node, gyre, v8] = native.versions();
const arch = native.architecture();

const [icu, unicode, cldr, tz] = native.icuVersions();

/** Asking for a library's version does not initialise it. */
function allVersions() {
  const [zlib, brotli, zstd] = require('native:zlib').versions();
  const [uv, modules, napi] = require('native:napi').versions();
  const nghttp2 = require('native:http2').version();
  const openssl = require('native:crypto').opensslVersion();
  const sqlite = require('native:sqlite').version();
  const all = {
    node,
    // As in Node, a library that is not in the build has an empty version. Those that programs test
    // give the release whose behaviour gyre follows: ares, llhttp, undici and uv.
    acorn: '',
    ada: native.adaVersion(),
    amaro: '',
    ares: '1.34.9',
    brotli,
    cldr,
    gyre,
    icu,
    libffi: require('native:ffi').libffiVersion(),
    lief: '',
    llhttp: '9.5.0',
    merve: '',
    modules: `${modules}`,
    napi: `${napi}`,
    nbytes: '',
    ncrypto: '',
    nghttp2,
    nghttp3: '',
    ngtcp2: '',
    openssl,
    simdjson: '',
    simdutf: '',
    sqlite,
    tz,
    undici: '8.14.1',
    unicode,
    uv,
    uvwasi: '',
    v8,
    zlib,
    zstd,
  };
  for (const name in all) Object.defineProperty(all, name, { writable: false });
  return all;
}

const downloads = `https://nodejs.org/download/release/v${node}/node-v${node}`;
const release = {
  name: 'node',
  lts: 'Lithium',
  sourceUrl: `${downloads}.tar.gz`,
  headersUrl: `${downloads}-headers.tar.gz`,
};

const features = {
  inspector: true,
  debug: false,
  uv: true,
  ipv6: true,
  tls_alpn: true,
  tls_sni: true,
  tls_ocsp: true,
  tls: true,
  openssl_is_boringssl: false,
  cached_builtins: true,
  get require_module() {
    return !require('../../core/options').option('--no-experimental-require-module');
  },
  quic: false,
  get typescript() {
    return !require('../../core/options').option('--no-strip-types') && 'strip';
  },
};

const defaults = Object.freeze({
  include_dirs: Object.freeze([]),
  libraries: Object.freeze([]),
  defines: Object.freeze([]),
  cflags: Object.freeze([]),
  conditions: Object.freeze([]),
  default_configuration: 'Release',
  configurations: Object.freeze({ Release: Object.freeze({}), Debug: Object.freeze({}) }),
});

const config = {};
defineLazy(config, 'variables', () => require('./config').variables(arch, allVersions(), defaults));
Object.freeze(Object.assign(config, { target_defaults: defaults }));

module.exports = { allVersions, arch, config, features, release, versions: { node } };
