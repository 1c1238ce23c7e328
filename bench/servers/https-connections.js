// A handshake for every request.
require('node:https')
  .createServer(require('../work/_identity'), (req, res) => {
    res.writeHead(200, { connection: 'close' });
    res.end('Hello World');
  })
  .listen(+process.env.PORT, '127.0.0.1');
