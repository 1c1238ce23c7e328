'use strict';

const binding = require('native:sqlite');
const { markAsHostObject, refuseCloning } = require('../../core/cloneable');
const {
  INTERNAL,
  databasePath,
  errorOf,
  expect,
  flag,
  invalidState,
  invalidType,
  invalidValue,
  isInt32,
  outOfRange,
  ownGetters,
  setting,
  publicClass,
} = require('./arguments');
const { Connection, connectionGetters } = require('./connection');
const { limitsView, readLimits } = require('./limits');
const { Query, readSettings } = require('./query');
const { Session, applyChangeset } = require('./session');
const { Statement } = require('./statement');

/** @import { Members } from './arguments' */

const functions = () => require('./functions');

/** @param {Members} options */
function readConfiguration(options) {
  const allowsExtensions = flag(options, 'allowExtension');
  if (allowsExtensions && require('native:permission').enforces()) {
    const message = 'Cannot load SQLite extensions when the permission model is enabled.';
    throw errorOf(Error, 'ERR_LOAD_SQLITE_EXTENSION')(message);
  }
  const allowsQuotedStrings = flag(options, 'enableDoubleQuotedStringLiterals');
  return {
    isReadOnly: flag(options, 'readOnly'),
    timeout: setting(options, 'timeout', 'an integer', 0),
    settings: readSettings(options),
    limits: readLimits(options),
    switches: {
      defensive: flag(options, 'defensive', true),
      extensions: allowsExtensions,
      foreignKeys: flag(options, 'enableForeignKeyConstraints', true),
      quotedStringsInQueries: allowsQuotedStrings,
      quotedStringsInSchema: allowsQuotedStrings,
    },
  };
}

class Database {
  #path;
  #configuration;
  /** @type {Connection | undefined} */
  #connection;
  #loadsExtensions = false;
  /** @type {object | undefined} */
  #limits;

  #connect = () => {
    if (this.#connection === undefined) throw invalidState('database is not open');
    return this.#connection;
  };

  /** @type {(self: Database) => void} */
  static #addGetters = ownGetters({
    isOpen: (self) => self.#connection !== undefined,
    isTransaction: (self) => binding.isInTransaction(self.#connect().handle),
    limits: (self) => (self.#limits ??= limitsView(self.#connect)),
  });

  /**
   * @param {unknown} path
   * @param {Members} [options]
   */
  constructor(path, options = {}) {
    this.#path = databasePath(path);
    const opens = flag(expect(options, 'options', 'an object'), 'open', true);
    this.#configuration = readConfiguration(options);
    Database.#addGetters(this);
    Reflect.set(this, Symbol.for('sqlite-type'), 'node:sqlite');
    connectionGetters.set(this, this.#connect);
    if (opens) this.#open();
  }

  #open() {
    const { isReadOnly, limits, switches, timeout } = this.#configuration;
    const handle = binding.open(this.#path, isReadOnly, timeout);
    for (const [name, isOn] of Object.entries(switches)) binding.configure(handle, name, isOn);
    limits.forEach((value, which) => binding.limit(handle, which, value));
    this.#loadsExtensions = switches.extensions;
    this.#connection = new Connection(handle, this);
  }

  /** @type {(call: Function, ...args: unknown[]) => unknown} */
  #perform(call, ...args) {
    const connection = this.#connect();
    return connection.perform(call, connection.handle, ...args);
  }

  open() {
    if (this.#connection !== undefined) throw invalidState('database is already open');
    this.#open();
  }

  close() {
    binding.close(this.#connect().handle);
    this.#connection = undefined;
  }

  /**
   * @param {string} sql
   * @param {Members} [options]
   */
  prepare(sql, options = {}) {
    const connection = this.#connect();
    expect(sql, 'sql', 'a string');
    const settings = readSettings(
      expect(options, 'options', 'an object'),
      this.#configuration.settings,
    );
    return new Statement(
      INTERNAL,
      new Query(connection, sql, settings, flag(options, 'persistent')),
    );
  }

  /** @param {unknown} sql */
  exec(sql) {
    this.#connect();
    this.#perform(binding.exec, expect(sql, 'sql', 'a string'));
  }

  /**
   * @param {string} name
   * @param {...unknown} rest The function, perhaps after options.
   */
  function(name, ...rest) {
    const [options, body] = rest.length < 2 ? [{}, rest[0]] : rest;
    functions().defineFunction(
      this.#connect(),
      name,
      /** @type {Members} */ (options),
      /** @type {Function} */ (body),
    );
  }

  /** @param {number} [maxSize] */
  createTagStore(maxSize = 1000) {
    this.#connect();
    if (!isInt32(maxSize) || maxSize <= 0) {
      const fail = typeof maxSize === 'number' ? outOfRange : invalidType;
      throw fail('The "maxSize" argument must be a positive integer.');
    }
    const { SQLTagStore } = require('./tag-store');
    return new SQLTagStore(INTERNAL, this, maxSize, this.#configuration.settings);
  }

  /** @param {unknown} [dbName] */
  location(dbName = 'main') {
    return binding.location(this.#connect().handle, expect(dbName, 'dbName', 'a string')) || null;
  }

  /** @type {(name: string, options: Members) => void} */
  aggregate(name, options) {
    functions().defineAggregate(this.#connect(), name, options);
  }

  /** @param {Members} [options] */
  createSession(options = {}) {
    return new Session(INTERNAL, this.#connect, options);
  }

  /** @type {(changeset: unknown, options?: Members) => boolean} */
  applyChangeset(changeset, options = {}) {
    return applyChangeset(this.#connect(), changeset, options);
  }

  /** @param {boolean} allow */
  enableLoadExtension(allow) {
    const { handle } = this.#connect();
    if (expect(allow, 'allow', 'a boolean') && !this.#configuration.switches.extensions) {
      throw invalidState(
        'Cannot enable extension loading because it was disabled at database creation.',
      );
    }
    binding.configure(handle, 'extensions', allow);
    this.#loadsExtensions = allow;
  }

  /** @param {unknown} active */
  enableDefensive(active) {
    binding.configure(this.#connect().handle, 'defensive', expect(active, 'active', 'a boolean'));
  }

  /** @type {(path: unknown, entryPoint?: unknown) => void} */
  loadExtension(path, entryPoint) {
    this.#connect();
    if (!this.#loadsExtensions) throw invalidState('extension loading is not allowed');
    expect(path, 'path', 'a string');
    if (entryPoint !== undefined) expect(entryPoint, 'entryPoint', 'a string');
    this.#perform(binding.loadExtension, path, entryPoint);
  }

  /** @param {unknown} [dbName] */
  serialize(dbName = 'main') {
    return this.#perform(binding.serialize, expect(dbName, 'dbName', 'a string'));
  }

  /** @type {(buffer: unknown, options?: Members) => void} */
  deserialize(buffer, options = {}) {
    this.#connect();
    if (expect(buffer, 'buffer', 'a Uint8Array').byteLength === 0) {
      throw invalidValue('The "buffer" argument must not be empty.');
    }
    const schema = setting(expect(options, 'options', 'an object'), 'dbName', 'a string', 'main');
    this.#perform(binding.deserialize, schema, buffer);
  }

  /** @param {Function | null} callback */
  setAuthorizer(callback) {
    functions().setAuthorizer(this.#connect(), callback);
  }

  /** @type {(name: string, options: Members) => void} */
  createModule(name, options) {
    functions().defineModule(this.#connect(), name, options);
  }

  [Symbol.dispose]() {
    if (this.#connection !== undefined) this.close();
  }
}
refuseCloning(Database);
markAsHostObject(Database);

const needsNew = () =>
  errorOf(TypeError, 'ERR_CONSTRUCT_CALL_REQUIRED')('Cannot call constructor without `new`');

module.exports = { Database: publicClass(Database, needsNew) };
