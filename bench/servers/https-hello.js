require('node:https')
  .createServer(require('../work/_identity'), (req, res) => {
    res.writeHead(200);
    res.end('Hello World');
  })
  .listen(+process.env.PORT, '127.0.0.1');
