// 1 MB request bodies.
require('node:http')
  .createServer((req, res) => {
    let length = 0;
    req.on('data', (chunk) => (length += chunk.length));
    req.on('end', () => res.end(`Hello World: ${length}`));
  })
  .listen(+process.env.PORT, '127.0.0.1');
