'use strict';

// Runs the openssl command in a scratch folder.

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { after } = require('node:test');

const cwd = fs.mkdtempSync(join(tmpdir(), 'crypto-'));
after(() => fs.rmSync(cwd, { recursive: true }));

const openssl = (line, input) =>
  execFileSync('openssl', line.split(' '), { cwd, input, stdio: 'pipe' });
const save = (name, content) => fs.writeFileSync(join(cwd, name), content);
const load = (name) => fs.readFileSync(join(cwd, name));

module.exports = { load, openssl, save };
