'use strict';

const { ERR_INSPECTOR_COMMAND } = require('./errors');
const { native } = require('./thread');

const { parse, stringify } = JSON;

/** The library's own session, for commands that V8 answers at once. */
class Probe {
  /** @type {any} */
  #response;
  #key = native.connect((/** @type {string} */ text) => {
    if (text.startsWith('{"id"')) this.#response = parse(text);
  });

  /**
   * @param {string} method
   * @param {object} [params]
   * @returns {any}
   */
  ask(method, params) {
    native.dispatch(this.#key, stringify({ id: 1, method, params }));
    const { error, result } = this.#response;
    this.#response = undefined;
    if (error) throw ERR_INSPECTOR_COMMAND(error);
    return result;
  }

  /**
   * The id by which the protocol knows an object.
   * @param {object} object
   * @returns {string}
   */
  idOf(object) {
    native.select(this.#key, object);
    const params = { expression: '$0', includeCommandLineAPI: true };
    return this.ask('Runtime.evaluate', params).result.objectId;
  }

  close() {
    native.disconnect(this.#key);
  }
}

module.exports = { Probe };
