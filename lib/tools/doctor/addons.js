'use strict';

// Picks the addons that a package would load here, and asks the addon loader what they lack. A
// package chooses with code of its own, so this goes by the files' headers and by the usual names.

const native = require('native:napi');
const process = require('../../core/process');
const { closeSync, openSync, readSync } = require('../../node/fs');
const { Buffer } = require('../../node/buffer');
const { checkIsFile } = require('./files');

/** @import { Package } from './project' */
/** @import { Report } from './report' */

/** How ELF, Mach-O (32 and 64 bits, and universal) and PE files start. */
const LIBRARY = /^(7f454c46|c[ef]faedfe|cafebabe|4d5a)/;
/** ELF: 64 bits, little-endian, System V or GNU, a shared object, x86-64. */
const OF_THIS_MACHINE = /^7f454c460201..0[03].{16}03003e00/;
const HEADER_SIZE = 20;

const OTHER_HOST =
  /(?<![a-z])(alpine|android|electron|(free|net|open)bsd|(linux)?musl|openharmony|sunos)(?![a-z])/;
/** musl's, Android's and the BSDs'. */
const OTHER_LIBC = /^libc\.(?!so\.6$)/;
/** As in `node.abi137.node`, `node-v137-linux-x64/` and `linux-x64-137.node`. */
const ABI_NUMBER = /(?:abi|node-v|(?<!x86)[/-])(\d{2,3})(?=[/-]|\.[a-z])/;
/** The C and C++ runtimes, whose symbols have versions. Any other library may define anything. */
const RUNTIME = /^(ld-linux-x86-64|lib(c|dl|gcc_s|m|pthread|rt|stdc\+\+|util))\.so/;

const SYMBOLS_SHOWN = 5;

/**
 * Packages prefer what was built in place, and take a binary for another release of Node last.
 * @param {string} path From the package's folder.
 */
function rankOf(path) {
  if (path.includes('/build/Release/')) return 0;
  const number = ABI_NUMBER.exec(path)?.[1];
  return number === undefined || number === process.versions.modules ? 1 : 2;
}

/** @param {string} file */
function readHeader(file) {
  checkIsFile(file);
  const header = Buffer.alloc(HEADER_SIZE);
  const fd = openSync(file, 'r');
  try {
    return header.toString('hex', 0, readSync(fd, header, 0, HEADER_SIZE, 0));
  } finally {
    closeSync(fd);
  }
}

/**
 * Gives nothing for an addon of another platform.
 * @param {string} file
 */
function examine(file) {
  const header = readHeader(file);
  const isWhole = header.length === HEADER_SIZE * 2;
  if (isWhole && LIBRARY.test(header) && !OF_THIS_MACHINE.test(header)) return undefined;
  /** @type {[boolean, string[], string[], string[]] | undefined} */
  const verdict = native.examine(file);
  if (!verdict) throw new Error('it is damaged, or no addon');
  const [isForOtherV8, libraries, refused, others] = verdict;
  if (libraries.some((it) => OTHER_LIBC.test(it))) return undefined;
  const mayDefineOthers = !libraries.every((it) => RUNTIME.test(it));
  return {
    isForOtherV8,
    refused: libraries.some((it) => it.startsWith('libuv.'))
      ? refused.filter((it) => !it.startsWith('uv_'))
      : refused,
    unbound: mayDefineOthers ? others.filter((it) => /^(napi|node_api)_/.test(it)) : others,
  };
}

/** @param {string[]} symbols */
function listed(symbols) {
  const rest = symbols.length - SYMBOLS_SHOWN;
  return (
    symbols.toSorted().slice(0, SYMBOLS_SHOWN).join(', ') + (rest > 0 ? ` and ${rest} more` : '')
  );
}

/** @param {NonNullable<ReturnType<typeof examine>>} addon */
function troubleOf({ isForOtherV8, refused, unbound }) {
  if (isForOtherV8) {
    return {
      isRefused: true,
      problem: "It was built for another V8 than gyre's, so loading it throws ERR_DLOPEN_FAILED.",
      fix: 'Build it from its source with `gyre --as-node npm rebuild`, or use a release on Node-API.',
    };
  }
  if (refused.length > 0) {
    return {
      isRefused: true,
      problem: `It needs ${listed(refused)}, which gyre lacks, so loading it throws ERR_DLOPEN_FAILED.`,
      fix: 'Use a release or another package that does without, or keep this program on Node.',
    };
  }
  if (unbound.length === 0) return undefined;
  return {
    isRefused: false,
    problem: `It needs ${listed(unbound)}, which gyre lacks, so it fails to load or ends the process at the first call.`,
    fix: 'Link it to its own copy of that library, or use a release that does without.',
  };
}

/**
 * @param {Package} owner
 * @param {Report} report
 */
function checkAddons(owner, report) {
  const within = (/** @type {string} */ file) => file.slice(owner.folder.length);
  const files = owner.addons.filter((it) => !OTHER_HOST.test(within(it))).sort();
  // A package of binaries is optional only so that other platforms can skip it.
  const isDispensable = owner.isOptional && !owner.manifest.os && !owner.manifest.cpu;
  for (const rank of [0, 1, 2]) {
    const before = report.checked.addons;
    for (const file of files.filter((it) => rankOf(within(it)) === rank)) {
      const addon = report.attempt(owner.label, file, () => examine(file));
      if (!addon) continue;
      report.checked.addons++;
      const trouble = troubleOf(addon);
      if (!trouble) continue;
      const goesOn = isDispensable && trouble.isRefused;
      report.add({
        level: goesOn ? 'warning' : 'blocker',
        kind: 'addon',
        package: owner.label,
        file,
        problem:
          trouble.problem + (goesOn ? ' It is optional: its users should go on without it.' : ''),
        fix: trouble.fix,
      });
    }
    if (report.checked.addons > before) return;
  }
}

module.exports = { checkAddons };
