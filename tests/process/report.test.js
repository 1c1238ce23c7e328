'use strict';

const assert = require('node:assert');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { test } = require('node:test');
const { project } = require('../module/project');

test('a report names the C library', () => {
  const { header, sharedObjects } = process.report.getReport();
  assert.strictEqual(
    `glibc ${header.glibcVersionRuntime}\n`,
    `${execFileSync('getconf', ['GNU_LIBC_VERSION'])}`,
  );
  assert.ok(sharedObjects.some((path) => path.includes('/libc.so')));
});

test('a report describes an error and the limits', () => {
  const report = process.report.getReport(Object.assign(new RangeError('far'), { size: 3 }));
  assert.strictEqual(report.javascriptStack.message, 'RangeError: far');
  assert.deepStrictEqual(report.javascriptStack.errorProperties, { size: '3' });
  assert.strictEqual(typeof report.userLimits.open_files.soft, 'number');
  assert.throws(() => process.report.getReport(1), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('a report is written by the settings', (t) => {
  const { run, at } = project(t, { 'out/keep': '' });
  const settings = "{ directory: 'out', compact: true, excludeEnv: true }";
  const name = run([
    '-p',
    `Object.assign(process.report, ${settings}).writeReport()`,
  ]).stdout.trim();
  assert.match(name, /^report\.\d{8}\.\d{6}\.\d+\.0\.001\.json$/);
  const text = fs.readFileSync(at(`out/${name}`), 'utf8');
  assert.strictEqual(text.trim().split('\n').length, 1);
  assert.strictEqual(JSON.parse(text).header.filename, name);
  assert.strictEqual(JSON.parse(text).environmentVariables, undefined);
});
