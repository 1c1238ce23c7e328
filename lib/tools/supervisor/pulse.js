'use strict';

// Whether the loop of a process turns, as its supervisor sees it: by probes that it has to answer.
// Silence is counted in the supervisor's own ticks, never read off a clock, so the time for which
// the machine or the whole cluster was stopped counts as one tick.

const { clearInterval, setInterval } = require('../../core/timers/internal');

/** In milliseconds, like the rest. */
const LONGEST_TICK = 1000;
const LEAST_TICKS_IN_LIMIT = 4;

/**
 * Whether it is stopped by a signal or by a tracer such as gdb, or is open to a JavaScript debugger.
 * Only the kernel can tell, since a process in a pause sends nothing.
 * @param {number} pid
 */
function isHeldOnPurpose(pid) {
  const { readFileSync, readdirSync } = require('../../node/fs');
  /** @param {string} file */
  const read = (file) => `${readFileSync(`/proc/${pid}/${file}`, 'latin1')}`;
  try {
    if (/^State:\s+t/im.test(read('status'))) return true;
    const threads = /** @type {string[]} */ (readdirSync(`/proc/${pid}/task`));
    return threads.some((thread) => read(`task/${thread}/comm`) === 'inspector\n');
  } catch (error) {
    // A thread has just ended, so this look shows nothing. Otherwise `/proc` is out of reach.
    const { code, path } = /** @type {{ code?: string, path?: string }} */ (error);
    return (code === 'ENOENT' || code === 'ESRCH') && !path?.endsWith('/status');
  }
}

class Pulse {
  #timer;
  #isAwaited = false;
  #isJudged = false;
  /** The part of `silence` that has no excuse. */
  #blockedFor = 0;
  /** How long the last probe has gone unanswered. */
  silence = 0;

  /**
   * @param {number} pid
   * @param {number} limit
   * @param {() => void} probe
   * @param {() => void} onBlocked Called once at most.
   */
  constructor(pid, limit, probe, onBlocked) {
    const tick = Math.min(LONGEST_TICK, Math.ceil(limit / LEAST_TICKS_IN_LIMIT));
    this.#timer = setInterval(() => {
      if (!this.#isAwaited) {
        this.#isAwaited = true;
        return probe();
      }
      this.silence += tick;
      if (!this.#isJudged) return;
      this.#blockedFor = isHeldOnPurpose(pid) ? 0 : this.#blockedFor + tick;
      if (this.#blockedFor < limit) return;
      this.#isJudged = false;
      onBlocked();
    }, tick).unref();
  }

  /** Its start is over, and silence counts against it from now on. */
  startJudging() {
    this.#isJudged = true;
    this.silence = 0;
  }

  onAnswer() {
    this.#isAwaited = false;
    this.silence = this.#blockedFor = 0;
  }

  stop() {
    clearInterval(this.#timer);
  }
}

module.exports = { Pulse };
