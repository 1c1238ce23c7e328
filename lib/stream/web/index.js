'use strict';

const controllers = require('./controllers');
const { ReadableStream } = require('./readable');
const readers = require('./readers');
const strategies = require('./strategies');
const transform = require('./transform');
const writable = require('./writable');

module.exports = {
  ReadableStream,
  ReadableStreamDefaultReader: readers.ReadableStreamDefaultReader,
  ReadableStreamBYOBReader: readers.ReadableStreamBYOBReader,
  ReadableStreamBYOBRequest: controllers.ReadableStreamBYOBRequest,
  ReadableByteStreamController: controllers.ReadableByteStreamController,
  ReadableStreamDefaultController: controllers.ReadableStreamDefaultController,
  TransformStream: transform.TransformStream,
  TransformStreamDefaultController: transform.TransformStreamDefaultController,
  WritableStream: writable.WritableStream,
  WritableStreamDefaultWriter: writable.WritableStreamDefaultWriter,
  WritableStreamDefaultController: writable.WritableStreamDefaultController,
  ...strategies,
};
