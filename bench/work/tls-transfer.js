const { pipeline } = require('node:stream/promises');
const tls = require('node:tls');
const identity = require('./_identity');
const chunk = Buffer.alloc(100_000, 'gyre');
require('./_time')(2000 * chunk.length, async () => {
  const server = tls.createServer(identity, (socket) => pipeline(Array(2000).fill(chunk), socket));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const socket = tls.connect({
    host: '127.0.0.1',
    port: server.address().port,
    servername: 'localhost',
    ca: identity.cert,
  });
  let bytes = 0;
  await new Promise((resolve) =>
    socket.on('data', (piece) => (bytes += piece.length)).on('end', resolve),
  );
  return bytes;
});
