'use strict';

// How the tests start Debian's Chromium: it reaches loopback alone, and may run as root.

const { execFileSync } = require('node:child_process');

const executablePath = execFileSync('sh', ['-c', 'command -v chromium']).toString().trim();
const args = [
  '--no-sandbox',
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

module.exports = { executablePath, args };
