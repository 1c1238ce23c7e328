const http2 = require('node:http2');
require('./_time')(
  64000,
  () =>
    new Promise((done) => {
      const server = http2
        .createServer((q, r) => r.end('ok'))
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
            Array.from({ length: 32 }, async () => {
              for (let i = 0; i < 1000; i++) await get();
            }),
          );
          done(bytes);
        });
    }),
);
