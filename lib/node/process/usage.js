'use strict';

// The time and memory that the process uses.

const native = require('native:process');
const { codedError } = require('../../core/errors/define');
const { checkNumber, checkObject } = require('../../core/errors/check');
const { wrongValue } = require('../../core/errors/wording');
const { words } = require('../../core/words');

/** @typedef {{ user: number, system: number }} CpuUsage In microseconds. */

const RESOURCES = words(`userCPUTime systemCPUTime maxRSS sharedMemorySize unsharedDataSize
  unsharedStackSize minorPageFault majorPageFault swappedOut fsRead fsWrite ipcSent ipcReceived
  signalsCount voluntaryContextSwitches involuntaryContextSwitches`);
const NO_USAGE = Object.fromEntries(RESOURCES.map((name) => [name, 0]));

/**
 * @param {boolean} ofThread
 * @param {CpuUsage | undefined} previous
 */
function processorTime(ofThread, previous) {
  const [user, system] = native.resourceUsage(ofThread);
  if (!previous) return { user, system };
  checkObject(previous, 'prevValue');
  for (const kind of /** @type {const} */ (['user', 'system'])) {
    const time = previous[kind];
    checkNumber(time, `prevValue.${kind}`);
    if (!(time >= 0 && time <= Number.MAX_SAFE_INTEGER)) {
      throw codedError('ERR_INVALID_ARG_VALUE', RangeError, wrongValue(`prevValue.${kind}`, time));
    }
  }
  return { user: user - previous.user, system: system - previous.system };
}

/** @param {CpuUsage} [previous] */
const cpuUsage = (previous) => processorTime(false, previous);

/** @param {CpuUsage} [previous] */
const threadCpuUsage = (previous) => processorTime(true, previous);

function resourceUsage() {
  const figures = native.resourceUsage(false);
  const usage = { ...NO_USAGE };
  for (let i = 0; i < RESOURCES.length; i++) usage[RESOURCES[i]] = figures[i];
  return usage;
}

function memoryUsage() {
  const [heapTotal, heapUsed, external, arrayBuffers] = native.heapUsage();
  return { rss: native.residentMemory(), heapTotal, heapUsed, external, arrayBuffers };
}
memoryUsage.rss = () => native.residentMemory();

module.exports = {
  availableMemory: native.availableMemory,
  constrainedMemory: native.constrainedMemory,
  cpuUsage,
  memoryUsage,
  resourceUsage,
  threadCpuUsage,
};
