'use strict';

/**
 * The options of a test that Node fails on purpose. `cargo xtask test --on-node` prints the reason.
 */
const differsFromNode = (reason) => ({ skip: !process.versions.gyre && `gyre differs: ${reason}` });

module.exports = { differsFromNode };
