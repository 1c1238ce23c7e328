'use strict';

// Settings as objects, as entries (each id followed by its value), and packed (RFC 9113, 6.5.1).

const { Buffer } = require('../buffer');
const { ERR_INVALID_ARG_TYPE } = require('../../core/errors');
const { checkObject } = require('../../core/errors/check');
const errors = require('./errors');

/** @import { Settings } from './types' */

const MAX_UINT32 = 2 ** 32 - 1;
const MAX_CUSTOM_SETTINGS = 10;
const ENTRY_SIZE = 6;

/**
 * RFC 9113, 6.5.2, and RFC 8441. No range means a boolean.
 * @type {{ id: number, names: string[], range?: [number, number] }[]}
 */
const KNOWN = [
  { id: 1, names: ['headerTableSize'], range: [0, MAX_UINT32] },
  { id: 2, names: ['enablePush'] },
  { id: 3, names: ['maxConcurrentStreams'], range: [0, MAX_UINT32] },
  { id: 4, names: ['initialWindowSize'], range: [0, 2 ** 31 - 1] },
  { id: 5, names: ['maxFrameSize'], range: [2 ** 14, 2 ** 24 - 1] },
  { id: 6, names: ['maxHeaderListSize', 'maxHeaderSize'], range: [0, MAX_UINT32] },
  { id: 8, names: ['enableConnectProtocol'] },
];

/** What holds for a peer that has said nothing. */
function initialSettings() {
  return {
    headerTableSize: 4096,
    enablePush: true,
    initialWindowSize: 65_535,
    maxFrameSize: 16_384,
    maxConcurrentStreams: MAX_UINT32,
    maxHeaderListSize: MAX_UINT32,
    maxHeaderSize: MAX_UINT32,
    enableConnectProtocol: false,
  };
}

/** @returns {Settings} */
function getDefaultSettings() {
  return {
    __proto__: null,
    ...initialSettings(),
    maxHeaderListSize: 65_535,
    maxHeaderSize: 65_535,
  };
}

/**
 * @param {string} name
 * @param {unknown} value
 * @param {[number, number]} range
 * @returns {asserts value is number}
 */
function checkRange(name, value, [min, max]) {
  if (typeof value === 'number' && value >= min && value <= max) return;
  throw Object.assign(errors.invalidSetting(RangeError, name, value), { min, max });
}

/**
 * Checks the settings.
 * @param {unknown} settings
 * @returns {number[]}
 */
function toEntries(settings = {}) {
  checkObject(settings, 'settings');
  const entries = [];
  for (const { id, names, range } of KNOWN) {
    let value;
    for (const name of names) {
      if (settings[name] === undefined) continue;
      value = settings[name];
      if (range) checkRange(name, value, range);
      else if (typeof value !== 'boolean') throw errors.invalidSetting(TypeError, name, value);
    }
    if (value !== undefined) entries.push(id, Math.trunc(Number(value)));
  }
  if (settings.customSettings === undefined) return entries;

  checkObject(settings.customSettings, 'customSettings');
  const custom = Object.entries(settings.customSettings);
  if (custom.length > MAX_CUSTOM_SETTINGS) throw errors.ERR_HTTP2_TOO_MANY_CUSTOM_SETTINGS();
  for (const [key, value] of custom) {
    checkRange('customSettings:id', Number(key), [0, 0xffff]);
    checkRange('customSettings:value', value, [0, MAX_UINT32]);
    entries.push(Math.trunc(Number(key)), Math.trunc(value));
  }
  return entries;
}

/**
 * A copy of `settings`, changed by `entries`.
 * @param {Settings} settings
 * @param {number[]} entries
 * @param {(id: number, isCustom: boolean) => boolean | undefined} [accepts]
 */
function withEntries(settings, entries, accepts = () => true) {
  const changed = { ...settings };
  if (changed.customSettings) changed.customSettings = { ...changed.customSettings };
  for (let index = 0; index < entries.length; index += 2) {
    const id = entries[index];
    const value = entries[index + 1];
    const known = KNOWN.find((setting) => setting.id === id);
    if (!accepts(id, known === undefined)) continue;
    if (known === undefined) (changed.customSettings ??= {})[id] = value;
    else for (const name of known.names) changed[name] = known.range ? value : value !== 0;
  }
  return changed;
}

/** @param {unknown} [settings] */
function getPackedSettings(settings) {
  const entries = toEntries(settings);
  const packed = Buffer.alloc((entries.length / 2) * ENTRY_SIZE);
  for (let index = 0, at = 0; index < entries.length; index += 2, at += ENTRY_SIZE) {
    packed.writeUInt16BE(entries[index], at);
    packed.writeUInt32BE(entries[index + 1], at + 2);
  }
  return packed;
}

/**
 * @param {unknown} buf Each element is one byte, whatever the array's type.
 * @param {{ validate?: boolean }} [options]
 */
function getUnpackedSettings(buf, options = undefined) {
  if (!ArrayBuffer.isView(buf) || buf instanceof DataView) {
    throw ERR_INVALID_ARG_TYPE('buf', ['Buffer', 'TypedArray'], buf);
  }
  const packed = Buffer.from(buf);
  if (packed.length % ENTRY_SIZE !== 0) throw errors.ERR_HTTP2_INVALID_PACKED_SETTINGS_LENGTH();
  const entries = [];
  for (let at = 0; at < packed.length; at += ENTRY_SIZE) {
    entries.push(packed.readUInt16BE(at), packed.readUInt32BE(at + 2));
  }
  const settings = withEntries({}, entries);
  if (options?.validate) toEntries(settings);
  return settings;
}

module.exports = {
  MAX_CUSTOM_SETTINGS,
  getDefaultSettings,
  getPackedSettings,
  getUnpackedSettings,
  initialSettings,
  toEntries,
  withEntries,
};
