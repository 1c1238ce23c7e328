// One JavaScript thread: a handler that spins delays the next request, one that waits does not.
import http from 'http';
const log = [];
const server = http.createServer((req, res) => {
  log.push(`start ${req.url}`);
  const finish = () => {
    log.push(`end ${req.url}`);
    res.end('休眠');
  };
  if (req.url === '/wait') return setTimeout(finish, 200);
  for (const until = Date.now() + 100; Date.now() < until;);
  finish();
});
await new Promise((ok) => server.listen(0, '127.0.0.1', ok));
const get = (path) =>
  new Promise((ok) =>
    http.get({ host: '127.0.0.1', port: server.address().port, path }, async (res) =>
      ok(`${res.statusCode} ${Buffer.concat(await res.toArray())}`),
    ),
  );
for (const path of ['/spin', '/wait'])
  console.log(await Promise.all([get(path), get(path)]), log.splice(0));
server.close();
