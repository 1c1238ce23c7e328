'use strict';

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

/**
 * Makes a folder that goes when the test ends. In `layout`, a name that ends in a slash is a
 * folder, `{ link }` is a symbolic link, and anything else is a file's contents.
 */
function scratch(t, layout = {}) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'gyre fs é-')));
  t.after(() => fs.rmSync(root, { recursive: true, force: true }));
  const at = (name = '') => path.join(root, name);
  for (const [name, value] of Object.entries(layout)) {
    fs.mkdirSync(name.endsWith('/') ? at(name) : path.dirname(at(name)), { recursive: true });
    if (typeof value.link === 'string') fs.symlinkSync(value.link, at(name));
    else if (!name.endsWith('/')) fs.writeFileSync(at(name), value);
  }
  return at;
}

/** The three ways to call an operation, each as an async function of its name and arguments. */
const forms = Object.entries({
  sync: async (name, ...args) => fs[`${name}Sync`](...args),
  callback: (name, ...args) =>
    new Promise((resolve, reject) => {
      fs[name](...args, (error, value) => (error ? reject(error) : resolve(value)));
    }),
  promise: (name, ...args) => fs.promises[name](...args),
});

module.exports = { forms, scratch };
