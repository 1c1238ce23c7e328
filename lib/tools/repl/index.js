'use strict';

// `node:repl`. A `REPLServer` is a readline interface that gathers lines into inputs (`server.js`)
// and runs each as a script (`evaluate.js`). V8 answers all questions of syntax (`syntax.js`), and
// its inspector runs the inputs that await (`realm.js`).

const { builtinIds } = require('../../core/builtins');
const { option } = require('../../core/options');
const { Recoverable } = require('./errors');
const { REPL_MODE_SLOPPY, REPL_MODE_STRICT } = require('./evaluate');
const { REPLServer, writer } = require('./server');
const { isValidSyntax } = require('./syntax');

/** @type {(...args: import('./server').Arguments) => REPLServer} */
function start(prompt, stream, evaluator, useGlobal, ignoreUndefined, replMode) {
  return new REPLServer(prompt, stream, evaluator, useGlobal, ignoreUndefined, replMode);
}

module.exports = {
  start,
  writer,
  REPLServer,
  REPL_MODE_SLOPPY,
  REPL_MODE_STRICT,
  Recoverable,
  isValidSyntax,
};

/** @type {(owner: object, name: string, get: (this: REPLServer) => unknown, text: string, code: string) => void} */
function defineOutdated(owner, name, get, text, code) {
  const warns = option('--pending-deprecation');
  Object.defineProperty(owner, name, {
    get: warns ? require('../../core/deprecate').deprecate(get, text, code) : get,
    set(value) {
      Object.defineProperty(this, name, { value, writable: true, configurable: true });
    },
    configurable: true,
  });
}

const publicModules = builtinIds.filter((id) => !/^_|:/.test(id));
for (const [name, code] of Object.entries({ builtinModules: 'DEP0191', _builtinLibs: 'DEP0142' })) {
  const text = `repl.${name} is deprecated. Check module.builtinModules instead`;
  defineOutdated(module.exports, name, () => publicModules, text, code);
}
for (const side of /** @type {const} */ (['input', 'output'])) {
  const text =
    'repl.inputStream and repl.outputStream are deprecated. Use repl.input and repl.output instead';
  /** @this {REPLServer} */
  const get = function () {
    return this[side];
  };
  defineOutdated(REPLServer.prototype, `${side}Stream`, get, text, 'DEP0141');
}
