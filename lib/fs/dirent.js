'use strict';

const { Buffer } = require('../buffer');
const { join } = require('../path');
const constants = require('./constants');

const kType = Symbol('type');

/** @typedef {import('./arguments').Path} Path */

class Dirent {
  /**
   * @param {any} name
   * @param {number} type
   * @param {Path} parentPath
   */
  constructor(name, type, parentPath) {
    this.name = name;
    this.parentPath = parentPath;
    this[kType] = type;
  }
  isDirectory() {
    return this[kType] === constants.UV_DIRENT_DIR;
  }
  isFile() {
    return this[kType] === constants.UV_DIRENT_FILE;
  }
  isBlockDevice() {
    return this[kType] === constants.UV_DIRENT_BLOCK;
  }
  isCharacterDevice() {
    return this[kType] === constants.UV_DIRENT_CHAR;
  }
  isSymbolicLink() {
    return this[kType] === constants.UV_DIRENT_LINK;
  }
  isFIFO() {
    return this[kType] === constants.UV_DIRENT_FIFO;
  }
  isSocket() {
    return this[kType] === constants.UV_DIRENT_SOCKET;
  }
}

/**
 * The path of an entry, as bytes if either part is.
 * @param {Path} folder
 * @param {Path} name
 * @returns {Path}
 */
function childPath(folder, name) {
  if (typeof folder === 'string' && typeof name === 'string') return join(folder, name);
  return Buffer.concat([folder, '/', name].map((part) => Buffer.from(part)));
}

/**
 * @param {Path} root
 * @param {any[]} listing From the binding: each entry's name and type. A type of -1 marks the
 *   path, below the root, of the folder that holds the entries after it.
 */
function toDirents(root, listing) {
  const dirents = [];
  let parent = root;
  for (let i = 0; i < listing.length; i += 2) {
    if (listing[i + 1] < 0) parent = childPath(root, listing[i]);
    else dirents.push(new Dirent(listing[i], listing[i + 1], parent));
  }
  return dirents;
}

/** The type of an entry, by the four bits of a mode that tell it. */
const TYPES = [0, 4, 6, 0, 2, 0, 7, 0, 1, 0, 3, 0, 5, 0, 0, 0];

/** @param {{ mode: number | bigint }} stats */
function typeOfStats({ mode }) {
  return TYPES[(Number(mode) & constants.S_IFMT) >> 12];
}

module.exports = { Dirent, childPath, toDirents, typeOfStats };
