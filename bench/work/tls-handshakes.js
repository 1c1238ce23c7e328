const tls = require('node:tls');
const identity = require('./_identity');
require('./_time')(300, async () => {
  const server = tls.createServer(identity, (socket) => socket.end('x'));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const options = {
    host: '127.0.0.1',
    port: server.address().port,
    servername: 'localhost',
    ca: identity.cert,
  };
  let bytes = 0;
  for (let i = 0; i < 300; i++)
    for await (const chunk of tls.connect(options)) bytes += chunk.length;
  return bytes;
});
