// Runs one file of the Web Platform Tests in this process, as a page would:
//
//   wpt-runner.js ROOT FILE RESULTS
//
// RESULTS gets a JSON array of `{ name, fault }`, where a subtest that passed has no fault.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { runInThisContext } = require('node:vm');

/** @typedef {{ name: string, status: number, message: ?string, format_status(): string }} Subtest */

const [root, file, resultsFile] = process.argv.slice(2);
const location = new URL(file, 'https://web-platform.test/');
/** The paths that the tests' own server answers with another file. */
const REWRITES = new Map([['/resources/WebIDLParser.js', '/resources/webidl2/lib/webidl2.js']]);
/** How long subtests may wait for what keeps no process alive, such as `AbortSignal.timeout`. */
const IDLE_MILLISECONDS = 500;
/** @type {{ name: string, fault?: string }[]} */
const results = [];

/** @param {URL} url */
function fileAt({ pathname }) {
  return path.join(root, REWRITES.get(pathname) ?? decodeURIComponent(pathname));
}

/** @param {string} reference */
function runScript(reference) {
  const filename = fileAt(new URL(reference, location));
  runInThisContext(fs.readFileSync(filename, 'utf8'), { filename });
}

/** Answers from the files under ROOT, so that no test needs a server or reaches one. */
function serveFiles() {
  const { fetch } = globalThis;
  globalThis.fetch = async (input, init) => {
    const url = new URL(input instanceof Request ? input.url : input, location);
    if (url.protocol === 'data:' || url.protocol === 'blob:') return fetch(input, init);
    if (url.origin !== location.origin) throw new TypeError(`${url.origin} is not served`);
    return new Response(fs.readFileSync(fileAt(url)));
  };
}

/**
 * A name as one line of printable ASCII, for the lists beside this file.
 * @param {string} name
 */
function printable(name) {
  /** @param {string} unit */
  const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return name.replace(/[^ -~]|^ | $/g, escape);
}

/** @param {unknown} error */
function reportUncaught(error) {
  console.error(error);
  results.push({ name: '(uncaught error)', fault: error instanceof Error ? error.message : '' });
}

/** @param {Subtest[]} subtests */
function finish(subtests) {
  for (const subtest of subtests) {
    const fault = subtest.status === 0 ? undefined : (subtest.message ?? subtest.format_status());
    results.push({ name: printable(subtest.name), fault: fault?.toWellFormed() });
  }
  fs.writeFileSync(resultsFile, JSON.stringify(results));
  process.exit(0);
}

const source = fs.readFileSync(fileAt(location), 'utf8');
/** @param {string} key */
const meta = (key) =>
  Array.from(source.matchAll(new RegExp(`^// META: *${key}=(.+)`, 'gm')), ([, value]) => value);

const page = Object.assign(globalThis, {
  self: globalThis,
  // With no query in it, a file that has variants runs them all.
  location,
  // idlharness.js checks the interfaces that are exposed to this kind of global.
  Window: class Window {},
  GLOBAL: { isWindow: () => true, isWorker: () => false, isShadowRealm: () => false },
  META_TITLE: meta('title')[0],
});
if (file.endsWith('.window.js')) page.window = page;
serveFiles();

runScript('/resources/testharness.js');
page.add_completion_callback(finish);
process.on('uncaughtException', reportUncaught);
process.once('beforeExit', () => {
  setTimeout(() => process.once('beforeExit', () => page.timeout()), IDLE_MILLISECONDS);
});
meta('script').forEach(runScript);
runScript(location.href);
