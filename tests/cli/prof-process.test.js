'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { project } = require('../module/project');
const { differsFromNode } = require('../support/node');

const LOG = `v8-version,15,8,0,0,0
code-creation,Builtin,3,1,0x1000,16,Add
code-creation,JS,10,2,0x2000,64,main a.js:1:1,0x9000,~
code-creation,JS,13,3,0x3000,64,hot\\x2Cter a.js:2:1,0x9100,*
tick,0x3008,1000,0,0x0,0,0x2004
tick,0x1004,2000,0,0x3010,0,0x2004
code-move,0x3000,0x4ff0
tick,0x5008,3000,0,0x0,0,0x2004
tick,0x3008,4000,0,0x0,1
`;

test(
  'ticks go to the code that was at their address',
  differsFromNode('it skips the caller of a built-in'),
  (t) => {
    const { stdout } = project(t, { 'v8.log': LOG }).run([
      '--prof-process',
      '--preprocess',
      'v8.log',
    ]);
    const { code, ticks } = JSON.parse(stdout.slice(stdout.indexOf('{')));
    const namesOf = ({ s }) =>
      s.filter((_, i) => i % 2 === 0).map((id) => code[id]?.name.split(' ')[0]);
    assert.deepEqual(ticks.map(namesOf), [
      ['hot,ter', 'main'],
      ['Add', 'hot,ter', 'main'],
      ['hot,ter', 'main'],
      [undefined],
    ]);
  },
);

test('the summary has shares and callers', (t) => {
  const app = project(t, { 'v8.log': LOG });
  const { stdout } = app.run(['--prof-process', 'v8.log']);
  assert.match(stdout, /\(4 ticks, 1 unaccounted, 0 excluded\)/);
  assert.match(stdout, /\[JavaScript\]:\n.*\n +2 +50\.0% +50\.0% {2}JS: \*hot,ter a\.js:2:1\n/);
  assert.match(stdout, / 1 +25\.0% {2}Builtin: Add\n +1 +100\.0% {4}JS: \*hot,ter/);
  assert.match(app.run(['--prof-process', '--gc', 'v8.log']).stdout, /3 excluded/);
});

test(
  'a real log names hot functions, native ones too',
  differsFromNode('it has few names'),
  (t) => {
    const app = project(t);
    const code = 'function hot() { for (let i = 0; i < 1e6; i++) JSON.stringify({ i }); } hot()';
    app.run(['--prof', '-e', code]);
    const { stdout } = app.run([
      '--prof-process',
      fs.readdirSync(app.root).find((it) => it.endsWith('.log')),
    ]);
    assert.match(stdout, /JS: .hot \[eval\]/);
    assert.match(stdout, /\[C\+\+\]:[^]*JsonStringify[^]*\[Summary\]/);
  },
);

test('a log that is cut short is read with a warning, and a missing one fails', (t) => {
  const app = project(t, { 'v8.log': `${LOG}tick,` });
  const { status, stderr } = app.run(['--prof-process', 'v8.log']);
  assert.equal(status, 0);
  assert.match(stderr, /BROKEN_PROFILE_FILE/);
  assert.notEqual(app.run(['--prof-process', 'none.log']).status, 0);
});
