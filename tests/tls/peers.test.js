'use strict';

// Against the `openssl` command's client and server.

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { createInterface } = require('node:readline');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { ca, connect, issue, pathOf, serve } = require('./support');

const client = issue('client', { issuer: 'root' });

function start(t, line) {
  const child = spawn('openssl', line.split(' '), { cwd: pathOf('.') });
  t.after(() => child.kill());
  return child;
}

for (const [flag, version] of [
  ['-tls1_2', 'TLSv1.2'],
  ['-tls1_3', 'TLSv1.3'],
]) {
  const common = `${flag} -CAfile root.pem -verify_return_error -alpn chat`;

  test(`s_client verifies our ${version} server, and resumes`, async (t) => {
    const { target } = await serve(t, { ca, requestCert: true, ALPNProtocols: ['chat'] }, (it) => {
      const { CN } = it.getPeerCertificate().subject;
      it.end([CN, it.getProtocol(), it.alpnProtocol, it.isSessionReused()].join(' '));
    });
    const place = `-connect 127.0.0.1:${target.port} -verify_ip 127.0.0.1`;
    const line = `s_client -quiet ${place} ${common} -cert client.pem -key client.key`;
    for (const [option, isResumed] of [
      ['-sess_out', false],
      ['-sess_in', true],
    ]) {
      const child = start(t, `${line} ${option} session`);
      const [said, [status]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
      assert.deepEqual([said, status], [`client ${version} chat ${isResumed}`, 0]);
    }
  });

  test(`our client talks ${version} to s_server`, async (t) => {
    const identity = '-cert server.pem -key server.key -Verify 1';
    const child = start(t, `s_server -rev -accept 127.0.0.1:0 ${common} ${identity}`);
    let port;
    for await (const line of createInterface(child.stdout)) {
      if ((port = /^ACCEPT .*:(\d+)/.exec(line)?.[1])) break;
    }
    const options = { host: '127.0.0.1', port, ca, ALPNProtocols: ['chat'], ...client };
    const socket = await connect(t, options);
    assert.deepEqual([socket.getProtocol(), socket.alpnProtocol], [version, 'chat']);
    socket.write('gyre\n');
    assert.equal(`${(await once(socket, 'data'))[0]}`, 'eryg\n');
  });
}
