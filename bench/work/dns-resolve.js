const dgram = require('node:dgram');
const { Resolver } = require('node:dns/promises');

const QUERIES = 20000;
const AT_ONCE = 20;
const ANSWER = Buffer.of(0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 0, 0, 4, 10, 0, 0, 1);

require('./_time')(QUERIES, async () => {
  const server = dgram.createSocket('udp4', (query, from) => {
    const reply = Buffer.concat([query.subarray(0, query.indexOf(0, 12) + 5), ANSWER]);
    reply.set([0x81, 0x80, 0, 1, 0, 1, 0, 0, 0, 0], 2);
    server.send(reply, from.port, from.address);
  });
  await new Promise((resolve) => server.bind(0, '127.0.0.1', resolve));
  const resolver = new Resolver();
  resolver.setServers([`127.0.0.1:${server.address().port}`]);
  let asked = 0;
  let right = 0;
  const ask = async () => {
    while (asked < QUERIES) {
      const [address] = await resolver.resolve4(`host${asked++}.test`);
      if (address === '10.0.0.1') right++;
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, ask));
  return right;
});
