'use strict';

// What only V8's inspector can do in a REPL's context: run a script that awaits, try one without
// side effects, and list its `let` and `const` names.

const { Probe } = require('../../node/inspector/probe');
const { native } = require('../../node/inspector/thread');
const { globalOf } = require('../../node/vm/context');

/** @typedef {{ result: { className?: string, description?: string }, exceptionDetails?: { exception?: object } }} Evaluation */

const TRIAL_MILLISECONDS = 333;

/** @type {WeakMap<object, Realm>} */
const realms = new WeakMap();
/** @type {Probe} The first realm makes it. */
let probe;
let count = 0;

class Realm {
  /** @type {number | undefined} Undefined means the main context. */
  #id;

  /** @param {object} context */
  constructor(context) {
    probe ??= new Probe();
    if (context === globalThis) return;
    const name = `REPL ${++count}`;
    native.addContext(globalOf(context, 'context'), name);
    this.#id = probe.contextIdOf(name);
  }

  /** @returns {string[]} */
  lexicalNames() {
    const answer = probe.ask('Runtime.globalLexicalScopeNames', { executionContextId: this.#id });
    return /** @type {{ names: string[] }} */ (answer).names;
  }

  /**
   * Undefined if it takes too long. A side effect is an `EvalError`, and does not happen.
   * @param {string} expression
   * @returns {{ value?: unknown, errorClass?: string, description?: string } | undefined}
   */
  tryOut(expression) {
    const limits = { throwOnSideEffect: true, timeout: TRIAL_MILLISECONDS };
    const params = { expression, contextId: this.#id, objectGroup: 'trial', ...limits };
    try {
      const { result, exceptionDetails } = /** @type {Evaluation} */ (
        probe.ask('Runtime.evaluate', params)
      );
      const { className: errorClass, description } = result;
      if (exceptionDetails && errorClass) return { errorClass, description };
      return { value: probe.fetch(/** @type {object} */ (result), this.#id) };
    } catch {
      return undefined;
    } finally {
      probe.ask('Runtime.releaseObjectGroup', { objectGroup: 'trial' });
    }
  }

  /**
   * @param {string} expression
   * @param {(hasThrown: boolean, value: unknown) => void} done
   */
  evaluate(expression, done) {
    const params = { expression, contextId: this.#id, replMode: true, awaitPromise: true };
    probe.send('Runtime.evaluate', { ...params, objectGroup: 'repl' }, async (response) => {
      // Out of V8's own call.
      await undefined;
      if (response.error) return done(true, new Error(response.error.message));
      const { result, exceptionDetails } = /** @type {Evaluation} */ (response.result);
      const value = probe.fetch(
        exceptionDetails?.exception ?? /** @type {object} */ (result),
        this.#id,
      );
      probe.ask('Runtime.releaseObjectGroup', { objectGroup: 'repl' });
      return done(exceptionDetails !== undefined, value);
    });
  }
}

/** @param {{ context: object }} repl */
function realmOf({ context }) {
  if (!realms.has(context)) realms.set(context, new Realm(context));
  return /** @type {Realm} */ (realms.get(context));
}

module.exports = { realmOf };
