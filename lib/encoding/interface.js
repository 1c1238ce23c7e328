'use strict';

/**
 * Gives a class the shape of a Web IDL interface: enumerable members and a string tag.
 * @param {Function} Class
 */
function exposeInterface(Class) {
  const { prototype } = Class;
  for (const name of Object.getOwnPropertyNames(prototype)) {
    if (name !== 'constructor') Object.defineProperty(prototype, name, { enumerable: true });
  }
  Object.defineProperty(prototype, Symbol.toStringTag, { value: Class.name, configurable: true });
}

module.exports = { exposeInterface };
