'use strict';

// V8 watches each literal in the source, and once most of its objects have outlived a collection it
// makes the next ones in the old generation, for good. In the library one literal serves both a
// server's sockets and its requests, and a dead request that an old object points to is kept, with
// all that it points to, until a full collection. So what may hold a request is no literal: it is
// an instance of a class, or a list from here.

/**
 * `[...items]`, from no literal.
 * @template T
 * @param {...T} items
 */
function listOf(...items) {
  return items;
}

module.exports = { listOf };
