const http2 = require('node:http2');
const body = Buffer.alloc(1 << 20, 'x');
require('./_time')(
  400 * body.length,
  () =>
    new Promise((done) => {
      const server = http2
        .createServer()
        .on('stream', (s) => s.end(body))
        .listen(0, '127.0.0.1', async () => {
          const client = http2.connect(`http://127.0.0.1:${server.address().port}`);
          let bytes = 0;
          const get = () =>
            new Promise((ok) =>
              client
                .request({ ':path': '/' })
                .on('data', (d) => (bytes += d.length))
                .on('end', ok),
            );
          await Promise.all(
            Array.from({ length: 4 }, async () => {
              for (let i = 0; i < 100; i++) await get();
            }),
          );
          done(bytes);
        });
    }),
);
