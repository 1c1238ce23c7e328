// A small JSON body in, and one out.
require('node:http')
  .createServer((req, res) => {
    let text = '';
    req.setEncoding('utf8').on('data', (chunk) => (text += chunk));
    req.on('end', () => {
      res.writeHead(200, { 'Content-Type': 'application/json' });
      res.end(JSON.stringify({ greeting: 'Hello World', ...JSON.parse(text || '{}') }));
    });
  })
  .listen(+process.env.PORT, '127.0.0.1');
