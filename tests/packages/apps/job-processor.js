'use strict';

// bullmq runs this in a child process or a worker thread.

const { isMainThread } = require('node:worker_threads');

module.exports = async (job) => {
  if (job.name === 'crash') process.exit(3);
  await job.log(`got ${job.data.text}`);
  return { text: job.data.text.toUpperCase(), isMainThread, pid: process.pid };
};
