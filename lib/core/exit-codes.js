'use strict';

/** Node's exit code for a wrong command line. */
const INVALID_ARGUMENT = 9;

module.exports = { INVALID_ARGUMENT };
