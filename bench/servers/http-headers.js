// 30 request headers, each sent back.
require('node:http')
  .createServer((req, res) => {
    for (const [name, value] of Object.entries(req.headers)) res.setHeader(name, value);
    res.end('Hello World');
  })
  .listen(+process.env.PORT, '127.0.0.1');
