'use strict';

// Work that is endless, long, large or plentiful.

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const crypto = require('node:crypto');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { differsFromNode } = require('../support/node');

function isPrime(number) {
  for (let divisor = 2; divisor * divisor <= number; divisor++) {
    if (number % divisor === 0) return false;
  }
  return number > 1;
}

const endless = differsFromNode('Node searches for ever, or gives a prime of another size');

test('a prime is found exactly when one fits the size, add and rem', endless, () => {
  const all = Array.from({ length: 32 }, (_, n) => 32 + n).filter(isPrime);
  for (const safe of [false, true]) {
    for (let add = 1; add < 64; add++) {
      for (let rem = 0; rem < add; rem++) {
        const fitting = all.filter((it) => it % add === rem && (!safe || isPrime(it >> 1)));
        const options = { add: BigInt(add), rem: BigInt(rem), safe, bigint: true };
        const find = () => Number(crypto.generatePrimeSync(6, options));
        if (fitting.length === 0) assert.throws(find, { code: 'ERR_OUT_OF_RANGE' });
        else assert(fitting.includes(find()));
      }
    }
  }
});

test('a large prime that cannot exist is refused', endless, async () => {
  for (const options of [
    { add: 12n, rem: 9n },
    { add: 4n, rem: 0n },
    { add: 12n, rem: 7n, safe: true },
    { add: 4n, rem: 1n, safe: true },
    { add: 2n ** 511n, rem: 1n },
  ]) {
    await assert.rejects(promisify(crypto.generatePrime)(512, options), {
      code: 'ERR_OUT_OF_RANGE',
    });
  }
});

test('add and rem hold among few candidates and among many', () => {
  for (const add of [12n, 12n << 100n]) {
    const prime = crypto.generatePrimeSync(128, { add, rem: 11n, safe: true, bigint: true });
    assert.deepEqual([prime % add, prime >> 127n], [11n, 1n]);
    assert(crypto.checkPrimeSync(prime) && crypto.checkPrimeSync(prime >> 1n));
  }
});

const SEARCHES = [
  'generatePrime(8192, { safe: true }, () => {})',
  'generatePrime(8192, { safe: true, add: 12n << 8160n, rem: 11n }, () => {})',
  'checkPrime(2n ** 4423n - 1n, { checks: 2 ** 30 }, () => {})',
  'generateKeyPair("dh", { primeLength: 8192 }, () => {})',
];

test('a search ends with its worker', differsFromNode('Node lets some run on'), () => {
  const atOnce = SEARCHES.map((call) => call.replace('(', 'Sync(').replace(', () => {}', ''));
  const calls = [...SEARCHES, ...atOnce, 'createDiffieHellman(8192)'];
  // The pool's one thread is free again only if each search has given up.
  const program = `for (const call of ${JSON.stringify(calls)}) {
    const code = 'require("worker_threads").parentPort.postMessage(0); require("crypto").' + call;
    const worker = new worker_threads.Worker(code, { eval: true });
    await events.once(worker, 'message');
    await timers.promises.setTimeout(50);
    await worker.terminate();
    await util.promisify(crypto.pbkdf2)('', '', 1, 1, 'sha1');
  }`;
  const env = { UV_THREADPOOL_SIZE: '1' };
  const args = ['-e', `(async () => { ${program} })()`];
  const { status, stderr } = spawnSync(process.execPath, args, { env, timeout: 60_000 });
  assert.deepEqual([status, `${stderr}`], [0, '']);
});

test('exit waits for no search', differsFromNode('Node waits for some'), () => {
  const program = `${SEARCHES.map((call) => `crypto.${call};`).join('')} setTimeout(process.exit, 50, 3)`;
  assert.equal(spawnSync(process.execPath, ['-e', program], { timeout: 60_000 }).status, 3);
});

test('a huge number is refused without being copied', () => {
  const huge = Buffer.alloc(2 ** 31 - 1).fill(1, 0, 1);
  const prime = crypto.getDiffieHellman('modp1').getPrime();
  const before = process.resourceUsage().maxRSS;
  for (const [call, code] of [
    [() => crypto.checkPrimeSync(huge), 'ERR_OSSL_BN_BIGNUM_TOO_LONG'],
    [() => crypto.createDiffieHellman(huge), 'ERR_INVALID_ARG_VALUE'],
    [() => crypto.createDiffieHellman(prime, huge), 'ERR_OSSL_BN_BIGNUM_TOO_LONG'],
    [() => crypto.createDiffieHellman(prime).setPrivateKey(huge), 'ERR_INVALID_ARG_VALUE'],
    [() => crypto.generateKeyPairSync('dh', { prime: huge }), 'ERR_OSSL_BN_BIGNUM_TOO_LONG'],
    [() => crypto.ECDH.convertKey(huge, 'prime256v1'), 'ERR_CRYPTO_OPERATION_FAILED'],
    [
      () => crypto.createPublicKey({ key: huge, format: 'raw-public', asymmetricKeyType: 'x448' }),
      'ERR_INVALID_ARG_VALUE',
    ],
  ]) {
    assert.throws(call, { code });
  }
  assert(process.resourceUsage().maxRSS - before < 2 ** 19);
});

test('most of a burst of small jobs goes to the pool', () => {
  // The pool's one thread is held until the loop has turned.
  const program = `const pipe = process.argv[1];
    fs.open(pipe, () => {});
    let done = 0;
    for (let n = 0; n < 2000; n++) crypto.hkdf('sha256', 'key', '', '', 32, () => done++);
    setTimeout(() => { console.log(done < 200); fs.openSync(pipe, 'w'); }, 50);
    process.on('exit', () => console.log(done));`;
  const script = 'cd "$(mktemp -d)" && mkfifo pipe && "$@" pipe; rm -r "$PWD"';
  const env = { ...process.env, UV_THREADPOOL_SIZE: '1' };
  const { stdout } = spawnSync('sh', ['-c', script, '-', process.execPath, '-e', program], { env });
  assert.equal(`${stdout}`, 'true\n2000\n');
});
