// A page that is written in 100 small pieces.
require('node:http')
  .createServer((req, res) => {
    for (let row = 0; row < 100; row++) res.write(`<p>Hello World ${row}</p>`);
    res.end();
  })
  .listen(+process.env.PORT, '127.0.0.1');
