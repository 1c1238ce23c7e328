'use strict';

// Reads a head or trailer section in the layout of crates/formats/http1/src/packed.rs. The section
// is one string.

const native = require('native:http');

const { KEEP_ALIVE, UPGRADE, BODY, HOST, EXPECT, FRAMED } = native.HeadFlag;

/** V8 copies a slice that is shorter than this. */
const MIN_SHARED_SLICE = 13;

const { PREFIX } = native.Layout;
const EMPTY_SECTION = '\0'.repeat(PREFIX);

/**
 * The engine's one copy of a string, which compares by identity and is quick as a property key.
 * @param {string} text
 */
function intern(text) {
  return Object.keys({ [text]: true })[0];
}

/** @type {string[]} */
const METHODS = native.methods().map(intern);
const HTTP_METHODS = METHODS.slice(0, native.httpMethodCount());
/** @type {string[]} */
const FIELD_NAMES = native.fieldNames().map(intern);
/** The same, as in `Content-Type`. */
const CAPITALISED_NAMES = FIELD_NAMES.map((name) => {
  const words = name.split('-').map((word) => word.charAt(0).toUpperCase() + word.slice(1));
  return intern(words.join('-'));
});
const KEYS = new Map(
  [...FIELD_NAMES, ...CAPITALISED_NAMES].map((it) => [it, intern(it.toLowerCase())]),
);
const LOWER_CASE_A = 0x61;

/**
 * @param {string} section
 * @param {number} at
 */
function lengthAt(section, at) {
  return (
    section.charCodeAt(at) | (section.charCodeAt(at + 1) << 8) | (section.charCodeAt(at + 2) << 16)
  );
}

/**
 * A part that the program may keep. A long slice would keep the whole section, cookies and all.
 * @param {string} section
 * @param {number} start
 * @param {number} end
 * @returns {string}
 */
function copyOf(section, start, end) {
  if (end - start < MIN_SHARED_SLICE) return section.slice(start, end);
  return native.copyPart(section, start, end);
}

/** @param {string} section */
function flagsOf(section) {
  return section.charCodeAt(0);
}

/**
 * Ten times the major version, plus the minor.
 * @param {string} section
 */
function versionOf(section) {
  return section.charCodeAt(1);
}

/**
 * The status, or the method's index in `METHODS`.
 * @param {string} section
 */
function codeOf(section) {
  return section.charCodeAt(2) | (section.charCodeAt(3) << 8);
}

/**
 * The request's target or the response's reason.
 * @param {string} section
 */
function textOf(section) {
  return copyOf(section, PREFIX, PREFIX + lengthAt(section, 4));
}

/**
 * Calls `visit` with each field.
 * @template T
 * @param {string} section
 * @param {boolean} lowerCase Whether names are wanted in lower case or as they were sent.
 * @param {(target: T, name: string, value: string) => void} visit
 * @param {T} target
 * @returns {T}
 */
function forEachField(section, lowerCase, visit, target) {
  for (let at = PREFIX + lengthAt(section, 4); at < section.length;) {
    const id = section.charCodeAt(at);
    const valueAt = at + PREFIX + lengthAt(section, at + 1);
    const end = valueAt + lengthAt(section, at + 4);
    const isLower = lowerCase || section.charCodeAt(at + PREFIX) >= LOWER_CASE_A;
    let name = (isLower ? FIELD_NAMES : CAPITALISED_NAMES)[id];
    if (id === 0 || !(lowerCase || section.startsWith(name, at + PREFIX))) {
      name = copyOf(section, at + PREFIX, valueAt);
      if (lowerCase) name = name.toLowerCase();
    }
    visit(target, name, copyOf(section, valueAt, end));
    at = end;
  }
  return target;
}

/**
 * The first value of a common field, without building the others.
 * @param {string} section
 * @param {number} id An index in `FIELD_NAMES`.
 */
function findField(section, id) {
  for (let at = PREFIX + lengthAt(section, 4); at < section.length;) {
    const valueAt = at + PREFIX + lengthAt(section, at + 1);
    const end = valueAt + lengthAt(section, at + 4);
    if (section.charCodeAt(at) === id) return copyOf(section, valueAt, end);
    at = end;
  }
  return undefined;
}

/**
 * @param {string[]} list
 * @param {string} name
 * @param {string} value
 */
function pushField(list, name, value) {
  list.push(name, value);
}

/**
 * Names and values in turn, as they were sent.
 * @param {string} section
 * @returns {string[]}
 */
function rawFieldsOf(section) {
  return forEachField(section, false, pushField, []);
}

/**
 * A field's name in lower case.
 * @param {string} name
 */
function keyOf(name) {
  return KEYS.get(name) ?? name.toLowerCase();
}

module.exports = {
  BODY,
  EMPTY_SECTION,
  EXPECT,
  FIELD_NAMES,
  FRAMED,
  HOST,
  HTTP_METHODS,
  KEEP_ALIVE,
  METHODS,
  UPGRADE,
  codeOf,
  findField,
  flagsOf,
  forEachField,
  intern,
  keyOf,
  rawFieldsOf,
  textOf,
  versionOf,
};
