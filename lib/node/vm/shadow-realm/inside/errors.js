'use strict';

const { codedError } = require('../../../../core/errors/define');

/** @type {Record<string, ErrorConstructor | undefined>} */
const KINDS = { RangeError, SyntaxError, TypeError };

/**
 * The loader's shared parts throw the main realm's errors, which must not reach this realm's code.
 * @param {unknown} thrown
 */
function asOwnError(thrown) {
  if (!Error.isError(thrown) || thrown instanceof Error) return thrown;
  const { code, message, name } = Object(thrown);
  const error = new (KINDS[name] ?? Error)(message);
  return code === undefined ? error : Object.assign(error, { code });
}

/** @type {(specifier: string, parent: string) => Error} */
function noBuiltin(specifier, parent) {
  return specifier.startsWith('node:')
    ? codedError('ERR_UNKNOWN_BUILTIN_MODULE', Error, `No such built-in module: ${specifier}`)
    : codedError(
        'ERR_MODULE_NOT_FOUND',
        Error,
        `Cannot find package '${specifier}' imported from ${parent}`,
      );
}

module.exports = { asOwnError, noBuiltin };
