'use strict';

const { builtinIds } = require('../boot/builtins');
const { Recoverable } = require('./errors');
const { REPL_MODE_SLOPPY, REPL_MODE_STRICT } = require('./evaluate');
const { REPLServer, writer } = require('./server');
const { isValidSyntax } = require('./syntax');

module.exports = {
  start: (/** @type {any[]} */ ...args) => new REPLServer(...args),
  writer,
  REPLServer,
  REPL_MODE_SLOPPY,
  REPL_MODE_STRICT,
  Recoverable,
  isValidSyntax,
};

const publicModules = builtinIds.filter((id) => !/^_|:/.test(id));
for (const name of ['builtinModules', '_builtinLibs']) {
  Object.defineProperty(module.exports, name, { value: publicModules, writable: true, configurable: true });
}
