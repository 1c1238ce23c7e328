'use strict';

// Facts about the machine and its user, which the binding reads from the system.

const native = require('native:os');
const { trustedVariable } = require('native:process');
const { checkInt32 } = require('../../core/errors/check');
const { errnoMessage, errnoName, systemError } = require('../../core/errors/system');
const { withLength } = require('../../core/members');
const process = require('../../core/process');
const constants = require('./constants');

/**
 * Calls the binding, and words a failure as this module's errors are worded.
 * @template T
 * @param {() => T} call
 */
function ask(call) {
  try {
    return call();
  } catch (error) {
    const { errno, syscall } = /** @type {import('../../core/errors/system').ErrnoError} */ (error);
    if (syscall === undefined) throw error;
    const info = { errno, code: errnoName(errno), message: errnoMessage(errno), syscall };
    throw systemError('ERR_SYSTEM_ERROR', 'A system error occurred', info);
  }
}

/**
 * @typedef {object} InterfaceAddress
 * @property {string} address
 * @property {string} netmask
 * @property {string} family
 * @property {string} mac
 * @property {boolean} internal
 * @property {string} cidr
 * @property {number} [scopeid] Only for IPv6.
 */

/** @param {[string, number, number[]]} row */
function toCpu([model, speed, [user, nice, sys, idle, irq]]) {
  return { model, speed, times: { user, nice, sys, idle, irq } };
}

/** @type {string[] | undefined} */
let names;
const kernelNames = () => (names ??= native.names());

const os = {
  arch: () => process.arch,
  availableParallelism: () => native.availableParallelism(),
  cpus: () => native.cpus().map(toCpu),
  endianness: () => (new Uint8Array(Uint16Array.of(1).buffer)[0] === 1 ? 'LE' : 'BE'),
  freemem: () => native.freeMemory(),

  getPriority(pid = 0) {
    checkInt32(pid, 'pid');
    return ask(() => native.priority(pid));
  },

  homedir: () => native.homeVariable() ?? userInfo().homedir,
  hostname: () => native.hostName(),
  loadavg: () => native.loadAverage(),

  networkInterfaces() {
    /** @type {Record<string, InterfaceAddress[]>} */
    const interfaces = {};
    /** @type {[texts: string[], internal: boolean, prefix: number, scopeid: number][]} */
    const rows = ask(() => native.interfaces());
    for (const [texts, internal, prefix, scopeid] of rows) {
      const [name, address, netmask, mac] = texts;
      const family = address.includes(':') ? 'IPv6' : 'IPv4';
      const entry = { address, netmask, family, mac, internal, cidr: `${address}/${prefix}` };
      (interfaces[name] ??= []).push(family === 'IPv6' ? { ...entry, scopeid } : entry);
    }
    return interfaces;
  },

  platform: () => process.platform,
  release: () => kernelNames()[2],

  /**
   * @param {number} pid May be left out, for this process.
   * @param {number} [priority]
   */
  setPriority(pid, priority) {
    if (priority === undefined) [pid, priority] = [0, pid];
    checkInt32(pid, 'pid');
    checkInt32(priority, 'priority', -20, 19);
    ask(() => native.setPriority(pid, priority));
  },

  tmpdir() {
    const folder =
      trustedVariable('TMPDIR') || trustedVariable('TMP') || trustedVariable('TEMP') || '/tmp';
    return folder.length > 1 && folder.endsWith('/') ? folder.slice(0, -1) : folder;
  },

  totalmem: () => native.totalMemory(),
  type: () => kernelNames()[0],

  /** @param {{ encoding?: string }} [options] */
  userInfo(options) {
    const { normalizeEncoding } = require('../buffer/encodings');
    const encoding = options?.encoding;
    const [uid, gid, fields] = ask(() => native.user());
    const [username, homedir, shell] = fields.map((/** @type {Buffer} */ bytes) =>
      encoding === 'buffer' ? bytes : bytes.toString(normalizeEncoding(encoding)),
    );
    return Object.assign(Object.create(null), { uid, gid, username, homedir, shell });
  },

  uptime: () => native.uptime(),
  version: () => kernelNames()[3],
  machine: () => kernelNames()[4],
};

// Code that forgets the parentheses, as in `${os.tmpdir}`, gets the value.
const { cpus, getPriority, loadavg, networkInterfaces, setPriority, userInfo } = os;
/** @type {Function[]} */
const compound = [cpus, getPriority, loadavg, networkInterfaces, setPriority, userInfo];
for (const getter of Object.values(os)) {
  if (!compound.includes(getter)) Reflect.set(getter, Symbol.toPrimitive, () => getter());
}

// In Node, these are wrappers that hide their frames, and have the bare function as a member.
for (const getter of [os.homedir, os.hostname, os.uptime]) {
  Reflect.set(getter, 'withoutStackTrace', () => getter());
}
withLength(getPriority, 1);

module.exports = Object.defineProperties(os, {
  constants: { value: constants, enumerable: true },
  EOL: { value: '\n', enumerable: true, configurable: true },
  devNull: { value: '/dev/null', enumerable: true, configurable: true },
});
