'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const { test } = require('node:test');
const { outcome, sourceOf, start } = require('./support');
const { differsFromNode } = require('../support/node');

const needsFlush = differsFromNode('Node drops messages at exit');

const COUNT = 50_000;

/** Prints how many messages came in order before the channel closed. */
function tally(peer) {
  let next = 0;
  peer.on('message', (message) => message.n === next && next++);
  peer.on('disconnect', () => console.log(next));
}

function flood(peer, count, ending) {
  for (let n = 0; n < count; n++) peer.send({ n });
  if (ending === 'exit') process.exit();
  else if (ending === 'throw') throw new Error('stop');
  peer.disconnect();
  if (ending === 'disconnect, then exit') process.exit();
}

/** The text of a parent that does one thing with its child, which does another with it. */
function family(inParent, inChild, serialization = 'json') {
  const options = { stdio: ['ignore', 1, 2, 'ipc'], serialization };
  const words = ['--flush-timeout=60000', '-e', `const peer = process; ${inChild}`];
  return `const peer = child_process.spawn(process.execPath, ${JSON.stringify(words)},
    ${JSON.stringify(options)}); ${inParent}`;
}

const TALLY = `(${tally})(peer)`;
const flooding = (ending) => `(${flood})(peer, ${COUNT}, '${ending}')`;

for (const [ending, serialization] of [
  ['exit', 'json'],
  ['exit', 'advanced'],
  ['throw', 'json'],
  ['disconnect', 'json'],
  ['disconnect, then exit', 'json'],
]) {
  for (const sender of ['child', 'parent']) {
    test(`${serialization} messages of a ${sender} outlive ${ending}`, needsFlush, async (t) => {
      const roles = sender === 'child' ? [TALLY, flooding(ending)] : [flooding(ending), TALLY];
      const { stdout } = await outcome(start(t, family(...roles, serialization)));
      assert.equal(stdout, `${COUNT}\n`);
    });
  }
}

test('messages behind a handle outlive exit', needsFlush, async (t) => {
  const sender = `const server = net.createServer().listen(0, '127.0.0.1', () => {
    peer.send('server', server); ${flooding('exit')} })`;
  const receiver = `peer.on('message', (_, server) => server?.close()); ${TALLY}`;
  assert.equal((await outcome(start(t, family(receiver, sender)))).stdout, `${COUNT}\n`);
});

test(
  'two that exit with messages for each other do not wait on each other',
  needsFlush,
  async (t) => {
    const child = start(t, family(flooding('exit'), flooding('exit')));
    assert.deepEqual(await outcome(child), { code: 0, stdout: '', stderr: '' });
  },
);

test('exit gives up on a peer that reads nothing', needsFlush, async (t) => {
  const program = (count) => {
    const stdio = ['ignore', 'ignore', 'ignore', 'ipc'];
    const peer = require('child_process').spawn('sleep', ['60'], { stdio });
    for (let n = 0; n < count; n++) peer.send({ n });
    console.log(peer.pid);
    process.exit(3);
  };
  const child = start(t, sourceOf(program, COUNT), { flags: ['--flush-timeout=100'] });
  const [[pid], { code, stderr }] = await Promise.all([once(child.stdout, 'data'), outcome(child)]);
  process.kill(Number(pid));
  assert.equal(code, 3);
  assert.match(stderr, /messages were lost/);
});
