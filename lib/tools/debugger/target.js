'use strict';

// The program that is debugged: one that the debugger starts, or one that runs already.

const { spawn } = require('../../node/child_process');
const { once } = require('../../core/events');
const { get } = require('../../node/http');
const { createServer } = require('../../node/net');
const process = require('../../core/process');
const { json } = require('../../node/stream/consumers');
const { clearTimeout, setTimeout } = require('../../core/timers/internal');
const { setTimeout: sleep } = require('../../node/timers/promises');
const { ERR_DEBUGGER_STARTUP_ERROR } = require('./errors');

/** @import { CodedError } from '../../core/errors/define' */
/** @import { Readable } from '../../node/stream/types' */
/** @typedef {ReturnType<typeof spawn> & { stdout: Readable, stderr: Readable }} PipedChild */

const TIMEOUT_MS = 3000;
const RETRY_MS = 100;

/**
 * Tries again, for a while, as long as the attempt fails with this code.
 * @template T
 * @param {string} code
 * @param {() => Promise<T>} attempt
 */
async function retry(code, attempt) {
  for (let waited = 0; ; waited += RETRY_MS) {
    try {
      return await attempt();
    } catch (error) {
      if (/** @type {CodedError} */ (error).code !== code || waited >= TIMEOUT_MS) throw error;
    }
    await sleep(RETRY_MS);
  }
}

class RemoteTarget {
  /** It is not waiting for us, and so will not pause at its start. */
  startsPaused = false;
  #address;

  /**
   * @param {string} host
   * @param {number} port
   */
  constructor(host, port) {
    this.#address = `${host}:${port}`;
  }

  /** @returns {Promise<string>} The URL of its inspector. */
  async start() {
    const ask = () => once(get(`http://${this.#address}/json`, { agent: false }), 'response');
    try {
      const [response] = /** @type {[import('../../node/http/types').ClientResponse]} */ (
        await retry('ECONNREFUSED', ask)
      );
      if (response.statusCode !== 200) throw new Error(`status ${response.statusCode}`);
      const [{ webSocketDebuggerUrl }] = await json(response);
      // The address that it knows itself by need not be the one that leads there.
      return `ws://${this.#address}${new (require('../../node/url/url').URL)(webSocketDebuggerUrl).pathname}`;
    } catch (error) {
      const { message, code } = /** @type {CodedError} */ (error);
      throw ERR_DEBUGGER_STARTUP_ERROR(`failed to connect to ${this.#address}: ${message || code}`);
    }
  }

  async stop() {}

  abandon() {}
}

class LaunchedTarget {
  startsPaused = true;
  #host;
  #port;
  #words;
  /** @type {PipedChild | undefined} */
  #child;

  /**
   * @param {string} host
   * @param {number} port
   * @param {string[]} words Its command line.
   */
  constructor(host, port, words) {
    this.#host = host;
    this.#port = port;
    this.#words = words;
  }

  async #awaitFreePort() {
    try {
      await retry('EADDRINUSE', async () => {
        const server = createServer().listen(this.#port, this.#host);
        await once(server, 'listening');
        await once(server.close(), 'close');
      });
    } catch (error) {
      if (/** @type {CodedError} */ (error).code !== 'EADDRINUSE') throw error;
      throw ERR_DEBUGGER_STARTUP_ERROR(
        `Timeout (${TIMEOUT_MS}) waiting for ${this.#host}:${this.#port} to be free`,
      );
    }
  }

  /**
   * @param {(text: string) => void} onOutput
   * @returns {Promise<string>} The URL of its inspector.
   */
  async start(onOutput) {
    if (this.#port !== 0) await this.#awaitFreePort();
    const child = /** @type {PipedChild} */ (
      spawn(process.execPath, [`--inspect-brk=${this.#port}`, ...this.#words])
    );
    this.#child = child;
    for (const output of [child.stdout, child.stderr]) {
      output.setEncoding('utf8').on('data', (/** @type {string} */ text) => {
        if (this.#child === child) onOutput(text);
      });
    }
    return new Promise((resolve, reject) => {
      let said = '';
      child.stderr.on('data', function findURL(/** @type {string} */ text) {
        const match = /Debugger listening on (ws:\S+)\s/.exec((said += text));
        if (match === null) return;
        child.stderr.off('data', findURL);
        resolve(match[1]);
      });
      child.on('error', reject);
      child.on('close', () => reject(ERR_DEBUGGER_STARTUP_ERROR('The program did not start')));
    });
  }

  async stop() {
    const child = this.#child;
    this.#child = undefined;
    if (!child?.kill()) return;
    const timer = setTimeout(() => child.kill('SIGKILL'), TIMEOUT_MS);
    await once(child, 'exit');
    clearTimeout(timer);
  }

  /** The debugger is ending, and cannot wait. */
  abandon() {
    this.#child?.kill();
  }
}

module.exports = { LaunchedTarget, RemoteTarget };
