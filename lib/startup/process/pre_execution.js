'use strict';

// Acts on the variables that say what to do before the program runs.

const process = require('../../core/process');

/** Takes up the channel that this process was started with. Its own children do not inherit it. */
function joinParent() {
  const { env } = process;
  const { NODE_CHANNEL_FD: fd, NODE_UNIQUE_ID: id, WATCH_REPORT_DEPENDENCIES: isWatched } = env;
  if (!fd) return;
  const mode = env.NODE_CHANNEL_SERIALIZATION_MODE;
  delete env.NODE_CHANNEL_FD;
  delete env.NODE_CHANNEL_SERIALIZATION_MODE;
  delete env.NODE_UNIQUE_ID;
  require('../../node/child_process/channel').connectToParent(Number.parseInt(fd, 10), mode);
  if (id) require('../../node/cluster/member').joinCluster(Number(id));
  if (isWatched) require('../../tools/watch/dependencies').reportToParent();
}

function startDebugLog() {
  const { NODE_DEBUG, NODE_DEBUG_NATIVE } = process.env;
  if (NODE_DEBUG || NODE_DEBUG_NATIVE) {
    require('../../tools/debug-log').startDebugLog(NODE_DEBUG_NATIVE);
  }
}

module.exports = { joinParent, startDebugLog };
