'use strict';

// Makes odd calls inside the sandbox, and says before each target which it is.

require('../sandbox').assertInSandbox();

const { writeSync } = require('node:fs');
const { inspect } = require('node:util');

const job = JSON.parse(process.argv[2]);
const { reallyExit } = process;
const [later, stringify] = [setImmediate, JSON.stringify];
const tell = (news) => writeSync(job.log, `${stringify(news)}\n`);

/** These end the process, or wait for good, when they work. */
const SKIPPED =
  /(process\.(abort|execve)|inspector.*\.(open|waitForDebugger|announceWorker)|cluster\.fork)$/;
/** Their work grows with a number, as it should. */
const COSTLY = /prime|DiffieHellman|pbkdf2|scrypt|argon2|deriveBytes|generateKey/i;

/** These take the loop's timers and immediates away from the library, so a new process follows. */
const UNSETTLING = /^native:timers\.(connect|want|wake|ref)/;
/** One call takes a good part of a second, and memory that earlier calls may have used up. */
const SLOW = /heapSnapshot|Profile$/i;
const BRIEFLY = { depth: 2, maxStringLength: 30, maxArrayLength: 6, breakLength: Infinity };

function noteError(error) {
  try {
    if (error.message.startsWith('A native call failed')) tell({ fault: error.message });
  } catch {
    // Anything can be thrown.
  }
}

/** Arguments that have worked are varied one at a time, which gets further than chance does. */
function chooseArguments(target, values) {
  const { random } = values;
  if (target.examples.length === 0 || random.oneIn(4)) return target.invent(values);
  const given = [...random.pick(target.examples)];
  const place = random.below(given.length + 1);
  given[place] = values.like(given[place]);
  return given;
}

function exercise(target, values) {
  const rounds = SLOW.test(target.name) ? 1 : job.rounds * (target.examples.length > 0 ? 5 : 1);
  for (let round = 0; round < rounds; round++) {
    values.forget();
    try {
      const given = chooseArguments(target, values);
      if (job.only) tell({ given: inspect(given, BRIEFLY) });
      const result = target.call(given, values);
      if (result instanceof Promise) result.catch(noteError);
      else if (target.examples.length < 16) target.examples.push(given);
      if (values.random.oneIn(2)) values.spoil();
    } catch (error) {
      noteError(error);
    }
  }
}

async function main() {
  const found = [];
  // Before anything else loads, and takes the functions out of the bindings.
  let targets = job.kind === 'bindings' ? require('./bindings').listTargets(found) : undefined;
  const { Random } = require('../random');
  const { Values } = require('./values');
  const specimens = await require('./specimens').makeSpecimens(job.identity);
  process.on('uncaughtException', noteError).on('unhandledRejection', noteError);
  const examples = require('./examples').makeExamples(job.identity);
  for (const [id, calls] of Object.entries(examples)) {
    for (const [name, given] of Object.entries(calls)) require(id)[name](...given);
  }
  targets ??= require('./api').listTargets(specimens, examples);
  const objects = [...Object.freeze(found), ...specimens];
  let hasCalled = false;
  for (let index = job.first; index < targets.length; index++) {
    const { name } = targets[index];
    if (SKIPPED.test(name) || !name.includes(job.only ?? '')) continue;
    if (SLOW.test(name) && hasCalled) reallyExit(0);
    hasCalled = true;
    tell({ index, name });
    exercise(targets[index], new Values(new Random(job.seed + name), objects, COSTLY.test(name)));
    if (UNSETTLING.test(name)) reallyExit(0);
    await new Promise(later);
  }
  tell({ total: targets.length });
  reallyExit(0);
}

main().catch((error) => {
  process._rawDebug(error);
  reallyExit(1);
});
