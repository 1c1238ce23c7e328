'use strict';

// `--watch`: runs the program in a child, and again whenever one of its files changes.

const { configured } = require('native:options');
const { spawn } = require('../../node/child_process');
const { ERR_UNKNOWN_SIGNAL } = require('../../core/errors');
const { statSync } = require('../../node/fs');
const { signals } = require('../../node/os/constants');
const { dirname, resolve } = require('../../node/path');
const { INVALID_ARGUMENT } = require('../../core/exit-codes');
const process = require('../../core/process');
const { option, withoutOptions } = require('../../core/options');
const { setTimeout, clearTimeout } = require('../../core/timers/internal');
const { inspect } = require('../../core/inspect');
const { Changes } = require('./changes');
const dependencies = require('./dependencies');

/** @import { Send } from '../../node/child_process/types' */

const CLEAR_SCREEN = '\x1bc';
/** Milliseconds after which we say why the restart has not come. */
const NOTICE_DELAY = 500;

/** @type {(colour: string, text: string) => void} */
function say(colour, text) {
  process.stdout.write(`${require('../../node/util').styleText(colour, text)}\n`);
}

class Watcher {
  #command = process.argv.slice(1);
  #title = inspect(this.#command.join(' '));
  #killSignal = (option('--watch-kill-signal') ?? 'SIGTERM').toUpperCase();
  /** @type {string[] | undefined} If given, these count in place of what the program loads. */
  #chosenPaths = option('--watch-path')?.map((/** @type {string} */ path) => resolve(path));
  /** @type {Set<string>} */
  #files = new Set();
  #changes = new Changes((path) => this.#matters(path));
  /** Set by the first start, which comes before any signal or message. */
  #child = /** @type {ReturnType<typeof spawn>} */ (/** @type {unknown} */ (undefined));
  #exited = Promise.resolve();
  #isEnding = false;

  async run() {
    if (!Object.hasOwn(signals, this.#killSignal)) {
      throw ERR_UNKNOWN_SIGNAL(option('--watch-kill-signal'));
    }
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => this.#end(signal));
    // It asks for a debugger, and this is not the process to debug.
    process.on('SIGUSR1', () => {});
    if (process.send) process.on('message', (/** @type {unknown} */ it) => this.#tellChild(it));
    while (!this.#isEnding) {
      this.#watchKnownPaths();
      this.#start();
      await this.#changes.next();
      await this.#stop(this.#killSignal);
      if (this.#isEnding) return;
      if (process.stdout.isTTY && !option('--watch-preserve-output')) {
        process.stdout.write(CLEAR_SCREEN);
      }
      say('green', `Restarting ${this.#title}`);
    }
  }

  /** @param {string} path */
  #matters(path) {
    const holds = (/** @type {string} */ folder) => path.startsWith(`${folder}/`);
    return this.#files.has(path) || this.#chosenPaths?.some(holds) === true;
  }

  /** Starts afresh, since a build may have replaced whole folders. */
  #watchKnownPaths() {
    this.#changes.close();
    const envFiles = [option('--env-file') ?? [], option('--env-file-if-exists') ?? []].flat();
    for (const path of this.#chosenPaths ?? [this.#command[0], ...envFiles, ...this.#files]) {
      const isFolder =
        this.#chosenPaths && statSync(path, { throwIfNoEntry: false })?.isDirectory();
      if (isFolder) this.#changes.watchFolder(path, true);
      else this.#watchFile(resolve(path));
    }
  }

  /** @param {string} path */
  #watchFile(path) {
    this.#files.add(path);
    this.#changes.watchFolder(dirname(path));
  }

  #start() {
    const options = withoutOptions([...configured(), ...process.execArgv], /^--watch|config-file$/);
    const words = [...options, ...this.#command];
    const stdio = ['inherit', 'inherit', 'inherit', ...(process.send ? ['ipc'] : [])];
    const how = dependencies.reporting({ stdio, env: process.env });
    const child = (this.#child = spawn(process.execPath, words, how));
    dependencies.listen(child, (path) => this.#chosenPaths ?? this.#watchFile(path));
    child.on(
      'message',
      (/** @type {unknown} */ it) => process.connected && /** @type {Send} */ (process.send)(it),
    );
    /** @type {Promise<void>} */
    this.#exited = new Promise((wake) => {
      child.on('exit', (/** @type {number | null} */ code) => {
        const next = `running ${this.#title}. Waiting for file changes before restarting...`;
        if (code === 0 && !child.killed) say('blue', `Completed ${next}`);
        else if (!child.killed) say('red', `Failed ${next}`);
        wake();
      });
    });
  }

  /** @param {unknown} message */
  #tellChild(message) {
    if (this.#child.connected) /** @type {Send} */ (this.#child.send)(message);
  }

  /** @param {string} signal */
  async #stop(signal) {
    this.#child.kill(signal);
    const notice = setTimeout(say, NOTICE_DELAY, 'blue', 'Waiting for graceful termination...');
    await this.#exited;
    clearTimeout(notice);
  }

  /** @param {string} signal */
  async #end(signal) {
    this.#isEnding = true;
    await this.#stop(signal);
    process.exit(this.#child.exitCode ?? 0);
  }
}

function watchProgram() {
  if (process.argv.length < 2) {
    process.stderr.write(`${process.argv0}: --watch requires specifying a file\n`);
    process.exit(INVALID_ARGUMENT);
  }
  new Watcher().run();
}

module.exports = { watchProgram };
