const dgram = require('node:dgram');

const DATAGRAMS = 1e5;

require('./_time')(DATAGRAMS * 1400, async () => {
  const socket = dgram.createSocket('udp4');
  await new Promise((resolve) => socket.bind(0, '127.0.0.1', resolve));
  const { port } = socket.address();
  const payload = Buffer.alloc(1400);
  socket.on('message', () => {});
  let sent = 0;
  return new Promise((resolve) => {
    const next = (_, bytes) => {
      if ((sent += bytes) === DATAGRAMS * payload.length) resolve(sent);
      else socket.send(payload, port, '127.0.0.1', next);
    };
    next(null, 0);
  });
});
