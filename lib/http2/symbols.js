'use strict';

module.exports = {
  /** The private side of a session, and of a stream. */
  kLink: Symbol('link'),
  kExchange: Symbol('exchange'),
  /** A server's. */
  kOptions: Symbol('options'),
  sensitiveHeaders: Symbol('sensitiveHeaders'),
};
