'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { test } = require('node:test');
const { printed, project } = require('../module/project');
const { identity } = require('../tls/support');

const providers = (name, extra = 'legacy = on') =>
  `${name} = main\n[main]\nproviders = list\n[list]\ndefault = on\n${extra}\n[on]\nactivate = 1\n`;
const HAS_MD4 = 'try { Boolean(crypto.createHash("md4")) } catch { false }';

test('the section and the file are the ones that the launch names', (t) => {
  const { run } = project(t, {
    'own.cnf': providers('nodejs_conf'),
    'shared.cnf': providers('openssl_conf'),
    '.env': 'OPENSSL_CONF=own.cnf',
  });
  for (const [options, OPENSSL_CONF, hasMd4] of [
    [[], 'own.cnf', true],
    [[], 'shared.cnf', false],
    [[], 'missing.cnf', false],
    [[], '', false],
    [['--openssl-shared-config'], 'own.cnf', false],
    [['--openssl-shared-config'], 'shared.cnf', true],
    [['--openssl-config=own.cnf'], 'shared.cnf', true],
    [['--openssl-legacy-provider'], undefined, true],
    [['--env-file=.env'], undefined, false],
  ]) {
    const outcome = run([...options, '-p', HAS_MD4], { env: { OPENSSL_CONF } });
    assert.deepEqual(outcome, printed(`${hasMd4}\n`), `${options} ${OPENSSL_CONF}`);
  }
});

test('the legacy provider adds to the default one', (t) => {
  const program = `const rc4 = crypto.createCipheriv('rc4', 'Key', null);
    [rc4.update('Plaintext', 'utf8', 'hex'), crypto.hash('md4', ''), crypto.hash('md5', '')].join()`;
  assert.deepEqual(
    project(t).run(['-p', program], { env: { NODE_OPTIONS: '--openssl-legacy-provider' } }),
    printed(
      'bbf316e8d940af0ad3,31d6cfe0d16ae931b73c59d7e0c089c0,d41d8cd98f00b204e9800998ecf8427e\n',
    ),
  );
});

test('the commonest hashes are the same under a configuration', (t) => {
  const { run } = project(t, { 'own.cnf': providers('nodejs_conf') });
  const program = `['sha1', 'sha256', 'sha512'].map((name) =>
    crypto.hash(name, 'a') + crypto.createHmac(name, 'k').update('a').digest('hex')).join()`;
  const { stdout } = run(['-p', program]);
  assert.deepEqual(run(['--openssl-config=own.cnf', '-p', program]), printed(stdout));
});

test('a file that the program names is never loaded', (t) => {
  const { run, at, write, root } = project(t, {
    'loud.c': '#include <stdio.h>\n__attribute__((constructor)) void f(void) { puts("loaded"); }',
  });
  execFileSync('cc', ['-shared', '-fPIC', '-o', 'loud.so', 'loud.c'], { cwd: root });
  const loud = providers(
    'nodejs_conf',
    `loud = loud\n[loud]\nmodule = "${at('loud.so')}"\nactivate = 1`,
  );
  write('loud.cnf', `openssl_conf = main\n${loud}`);
  assert.match(run(['--openssl-config=loud.cnf', '-e', '']).stdout, /loaded/);
  for (const use of ['crypto.randomBytes(1)', 'tls.createSecureContext()', 'crypto.getHashes()']) {
    const program = `process.env.OPENSSL_CONF = 'loud.cnf'; ${use}`;
    assert.deepEqual(run(['--permission', '-e', program]), printed(''));
  }
});

test('a broken file stops the launch', (t) => {
  const { run } = project(t, { 'broken.cnf': 'two words' });
  const { status, stdout, stderr } = run(['--openssl-config=broken.cnf', '-p', '1']);
  assert.deepEqual([status, stdout], [101, '']);
  assert.match(stderr, /OpenSSL configuration error:\n.*missing equal sign/);
});

test('the TLS defaults of the file hold', (t) => {
  const { run } = project(t, {
    'tls.cnf': 'nodejs_conf = a\n[a]\nssl_conf = b\n[b]\nsystem_default = c\n[c]\nGroups = P-384\n',
    'identity.json': identity,
  });
  const program = `const server = tls.createServer(require('./identity.json'), (peer) => peer.end());
    server.listen(0, '127.0.0.1', () => {
      const target = { host: '127.0.0.1', port: server.address().port, rejectUnauthorized: false };
      const client = tls.connect(target, () => {
        console.log(client.getEphemeralKeyInfo().name);
        client.resume();
        server.close();
      });
    });`;
  assert.deepEqual(run(['--openssl-config=tls.cnf', '-e', program]), printed('secp384r1\n'));
});

test('an included file counts, and one that names no providers sets none up', (t) => {
  const { run } = project(t, {
    'own.cnf': providers('nodejs_conf'),
    'shared.cnf': providers('openssl_conf'),
    'to-own.cnf': '.include own.cnf\n',
    'tls.cnf':
      'nodejs_conf = a\n[a]\nssl_conf = b\n[b]\nsystem_default = c\n[c]\nMinProtocol = TLSv1.3\n',
    'to-shared.cnf': '.include shared.cnf\n',
  });
  assert.deepEqual(run(['--openssl-config=to-own.cnf', '-p', HAS_MD4]), printed('true\n'));
  for (const file of ['to-shared.cnf', 'tls.cnf']) {
    const flags = [`--openssl-config=${file}`, '--secure-heap=65536'];
    assert.deepEqual(run([...flags, '-p', 'crypto.secureHeapUsed().used']), printed('0\n'));
  }
});
