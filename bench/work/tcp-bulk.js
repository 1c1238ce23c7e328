// 2 GB over one connection, in 64 KB writes that respect back-pressure.
const { once } = require('node:events');
const net = require('node:net');

const chunk = Buffer.alloc(1 << 16, 'x');
const count = 1 << 15;
require('./_time')(chunk.length * count, async () => {
  const server = net.createServer(async (socket) => {
    for (let n = 0; n < count; n++) if (!socket.write(chunk)) await once(socket, 'drain');
    socket.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  let received = 0;
  const client = net.connect(server.address().port, '127.0.0.1');
  client.on('data', (data) => (received += data.length));
  await once(client, 'end');
  return received;
});
