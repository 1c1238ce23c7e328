const http2 = require('node:http2');
const body = Buffer.alloc(1 << 20, 'x');
const makeServer = () => http2.createServer().on('stream', (s) => s.end(body));
require('./_http2')(makeServer, { size: body.length, streams: 4, each: 100 });
