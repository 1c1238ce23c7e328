'use strict';

// The findings, and their two forms.

const process = require('../../core/process');
const { relative } = require('../../node/path');

/**
 * @typedef {object} Finding
 * @property {'blocker' | 'warning'} level
 * @property {'addon' | 'option' | 'engines' | 'unreadable' | 'not-installed' | 'no-project'} kind
 * @property {string | null} package
 * @property {string | null} file
 * @property {string} problem What will happen.
 * @property {string} fix
 */

/** Control characters, and those that end a line or reorder it. */
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/**
 * Keeps a name from driving the terminal. The escapes are JSON's.
 * @param {string} text
 */
function printable(text) {
  return text.replace(UNPRINTABLE, (it) => `\\u${it.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

class Report {
  checked = { packages: 0, addons: 0, scripts: 0 };
  /** @type {Finding[]} */
  #blockers = [];
  /** @type {Finding[]} */
  #warnings = [];

  /** @param {string} root */
  constructor(root) {
    this.root = root;
  }

  get isReady() {
    return this.#blockers.length === 0;
  }

  /** @param {Finding} finding */
  add(finding) {
    const file = finding.file && (relative(this.root, finding.file) || '.');
    (finding.level === 'blocker' ? this.#blockers : this.#warnings).push({ ...finding, file });
  }

  /**
   * Gives what `read` gives. If that fails, the file is passed over, and reported unless it is absent.
   * @template T
   * @param {string | null} owner
   * @param {string} file
   * @param {() => T} read
   */
  attempt(owner, file, read) {
    try {
      return read();
    } catch (error) {
      const { code, message } = /** @type {Error & { code?: string }} */ (error);
      if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
      this.add({
        level: 'warning',
        kind: 'unreadable',
        package: owner,
        file,
        problem: `It cannot be read, so it was not checked: ${code ?? message}.`,
        fix: 'Repair it or its permissions, or install it again.',
      });
      return undefined;
    }
  }

  toJson() {
    const { root: folder, isReady: ready, checked } = this;
    const { gyre, node } = process.versions;
    const findings = [...this.#blockers, ...this.#warnings];
    return printable(JSON.stringify({ ready, folder, gyre, node, checked, findings }));
  }

  toText() {
    const lines = [...this.#blockers, ...this.#warnings].flatMap((it) => [
      `${it.level}: ${[it.package, it.file].filter(Boolean).join(', ') || 'the environment'}`,
      `  ${it.problem}`,
      `  Fix: ${it.fix}`,
      '',
    ]);
    const { packages, addons, scripts } = this.checked;
    lines.push(
      `Checked ${counted(packages, 'package')}, ${counted(addons, 'addon')} and ` +
        `${counted(scripts, 'script')} in ${this.root}.`,
      `${this.isReady ? 'Ready' : 'Not ready'} for gyre: ` +
        `${counted(this.#blockers.length, 'blocker')}, ${counted(this.#warnings.length, 'warning')}.`,
    );
    return lines.map(printable).join('\n');
  }
}

module.exports = { Report, printable };
