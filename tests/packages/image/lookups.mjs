// Runs in the image, and prints what the C library finds there. With no resolv.conf it asks
// loopback, where this program answers every question with one address.

import { createSocket } from 'node:dgram';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { userInfo } from 'node:os';

/** The question's name, type A, class IN, a minute to live, and 127.0.0.9. */
const RECORD = Buffer.from('c00c 0001 0001 0000003c 0004 7f000009'.replaceAll(' ', ''), 'hex');

const server = createSocket('udp4', (query, { port, address }) => {
  const reply = Buffer.concat([query, RECORD]);
  reply.writeUInt16BE(0x8180, 2);
  reply.writeUInt16BE(1, 6);
  server.send(reply, port, address);
});
await once(server.bind(53, '127.0.0.1'), 'listening');

const { username, homedir } = userInfo();
console.log(username, homedir);
for (const name of ['localhost', 'database.test']) console.log((await lookup(name, 4)).address);
server.close();
