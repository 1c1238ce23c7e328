'use strict';

// For the tests of what `cargo xtask dist` makes. `cargo xtask test` makes it first.

const fs = require('node:fs');
const path = require('node:path');

const ROOT = path.join(__dirname, '../..');
const DIST = path.resolve(ROOT, process.env.CARGO_TARGET_DIR ?? 'target', 'dist');
const PLATFORM = `${process.platform}-${process.arch}`;
const { gyre: VERSION } = process.versions;
const ARCHIVE = `gyre-${VERSION}-${PLATFORM}`;

/** Copies a package of these tests, and all that it depends on. */
function copyPackage(name, project) {
  const [from, to] = [__dirname, project].map((at) => path.join(at, 'node_modules', name));
  if (fs.existsSync(to) || !fs.existsSync(from)) return;
  fs.cpSync(from, to, { recursive: true });
  for (const file of fs.globSync('{,node_modules/*/}package.json', { cwd: from })) {
    const { dependencies = {} } = require(path.join(from, file));
    for (const dependency of Object.keys(dependencies)) copyPackage(dependency, project);
  }
}

function installExpressExample(folder) {
  fs.cpSync(path.join(ROOT, 'examples/express'), folder, { recursive: true });
  copyPackage('express', folder);
}

module.exports = { ARCHIVE, DIST, PLATFORM, VERSION, installExpressExample };
