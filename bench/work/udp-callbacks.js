const dgram = require('node:dgram');

const DATAGRAMS = 1e5;

// Each datagram waits for the callback of the one before, and for its arrival.
require('./_time')(DATAGRAMS * 1400, async () => {
  const socket = dgram.createSocket('udp4');
  await new Promise((resolve) => socket.bind(0, '127.0.0.1', resolve));
  const { port } = socket.address();
  const payload = Buffer.alloc(1400);
  let received = 0;
  let steps = 0;
  return new Promise((resolve) => {
    const send = () => socket.send(payload, port, '127.0.0.1', step);
    function step() {
      if (++steps === 2 * DATAGRAMS) resolve(received);
      else if (steps % 2 === 0) send();
    }
    socket.on('message', (message) => {
      received += message.length;
      step();
    });
    send();
  });
});
