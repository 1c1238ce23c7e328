// TCP half-close, and a Resolver that asks a DNS server written here over UDP.
import net from 'net';
import dgram from 'dgram';
import dns from 'dns';
import { once } from 'events';
const server = net.createServer({ allowHalfOpen: true }, (socket) => {
  let text = '';
  socket.on('data', (chunk) => (text += chunk)).on('end', () => socket.end(text.toUpperCase()));
});
await once(server.listen(0, '127.0.0.1'), 'listening');
console.log(
  String(
    Buffer.concat(await net.connect(server.address().port, '127.0.0.1').end('ping').toArray()),
  ),
);
server.close();

const udp = dgram.createSocket({ type: 'udp4', reuseAddr: true }, (query, from) => {
  const question = query.subarray(12, query.indexOf(0, 12) + 5);
  const header = [query[0], query[1], 0x81, 0x80, 0, 1, 0, 1, 0, 0, 0, 0];
  const answer = [0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 60, 0, 4, 127, 0, 0, 7];
  udp.send([Buffer.from(header), question, Buffer.from(answer)], from.port, from.address);
});
await once(udp.bind(0, '127.0.0.1'), 'listening');
const resolver = new dns.promises.Resolver();
resolver.setServers([`127.0.0.1:${udp.address().port}`]);
console.log(await resolver.resolve4('service.test', { ttl: true }));
console.log(await dns.promises.lookup('localhost', 4));
udp.close();
