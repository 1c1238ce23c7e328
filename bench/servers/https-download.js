const body = Buffer.alloc(256 * 1024, 'gyre');
require('node:https')
  .createServer(require('../work/_identity'), (req, res) => res.end(body))
  .listen(+process.env.PORT, '127.0.0.1');
