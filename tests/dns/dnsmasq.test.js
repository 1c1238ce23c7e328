'use strict';

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const dns = require('node:dns');
const { once } = require('node:events');
const net = require('node:net');
const { after, before, test } = require('node:test');
const { promisify } = require('node:util');

const LONG_TEXTS = ['a', 'b', 'c', 'd', 'e', 'f'].map((letter) => letter.repeat(250));
const ZONE = [
  '--local=/test/',
  '--local-ttl=60',
  '--host-record=host.test,10.1.2.3,fd00::3',
  '--host-record=xn--bcher-kva.test,10.1.2.4',
  '--cname=alias.test,host.test',
  '--mx-host=zone.test,mail.test,10',
  '--txt-record=zone.test,one,two',
  `--txt-record=long.test,${LONG_TEXTS}`,
  '--srv-host=_web._tcp.test,host.test,8080,1,2',
  '--naptr-record=zone.test,1,2,s,SIP,!a!b!,next.test',
  '--caa-record=zone.test,128,issue,ca.test',
  '--ptr-record=pointer.test,host.test',
  '--dns-rr=ns.test,2,026e73047465737400',
  '--dns-rr=soa.test,6,016100016200' + '0000000100000002000000030000000400000005',
  '--dns-rr=tlsa.test,52,030101beef',
];

const resolver = new dns.promises.Resolver();
let dnsmasq;

before(async () => {
  const probe = net.createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');

  const alone = ['--no-daemon', '--conf-file=/dev/null', '--no-resolv', '--no-hosts'];
  const where = ['--listen-address=127.0.0.1', '--bind-interfaces', `--port=${port}`];
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  dnsmasq = spawn('dnsmasq', [...alone, ...where, ...ZONE], { env });
  await new Promise((resolve, reject) => {
    let log = '';
    dnsmasq.stderr.on('data', (text) => (log += text).includes('started') && resolve());
    dnsmasq.on('error', reject).on('close', () => reject(new Error(log)));
  });
  resolver.setServers([`127.0.0.1:${port}`]);
});

after(() => dnsmasq.kill());

const ANSWERS = [
  ['A', 'host.test', ['10.1.2.3']],
  ['A', 'alias.test', ['10.1.2.3']],
  ['A', 'bücher.test', ['10.1.2.4']],
  ['AAAA', 'host.test', ['fd00::3']],
  ['CNAME', 'alias.test', ['host.test']],
  ['MX', 'zone.test', [{ exchange: 'mail.test', priority: 10, type: 'MX' }]],
  ['NS', 'ns.test', ['ns.test']],
  ['PTR', 'pointer.test', ['host.test']],
  ['TXT', 'zone.test', [['one', 'two']]],
  ['TXT', 'long.test', [LONG_TEXTS]],
  [
    'SRV',
    '_web._tcp.test',
    [{ name: 'host.test', port: 8080, priority: 1, weight: 2, type: 'SRV' }],
  ],
  ['CAA', 'zone.test', [{ critical: 128, issue: 'ca.test', type: 'CAA' }]],
  [
    'NAPTR',
    'zone.test',
    [
      {
        flags: 's',
        service: 'SIP',
        regexp: '!a!b!',
        replacement: 'next.test',
        order: 1,
        preference: 2,
        type: undefined,
      },
    ],
  ],
  [
    'SOA',
    'soa.test',
    {
      nsname: 'a',
      hostmaster: 'b',
      serial: 1,
      refresh: 2,
      retry: 3,
      expire: 4,
      minttl: 5,
      type: undefined,
    },
  ],
  [
    'TLSA',
    'tlsa.test',
    [{ certUsage: 3, selector: 1, match: 1, data: Uint8Array.of(0xbe, 0xef).buffer }],
  ],
  [
    'ANY',
    'host.test',
    [
      { address: '10.1.2.3', ttl: 60, type: 'A' },
      { address: 'fd00::3', ttl: 60, type: 'AAAA' },
    ],
  ],
];

for (const [type, name, expected] of ANSWERS) {
  test(`${type} of ${name}`, async () =>
    assert.deepEqual(await resolver.resolve(name, type), expected));
}

test('the names of an address', async () => {
  assert.deepEqual(await resolver.reverse('10.1.2.3'), ['host.test']);
  assert.deepEqual(await resolver.reverse('fd00::3'), ['host.test']);
});

test("the module's own functions follow setServers", async () => {
  dns.setServers(resolver.getServers());
  assert.deepEqual(await promisify(dns.resolve4)('host.test', { ttl: true }), [
    { address: '10.1.2.3', ttl: 60 },
  ]);
  assert.deepEqual(await dns.promises.resolve6('host.test'), ['fd00::3']);
});

test('an unknown name, a missing type and a refusal have their own codes', async () => {
  await assert.rejects(resolver.resolve4('none.test'), { message: 'queryA ENOTFOUND none.test' });
  await assert.rejects(resolver.resolveMx('host.test'), { message: 'queryMx ENODATA host.test' });
  await assert.rejects(resolver.resolve6('out.invalid'), {
    message: 'queryAaaa EREFUSED out.invalid',
  });
});

test('many queries at once are all answered', async () => {
  const answers = await Promise.all(
    Array.from({ length: 400 }, () => resolver.resolve4('host.test')),
  );
  assert.deepEqual(answers.flat(), Array(400).fill('10.1.2.3'));
});
