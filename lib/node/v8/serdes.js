'use strict';

// V8's serialisation format, with Node's way of writing typed arrays.

const native = require('native:v8');
const { Buffer } = require('../buffer');
const { checkBytes } = require('../../core/errors/check');
const { kHost, refuseCloning } = require('../../core/cloneable');
const { codedError } = require('../../core/errors/define');
const { nativeClass } = require('../../core/members');
const { exposeMembers } = require('../../core/webidl');

/** Views by the number that stands for each in the format. */
const VIEWS = [
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
  DataView,
  Buffer,
  BigInt64Array,
  BigUint64Array,
  Float16Array,
];

/**
 * @template T
 * @param {T | undefined} value
 * @param {string} method
 */
function orFail(value, method) {
  if (value === undefined) throw new Error(`${method}() failed`);
  return value;
}

class Serializer {
  #native = native.newSerializer(kHost);

  /** What V8 calls back. */
  #hooks = {
    cloneError: (/** @type {string} */ message) => this._getDataCloneError(message),
    writeHost: (/** @type {object} */ object) => this.#delegate('_writeHostObject', object),
    sharedBufferId: (/** @type {object} */ buffer) =>
      this.#delegate('_getSharedArrayBufferId', buffer),
  };

  /**
   * @param {string} method One that a subclass may have.
   * @param {object} object
   */
  #delegate(method, object) {
    if (method in this)
      return /** @type {this & Record<string, Function>} */ (this)[method](object);
    throw this.#hooks.cloneError(`#<${object.constructor?.name ?? 'Object'}> could not be cloned.`);
  }

  /** @param {string} message */
  _getDataCloneError(message) {
    return new Error(message);
  }

  writeHeader() {
    native.writeHeader(this.#native);
  }

  /** @param {unknown} value */
  writeValue(value) {
    return native.writeValue(this.#native, this.#hooks, value);
  }

  releaseBuffer() {
    return native.release(this.#native);
  }

  /** @type {(id: number, buffer: ArrayBuffer) => void} */
  transferArrayBuffer(id, buffer) {
    native.writeTransferred(this.#native, +id, buffer);
  }

  /** @param {number} value */
  writeUint32(value) {
    native.writeInteger(this.#native, 0, +value);
  }

  /** @type {(high: number, low: number) => void} */
  writeUint64(high, low) {
    native.writeInteger(this.#native, +high, +low);
  }

  /** @param {number} value */
  writeDouble(value) {
    native.writeDouble(this.#native, +value);
  }

  /** @param {ArrayBufferView} source */
  writeRawBytes(source) {
    checkBytes(source, 'source');
    native.writeBytes(this.#native, source);
  }

  /** @param {boolean} flag */
  _setTreatArrayBufferViewsAsHostObjects(flag) {
    native.treatViewsAsHostObjects(this.#native, flag);
  }
}

class Deserializer {
  #native;

  /** What V8 calls back. */
  #hooks = {
    readHost: () => {
      const object = /** @type {{ _readHostObject?(): unknown }} */ (this)._readHostObject?.();
      if (Object(object) !== object) throw new TypeError('readHostObject must return an object');
      return object;
    },
  };

  /** @param {ArrayBufferView} buffer */
  constructor(buffer) {
    checkBytes(buffer);
    this.buffer = buffer;
    this.#native = native.newDeserializer(buffer);
  }

  readHeader() {
    return native.readHeader(this.#native);
  }

  readValue() {
    return native.readValue(this.#native, this.#hooks);
  }

  getWireFormatVersion() {
    return native.wireFormatVersion(this.#native);
  }

  /** @type {(id: number, buffer: ArrayBufferLike) => void} */
  transferArrayBuffer(id, buffer) {
    native.readTransferred(this.#native, +id, buffer);
  }

  readUint32() {
    return orFail(native.readInteger(this.#native), 'ReadUint32')[1];
  }

  readUint64() {
    return orFail(native.readInteger(this.#native), 'ReadUint64');
  }

  readDouble() {
    return orFail(native.readDouble(this.#native), 'ReadDouble');
  }

  /** @param {number} length */
  readRawBytes(length) {
    return orFail(native.readBytes(this.#native, +length), 'ReadRawBytes');
  }
}

/**
 * @template {Function} C
 * @param {C} Class
 */
function publish(Class) {
  refuseCloning(Class);
  exposeMembers(Class);
  const message = `Class constructor ${Class.name} cannot be invoked without 'new'`;
  return nativeClass(Class, () => codedError('ERR_CONSTRUCT_CALL_REQUIRED', TypeError, message));
}

const PublicSerializer = publish(Serializer);
const PublicDeserializer = publish(Deserializer);

/** Writes only the part of a buffer that a view covers, and keeps a Buffer a Buffer. */
class DefaultSerializer extends PublicSerializer {
  constructor() {
    super();
    this._setTreatArrayBufferViewsAsHostObjects(true);
  }

  /**
   * @param {ArrayBufferView & { [Symbol.toStringTag]?: string }} view Or another host object, to
   *   refuse.
   */
  _writeHostObject(view) {
    const name = view.constructor === Buffer ? 'Buffer' : view[Symbol.toStringTag];
    const kind = ArrayBuffer.isView(view) ? VIEWS.findIndex((View) => View.name === name) : -1;
    if (kind < 0) {
      throw this._getDataCloneError(
        `Unserializable host object: ${require('../../core/inspect').inspect(view)}`,
      );
    }
    this.writeUint32(kind);
    this.writeUint32(view.byteLength);
    this.writeRawBytes(view);
  }
}

class DefaultDeserializer extends PublicDeserializer {
  _readHostObject() {
    /** @type {(new (memory: ArrayBuffer) => ArrayBufferView) | undefined} */
    const View = VIEWS[this.readUint32()];
    const bytes = this.readRawBytes(this.readUint32());
    if (View === undefined) throw new Error('Unable to deserialize cloned data.');
    return View === Buffer ? bytes : new View(bytes.buffer);
  }
}

/** @param {unknown} value */
function serialize(value) {
  const serializer = new DefaultSerializer();
  serializer.writeHeader();
  serializer.writeValue(value);
  return serializer.releaseBuffer();
}

/** @param {ArrayBufferView} buffer */
function deserialize(buffer) {
  const deserializer = new DefaultDeserializer(buffer);
  deserializer.readHeader();
  return deserializer.readValue();
}

module.exports = {
  DefaultDeserializer,
  DefaultSerializer,
  Deserializer: PublicDeserializer,
  Serializer: PublicSerializer,
  deserialize,
  serialize,
};
