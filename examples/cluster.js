'use strict';

// One HTTP server on every core. A worker that crashes is replaced, and on SIGTERM all finish
// their requests and leave.

const cluster = require('node:cluster');
const http = require('node:http');
const { availableParallelism } = require('node:os');

if (cluster.isPrimary) {
  for (let count = 0; count < availableParallelism(); count++) cluster.fork();

  cluster.on('listening', (worker, { port }) => {
    console.log(`Worker ${worker.id} is listening on http://127.0.0.1:${port}`);
    // Only one that got this far: a worker that cannot start would be replaced for ever.
    worker.on('exit', () => worker.exitedAfterDisconnect || cluster.fork());
  });
  process.once('SIGTERM', () => cluster.disconnect());
} else {
  const server = http.createServer((req, res) => res.end(`Worker ${cluster.worker.id}\n`));
  server.listen(process.env.PORT ?? 3000, '127.0.0.1');
}
