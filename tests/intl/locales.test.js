'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { Worker } = require('node:worker_threads');
const { once } = require('node:events');
const { runFunction } = require('../process/run');

const JULY = new Date('2027-07-09T12:00Z');
const month = (locale) => JULY.toLocaleDateString(locale, { month: 'long', timeZone: 'UTC' });

test('the formatters have languages that a browser leaves out', () => {
  const locales = ['br', 'chr', 'fo', 'gd', 'kok', 'ky', 'lb', 'mi', 'qu', 'se', 'wo', 'yo'];
  const { DateTimeFormat, DisplayNames, ListFormat, NumberFormat, RelativeTimeFormat } = Intl;
  for (const kind of [DateTimeFormat, DisplayNames, ListFormat, NumberFormat, RelativeTimeFormat]) {
    assert.deepEqual(kind.supportedLocalesOf(locales), locales, kind.name);
  }
});

test('each kind of data is there for such a language', () => {
  assert.deepEqual(['cy', 'eu', 'is'].map(month), ['Gorffennaf', 'uztaila', 'júlí']);
  assert.equal((2027).toLocaleString('ne', { useGrouping: false }), '२०२७');
  assert.equal(new Intl.DisplayNames('is', { type: 'region' }).of('DE'), 'Þýskaland');
  assert.equal(new Intl.DisplayNames('cy', { type: 'language' }).of('en'), 'Saesneg');
  assert.equal(new Intl.RelativeTimeFormat('ga', { numeric: 'auto' }).format(-1, 'day'), 'inné');
  assert.equal(new Intl.ListFormat('eu').format(['a', 'b']), 'a eta b');
  assert.deepEqual(['ö', 'þ', 'p', 'z'].sort(new Intl.Collator('is').compare), [...'pzþö']);
});

test('words are found in scripts that have no spaces', () => {
  const words = new Intl.Segmenter('th', { granularity: 'word' }).segment('แมวกินปลา');
  assert.deepEqual(
    Array.from(words, ({ segment }) => segment),
    ['แมว', 'กิน', 'ปลา'],
  );
});

test('the environment chooses the default locale', () => {
  const print = () => console.log(new Date(2027, 6).toLocaleString(undefined, { month: 'long' }));
  assert.equal(runFunction(print, [], { env: { LC_ALL: 'cy_GB.UTF-8' } }).stdout, 'Gorffennaf\n');
});

test('a worker has the same data', async () => {
  const source = `require('node:worker_threads').parentPort.postMessage(
    new Date(2027, 6).toLocaleString('cy', { month: 'long' }))`;
  assert.deepEqual(await once(new Worker(source, { eval: true }), 'message'), ['Gorffennaf']);
});

test('process.versions names the data', () => {
  const { cldr, icu, tz, unicode } = process.versions;
  for (const version of [cldr, icu, unicode]) assert.match(version, /^[1-9]\d\.\d$/);
  assert.match(tz, /^20\d\d[a-z]$/);
  assert.equal(process.config.variables.icu_small, false);
  assert.equal(process.config.variables.icu_ver_major, icu.slice(0, 2));
});
