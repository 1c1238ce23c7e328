'use strict';

// crates/gyre/tests/time_zones.rs compares every zone's offsets with IANA's.

const assert = require('node:assert/strict');
const { test } = require('node:test');

function describeTime(time, timeZone, timeZoneName) {
  const parts = new Intl.DateTimeFormat('en', { timeZone, timeZoneName }).formatToParts(
    new Date(time),
  );
  return parts.find(({ type }) => type === 'timeZoneName').value;
}

test('standard and daylight time have their names', () => {
  assert.equal(describeTime('2015-01-15', 'America/Chicago', 'short'), 'CST');
  assert.equal(describeTime('2040-07-15', 'America/Chicago', 'short'), 'CDT');
  assert.equal(describeTime('2025-01-15', 'Europe/Dublin', 'long'), 'Greenwich Mean Time');
  assert.equal(describeTime('2025-07-15', 'Europe/Dublin', 'long'), 'Irish Standard Time');
});

test('daylight time that became permanent is not named as the old standard time', () => {
  assert.equal(describeTime('2027-01-15', 'America/Vancouver', 'shortOffset'), 'GMT-7');
  assert.equal(describeTime('2027-01-15', 'America/Vancouver', 'short'), 'PDT');
  assert.equal(describeTime('2027-01-15', 'Canada/Pacific', 'short'), 'PDT');
});

test("ICU's own zones and aliases work", () => {
  assert.equal(describeTime('2027-07-15', 'SystemV/EST5EDT', 'shortOffset'), 'GMT-4');
  assert.equal(describeTime('2027-01-15', 'SystemV/EST5EDT', 'shortOffset'), 'GMT-5');
  const { timeZone } = new Intl.DateTimeFormat('en', { timeZone: 'JST' }).resolvedOptions();
  assert.equal(timeZone, 'Asia/Tokyo');
});

test('zones are listed by region, without their aliases', () => {
  assert.deepEqual(new Intl.Locale('ja-JP').getTimeZones(), ['Asia/Tokyo']);
  const zones = Intl.supportedValuesOf('timeZone');
  assert.ok(zones.includes('Europe/Oslo'));
  assert.ok(!zones.includes('JST') && !zones.includes('US/Pacific'));
});
