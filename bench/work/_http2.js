// Times `streams` loops that each make `each` requests to an HTTP/2 server, for `size` bytes apiece.
const http2 = require('node:http2');
const { once } = require('node:events');

module.exports = (makeServer, { size, streams, each }) =>
  require('./_time')(size * streams * each, async () => {
    const server = makeServer();
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const client = http2.connect(`http://127.0.0.1:${server.address().port}`);
    let bytes = 0;
    const count = (chunk) => (bytes += chunk.length);
    const get = () =>
      new Promise((ok) => client.request({ ':path': '/' }).on('data', count).on('end', ok));
    const ask = async () => {
      for (let i = 0; i < each; i++) await get();
    };
    await Promise.all(Array.from({ length: streams }, ask));
    return bytes;
  });
