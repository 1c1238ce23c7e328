const http2 = require('node:http2');
const makeServer = () => http2.createServer((q, r) => r.end('ok'));
require('./_http2')(makeServer, { size: 2, streams: 32, each: 1000 });
