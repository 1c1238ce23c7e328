'use strict';

const { HTTPParser, methods } = require('_http_common');
const assert = require('node:assert/strict');
const http = require('node:http');
const https = require('node:https');
const { test } = require('node:test');

test('HTTPParser calls its slots, and stops at an upgrade', () => {
  const parser = new HTTPParser();
  const log = [];
  parser.initialize(HTTPParser.REQUEST, {});
  parser[HTTPParser.kOnHeadersComplete] = (_major, _minor, headers, method, url) => {
    log.push(`${methods[method]} ${url} ${headers}`);
  };
  parser[HTTPParser.kOnBody] = (chunk) => log.push(`${chunk}`);
  parser[HTTPParser.kOnMessageComplete] = () => log.push('end');
  const text = 'PUT /a HTTP/1.1\r\nContent-Length: 2\r\n\r\nhiCONNECT a:1 HTTP/1.1\r\n\r\n';
  assert.equal(parser.execute(Buffer.from(`${text}other`)), text.length);
  assert.deepEqual(log, ['PUT /a Content-Length,2', 'hi', 'end', 'CONNECT a:1 ', 'end']);
  parser.initialize(HTTPParser.RESPONSE, {});
  assert.equal(parser.execute(Buffer.from('what')).code, 'HPE_INVALID_CONSTANT');
  parser.close();
});

test('an IncomingMessage can be filled by hand', async () => {
  const message = new http.IncomingMessage();
  message._addHeaderLines(['A', '1', 'a', '2'], 4);
  message.complete = true;
  message.push('abc');
  message.push(null);
  assert.deepEqual(message.headers, { a: '1, 2' });
  assert.equal(`${await message.toArray()}`, 'abc');
});

test('an HTTPS agent tells apart connections with other TLS options', () => {
  const agent = new https.Agent({ keepAlive: true });
  assert.ok(agent instanceof http.Agent);
  assert.deepEqual([agent.protocol, agent.defaultPort], ['https:', 443]);
  const variants = [{}, { ca: 'a' }, { ca: Buffer.from('b') }, { rejectUnauthorized: false }];
  assert.equal(new Set(variants.map((options) => agent.getName(options))).size, variants.length);
});

test('WebSocket masks apply from the start of the source, and undo themselves', () => {
  const mask = Buffer.from([1, 2, 3, 0xf4]);
  const output = Buffer.alloc(7);
  http.websocketMask(Buffer.alloc(9), mask, output, 1, 6);
  assert.deepEqual([...output], [0, 1, 2, 3, 0xf4, 1, 2]);
  http.websocketUnmask(output.subarray(1), mask);
  assert.deepEqual(output, Buffer.alloc(7));
  assert.throws(() => http.websocketMask(output, mask, output, 2, 6), { code: 'ERR_OUT_OF_RANGE' });
});

test('a header value is checked each time that it differs from the last', () => {
  const headWith = (value) => {
    const response = new http.ServerResponse({ method: 'GET' });
    return response.setHeader('X-Same', value).writeHead(200)._header;
  };
  for (const value of ['a', 'a', 'a', 'b', '', '', 'a']) {
    assert.ok(headWith(value).includes(`\r\nX-Same: ${value}\r\n`));
    assert.throws(() => headWith(`${value}\n`), { code: 'ERR_INVALID_CHAR' });
  }
});

test('an agent gets every one of many options, symbols too', () => {
  const mark = Symbol('mark');
  const many = Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`option${at}`, at]));
  let seen;
  const agent = { addRequest: (_request, options) => (seen = options) };
  http.request({ __proto__: null, ...many, [mark]: true, agent });
  assert.deepEqual([seen.option0, seen.option29, seen[mark]], [0, 29, true]);
});
