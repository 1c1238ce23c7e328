'use strict';

// Opens and closes the server that debuggers connect to.

const { writeError } = require('native:process');
const { checkInteger } = require('../../core/errors/check');
const process = require('../../core/process');
const { option } = require('../../core/options');
const { address } = require('./address');
const { ERR_INSPECTOR_ALREADY_ACTIVATED, ERR_INSPECTOR_NOT_ACTIVE } = require('./errors');
const { startReporting } = require('./reporting');
const { native, title } = require('./thread');

const PUBLIC_HOST_WARNING =
  'Binding the inspector to a public IP with an open port is insecure, as it allows external ' +
  'hosts to connect to the inspector and perform a remote code execution attack. Documentation ' +
  'can be found at https://nodejs.org/api/cli.html#--inspecthostport';

/** @type {string | undefined} */
let currentURL;

/** @param {'stderr' | 'http'} place */
const isPublished = (place) => option('--inspect-publish-uid')?.split(',').includes(place) ?? true;

/** @param {string} host */
const isLoopback = (host) => /^(localhost|127(\.\d+){3}|::1)$/i.test(host);

/**
 * Returns whether the server is open. A failure is reported, and only a refusal can be fatal.
 * If it `waits`, debuggers get no answer until `waitForDebugger`.
 */
function listen({
  port = address.port,
  host = address.host,
  mustBeAllowed = false,
  waits = false,
} = {}) {
  if (currentURL !== undefined) return true;
  const script = process._eval === undefined ? process.argv[1] : undefined;
  const scriptURL = script ? require('../url/file').pathToFileURL(script).href : 'file://';
  const name = host.includes(':') ? `[${host}]` : host;
  let id;
  try {
    [address.port, id] = native.open(
      host,
      port,
      script ?? title(),
      scriptURL,
      isPublished('http'),
      waits,
    );
  } catch (error) {
    if (mustBeAllowed && /** @type {{ code?: string }} */ (error).code === 'ERR_ACCESS_DENIED')
      throw error;
    const reason = /** @type {Error} */ (error).message.replace(/ \(os error.*/, '').toLowerCase();
    writeError(`Starting inspector on ${name}:${port} failed: ${reason}\n`);
    return false;
  }
  currentURL = `ws://${name}:${address.port}/${id}`;
  startReporting();
  if (isPublished('stderr')) {
    const help = 'For help, see: https://nodejs.org/learn/getting-started/debugging';
    writeError(`Debugger listening on ${currentURL}\n${help}\n`);
  }
  return true;
}

/**
 * @param {number} [port]
 * @param {string} [host]
 * @param {boolean} [wait]
 */
function open(port, host, wait) {
  if (currentURL !== undefined) throw ERR_INSPECTOR_ALREADY_ACTIVATED();
  if (option('--process-timeout')) {
    throw new Error('The inspector cannot be activated when --process-timeout is used');
  }
  if (port === /** @type {number} */ (port) >>> 0) checkInteger(port, 'port', 0, 65535);
  else port = undefined;
  if (typeof host !== 'string' || host === '') host = undefined;
  else host = host.replace(/^\[(.*)\]$/, '$1');
  if (host !== undefined && !isLoopback(host)) {
    process.emitWarning(PUBLIC_HOST_WARNING, 'SecurityWarning');
  }
  if (listen({ port, host, mustBeAllowed: true, waits: Boolean(wait) }) && wait) waitForDebugger();
  return { __proto__: /** @type {null} */ (null), [Symbol.dispose]: close };
}

function close() {
  if (currentURL === undefined) return;
  currentURL = undefined;
  native.close();
}

const url = () => currentURL;

function waitForDebugger() {
  if (currentURL === undefined) throw ERR_INSPECTOR_NOT_ACTIVE();
  require('../process/flush').flushOutput();
  native.waitForDebugger();
}

module.exports = { close, listen, open, url, waitForDebugger };
