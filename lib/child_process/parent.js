'use strict';

const process = require('../process');

/** Takes up the channel that this process was started with. Its own children do not inherit it. */
function joinParent() {
  const { env } = process;
  const { NODE_CHANNEL_FD: fd, NODE_CHANNEL_SERIALIZATION_MODE: mode, NODE_UNIQUE_ID: id } = env;
  delete env.NODE_CHANNEL_FD;
  delete env.NODE_CHANNEL_SERIALIZATION_MODE;
  delete env.NODE_UNIQUE_ID;
  require('./channel').connectToParent(Number.parseInt(fd, 10), mode);
  if (id) require('../cluster/member').joinCluster(Number(id));
}

module.exports = { joinParent };
