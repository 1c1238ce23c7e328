const http = require('node:http');
const body = JSON.stringify(Array.from({ length: 60 }, (_, id) => ({ id, name: `user${id}` })));
const headers = { 'content-type': 'application/json', authorization: 'Bearer token' };
require('./_time')(
  480000,
  () =>
    new Promise((done) => {
      const server = http
        .createServer((q, r) => q.resume().on('end', () => r.end(body)))
        .listen(0, '127.0.0.1', async () => {
          const url = `http://127.0.0.1:${server.address().port}/users?page=1`;
          let users = 0;
          await Promise.all(
            Array.from({ length: 16 }, async () => {
              for (let i = 0; i < 500; i++) {
                const response = await fetch(url, {
                  method: 'POST',
                  body,
                  headers,
                  signal: AbortSignal.timeout(9000),
                });
                const list = await response.json();
                users += list.length;
              }
            }),
          );
          done(users);
        });
    }),
);
