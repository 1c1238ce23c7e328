// A new connection for each short answer, 16 at a time.
const { once } = require('node:events');
const net = require('node:net');

const [lanes, each] = [16, 800];
require('./_time')(lanes * each * 5, async () => {
  const server = net.createServer((socket) => socket.end('hello'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  let received = 0;
  async function lane() {
    for (let n = 0; n < each; n++) {
      const client = net.connect(port, '127.0.0.1').on('data', (data) => (received += data.length));
      await once(client, 'close');
    }
  }
  await Promise.all(Array.from({ length: lanes }, lane));
  return received;
});
