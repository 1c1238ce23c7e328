'use strict';

const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { project } = require('../module/project');

/** Holds the loop, mostly in JavaScript, until the test calls `release()`. */
const SPIN = `function spin() {
  do for (const end = Date.now() + 50; Date.now() < end; );
  while (!require('fs').existsSync('released'));
}`;

/** Runs `main.js` with these options. `printed` waits for a match in either of its outputs. */
function traced(t, options, files) {
  const app = project(t, files);
  const env = { ...process.env, NODE_TEST_CONTEXT: '' };
  const child = spawn(process.execPath, [...options, 'main.js'], { cwd: app.root, env });
  t.after(() => child.kill('SIGKILL'));
  const ended = once(child, 'close');
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => {
      output += text;
      child.emit('output');
    });
  }

  async function printed(pattern) {
    while (!pattern.test(output)) {
      const isOver = await Promise.race([once(child, 'output').then(() => false), ended]);
      if (isOver && !pattern.test(output)) throw new Error(`No ${pattern} in:\n${output}`);
    }
    return pattern.exec(output);
  }
  return {
    ...app,
    child,
    ended,
    printed,
    output: () => output,
    release: () => app.write('released', ''),
    read: (name) => fs.readFileSync(app.at(name), 'utf8'),
  };
}

const LANES = ['phase', 'callback', 'collection', 'job'];

/** The facts of a timeline, and each of its spans in words. */
function parseTimeline(page) {
  const { facts, spans, resources } = JSON.parse(/type="application\/json">(.*?)</.exec(page)[1]);
  const made = new Map(resources.map((row) => [`${row[0]}/${row[1]}`, row.slice(4, 6)]));
  const words = spans.map(([lane, thread, , , id, label]) => {
    const texts = [...(made.get(`${thread}/${id}`) ?? []), label].map((it) => facts.texts[it]);
    return [thread, LANES[lane], ...texts.filter(Boolean)].join(' ');
  });
  return { ...facts, spans: words };
}

module.exports = { SPIN, parseTimeline, traced };
