'use strict';

const assert = require('node:assert');
const { test } = require('node:test');
const { parseArgs } = require('node:util');

const options = {
  verbose: { type: 'boolean', short: 'v' },
  color: { type: 'boolean', default: true },
  tag: { type: 'string', short: 't', multiple: true },
};

test('groups, values, defaults and the terminator', () => {
  const args = ['-vtone', '--tag', 'two', '--tag=-3', 'file', '--', '--verbose'];
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  assert.deepStrictEqual({ ...values }, { verbose: true, tag: ['one', 'two', '-3'], color: true });
  assert.deepStrictEqual(positionals, ['file', '--verbose']);
});

test('negation', () => {
  const { values, tokens } = parseArgs({
    args: ['--no-color'],
    options,
    allowNegative: true,
    tokens: true,
  });
  assert.strictEqual(values.color, false);
  assert.partialDeepStrictEqual(tokens, [{ name: 'color', rawName: '--no-color', index: 0 }]);
});

test('strict mode refuses misuse', () => {
  for (const [args, code] of [
    [['--other'], 'UNKNOWN_OPTION'],
    [['file'], 'UNEXPECTED_POSITIONAL'],
    [['--tag'], 'INVALID_OPTION_VALUE'],
    [['--tag', '-v'], 'INVALID_OPTION_VALUE'],
    [['--verbose=1'], 'INVALID_OPTION_VALUE'],
  ]) {
    assert.throws(() => parseArgs({ args, options }), { code: `ERR_PARSE_ARGS_${code}` });
  }
});

test('an option cannot reach the prototype', () => {
  const { values } = parseArgs({ args: ['--__proto__=x', '--a'], strict: false });
  assert.deepStrictEqual(Object.entries(values), [['a', true]]);
});
