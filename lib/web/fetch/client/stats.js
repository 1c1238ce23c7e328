'use strict';

// `agent.stats`.

const { Dial } = require('./dial');

class PoolStats {
  connected = 0;
  free = 0;
  pending = 0;
  queued = 0;
  running = 0;
  size = 0;
}

/** @param {Iterable<import('./route').Route>} routes */
function statsOf(routes) {
  /** @type {Record<string, PoolStats>} */
  const byOrigin = {};
  for (const { origin, lines, queue } of routes) {
    const stats = (byOrigin[origin] ??= new PoolStats());
    stats.queued += queue.size;
    stats.pending += queue.size;
    for (const line of lines) {
      if (line instanceof Dial) {
        stats.pending++;
      } else {
        stats.connected++;
        stats.running += line.load;
        if (line.load === 0) stats.free++;
      }
    }
    stats.size = stats.pending + stats.running;
  }
  return byOrigin;
}

module.exports = { statsOf };
