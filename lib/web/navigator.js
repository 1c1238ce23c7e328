'use strict';

// The global `navigator`: the part of HTML's `Navigator` that Node has.

const process = require('../core/process');
const { exposeMembers } = require('../core/webidl');
const { checkInternal, kInternal } = require('../core/webidl/interface');

class Navigator {
  /** @type {number | undefined} */
  #cores;
  /** @type {readonly string[] | undefined} */
  #languages;
  /** @type {unknown} */
  #locks;
  #userAgent = `Node.js/${Number.parseInt(process.versions.node)}`;
  #platform = `Linux ${process.arch === 'x64' ? 'x86_64' : process.arch}`;

  /** @param {unknown} [key] */
  constructor(key = undefined) {
    checkInternal(key);
  }

  get hardwareConcurrency() {
    return (this.#cores ??= require('../node/os').availableParallelism());
  }

  get locks() {
    return (this.#locks ??= require('../node/worker_threads/locks').locks);
  }

  get language() {
    return this.languages[0];
  }

  get languages() {
    return (this.#languages ??= Object.freeze([new Intl.Collator().resolvedOptions().locale]));
  }

  get userAgent() {
    return this.#userAgent;
  }

  get platform() {
    return this.#platform;
  }
}

exposeMembers(Navigator);

module.exports = { Navigator, navigator: new Navigator(kInternal) };
