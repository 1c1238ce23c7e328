'use strict';

// One test file in a process of its own.

const { configured } = require('native:options');
const { spawn } = require('../../../node/child_process');
const { resolve } = require('../../../node/path');
const process = require('../../../core/process');
const { now } = require('../../../core/clock');
const { withoutOptions } = require('../../../core/options');
const { failure } = require('../failure');
const { commandLineOf } = require('../settings');
const { decodeLine } = require('./wire');

/** @import { ChildProcess } from '../../../node/child_process/types' */
/** @import { Readable } from '../../../node/stream/types' */
/** @typedef {import('./options').RunOptions} RunOptions */

/** The options that concern the runner alone, or that the settings replace. */
const NOT_INHERITED =
  /^(--(experimental-)?test(?!-module-mocks)|--watch|--.*config-file$|--(eval|print|input-type)$|-(e|p|pe)$)/;

/** Debuggers look for these lines on the runner's own standard error. */
const FROM_INSPECTOR =
  /^(Debugger (listening on|attached|ending on)|For help, see: |Waiting for the debugger)/;

/** @type {(stream: Readable, onLine: (line: string) => void) => void} */
function readLines(stream, onLine) {
  let unfinished = '';
  stream.setEncoding('utf8');
  stream.on('data', (/** @type {string} */ chunk) => {
    for (const part of chunk.split(/(?<=\n)/)) {
      unfinished += part;
      if (!part.endsWith('\n')) break;
      onLine(unfinished);
      unfinished = '';
    }
  });
  stream.on('end', () => unfinished && onLine(unfinished));
}

class FileRun {
  /** @type {'queued' | 'running' | 'ended'} */
  state = 'queued';
  /** @type {import('../types').TestEvent[]} What has happened and has not been passed on. */
  events = [];
  /** @type {Set<string>} The files that it loaded. Known in watch mode only. */
  dependencies = new Set();

  #files;
  #options;
  #onEvent;
  #hasTests = false;
  #hasFailingTests = false;
  /** @type {ChildProcess | undefined} */
  #child;
  /** @type {import('../failure').Failure | undefined} */
  #abortion;

  /**
   * @param {string[]} files Several if they share the process.
   * @param {RunOptions} options
   * @param {() => void} onEvent
   */
  constructor(files, options, onEvent) {
    this.#files = files;
    this.#options = options;
    this.#onEvent = onEvent;
    const file = resolve(options.cwd, files[0]);
    this.identity = { name: files[0], nesting: 0, file, line: 1, column: 1 };
  }

  /** @param {number} workerId */
  async run(workerId) {
    this.state = 'running';
    this.#record('test:dequeue', { ...this.identity, type: 'test' });
    const startedAt = now();
    const error = this.#abortion ?? (await this.#execute(workerId));
    const duration_ms = +(now() - startedAt).toFixed(6);
    /** @type {import('../types').Result['details']} */
    const details = { duration_ms, type: 'test', ...(error && { error }) };
    this.#record('test:complete', { ...this.identity, details: { ...details, passed: !error } });
    // The file shows as a test of its own only when its tests do not tell the whole story.
    if (error ? error.failureType !== 'subtestsFailed' : !this.#hasTests) {
      this.#record('test:start', this.identity);
      this.#record(error ? 'test:fail' : 'test:pass', { ...this.identity, details });
    }
    this.state = 'ended';
    this.#onEvent();
  }

  /** @param {unknown} reason */
  abort(reason) {
    this.#abortion ??= failure('testAborted', reason);
    this.#child?.kill();
  }

  /**
   * @param {number} workerId
   * @returns {Promise<import('../failure').Failure | undefined>}
   */
  #execute(workerId) {
    const { cwd, env, watch } = this.#options;
    const marker = `\x1e${process.pid}.${now()}`;
    /** @type {object} */
    let how = {
      cwd,
      env: {
        ...env,
        NODE_TEST_CONTEXT: 'child-v8',
        NODE_TEST_WORKER_ID: workerId,
        GYRE_TEST_MARKER: marker,
      },
      stdio: ['ignore', 'pipe', 'pipe'],
    };
    const dependencies = watch && require('../../watch/dependencies');
    if (dependencies) how = dependencies.reporting(how);
    const child = (this.#child = spawn(process.execPath, this.#commandLine(), how));
    return new Promise((settle) => {
      child.on('error', (/** @type {Error} */ error) => settle(failure('testCodeFailure', error)));
      if (child.pid === undefined) return;
      if (dependencies) {
        dependencies.listen(child, (/** @type {string} */ path) => this.dependencies.add(path));
      }
      readLines(/** @type {Readable} */ (child.stdout), (line) =>
        this.#onOutput(decodeLine(line, marker)),
      );
      readLines(/** @type {Readable} */ (child.stderr), (line) => {
        if (FROM_INSPECTOR.test(line)) process.stderr.write(line);
        else this.#onPrinted('test:stderr', line);
      });
      child.on('close', () => settle(this.#abortion ?? this.#verdict(child)));
    });
  }

  #commandLine() {
    const { settings, execArgv, argv, isolation, inspectPort } = this.#options;
    const port = typeof inspectPort === 'function' ? inspectPort() : inspectPort;
    return [
      ...withoutOptions([...configured(), ...process.execArgv], NOT_INHERITED),
      ...commandLineOf(settings),
      ...(port === undefined ? [] : [`--inspect-port=${port}`]),
      ...(isolation === 'none' ? ['--test', '--test-isolation=none'] : []),
      ...execArgv,
      '--',
      ...this.#files,
      ...argv,
    ];
  }

  /** @param {ChildProcess} child */
  #verdict({ exitCode, signalCode }) {
    if (exitCode === 0 && !this.#hasFailingTests) return undefined;
    const isExplained = this.#hasFailingTests && signalCode === null;
    const error = failure(isExplained ? 'subtestsFailed' : 'testCodeFailure', 'test failed');
    return Object.assign(error, { stack: undefined, exitCode, signal: signalCode });
  }

  /** @param {ReturnType<typeof decodeLine>} line */
  #onOutput({ printed, event }) {
    if (printed) this.#onPrinted('test:stdout', printed);
    if (event === undefined) return;
    const { type, data } = event;
    const { file } = this.identity;
    if (type === 'test:summary') data.file = file;
    if (type === 'test:start') this.#hasTests = true;
    if (type === 'test:fail' && !data.todo) this.#hasFailingTests = true;
    this.#record(type, { ...data, entryFile: file });
  }

  /** @type {(type: 'test:stdout' | 'test:stderr', message: string) => void} */
  #onPrinted(type, message) {
    const { name, file } = this.identity;
    this.#record(type, { file: name, message, entryFile: file });
  }

  /** @type {import('../types').Emit} */
  #record(type, data) {
    this.events.push(/** @type {import('../types').TestEvent} */ ({ type, data }));
    this.#onEvent();
  }
}

module.exports = { FileRun };
