'use strict';

const message = 'sys is deprecated. Use `node:util` instead.';
require('../process').emitWarning(message, 'DeprecationWarning', 'DEP0025');

module.exports = require('../util');
