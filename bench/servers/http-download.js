// 1 MB response bodies.
const body = Buffer.alloc(1 << 20, 'Hello World ');
require('node:http')
  .createServer((req, res) => res.end(body))
  .listen(+process.env.PORT, '127.0.0.1');
