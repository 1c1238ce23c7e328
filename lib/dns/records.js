'use strict';

// The types of record, and the shapes in which programs get them.

/**
 * @typedef {[type: number, ttl: number, fields: any[]]} Row
 *
 * @typedef {object} RecordType
 * @property {number} number
 * @property {string} suffix Of the method's name.
 * @property {(fields: any[], ttl: number) => object} full As `resolveAny` gives it, without `type`.
 * @property {(fields: any[]) => unknown} [bare] As the type's own method gives it, if that differs.
 */

/** @type {Pick<RecordType, 'full' | 'bare'>} */
const ADDRESS = { full: ([address], ttl) => ({ address, ttl }), bare: ([address]) => address };
/** @type {Pick<RecordType, 'full' | 'bare'>} */
const NAME = { full: ([value]) => ({ value }), bare: ([value]) => value };

/**
 * In the order in which `resolveAny` lists them.
 * @type {Record<string, RecordType>}
 */
const TYPES = {
  A: { number: 1, suffix: '4', ...ADDRESS },
  CNAME: { number: 5, suffix: 'Cname', ...NAME },
  AAAA: { number: 28, suffix: '6', ...ADDRESS },
  MX: { number: 15, suffix: 'Mx', full: ([priority, exchange]) => ({ exchange, priority }) },
  NS: { number: 2, suffix: 'Ns', ...NAME },
  TXT: { number: 16, suffix: 'Txt', full: (entries) => ({ entries }), bare: (entries) => entries },
  SRV: {
    number: 33,
    suffix: 'Srv',
    full: ([priority, weight, port, name]) => ({ name, port, priority, weight }),
  },
  NAPTR: {
    number: 35,
    suffix: 'Naptr',
    full: ([order, preference, flags, service, regexp, replacement]) => ({
      flags,
      service,
      regexp,
      replacement,
      order,
      preference,
    }),
  },
  PTR: { number: 12, suffix: 'Ptr', ...NAME },
  SOA: {
    number: 6,
    suffix: 'Soa',
    full: ([nsname, hostmaster, serial, refresh, retry, expire, minttl]) => ({
      nsname,
      hostmaster,
      serial,
      refresh,
      retry,
      expire,
      minttl,
    }),
  },
  TLSA: {
    number: 52,
    suffix: 'Tlsa',
    full: ([certUsage, selector, match, data]) => ({
      certUsage,
      selector,
      match,
      data: data.buffer,
    }),
  },
  CAA: {
    number: 257,
    suffix: 'Caa',
    full: ([critical, tag, value]) => ({ critical, [tag]: value }),
  },
  ANY: { number: 255, suffix: 'Any', full: () => ({}) },
};

/**
 * @param {string} type A key of `TYPES`.
 * @param {Row[]} rows
 * @param {boolean} withTtl
 */
function shapeRecords(type, rows, withTtl) {
  if (type === 'ANY') {
    return Object.entries(TYPES).flatMap(([name, { number, full }]) =>
      rows
        .filter((row) => row[0] === number)
        .map((row) => ({ ...full(row[2], row[1]), type: name })),
    );
  }
  const { full, bare = full } = TYPES[type];
  const shape = withTtl && bare === ADDRESS.bare ? full : bare;
  const records = rows.map((row) => shape(row[2], row[1]));
  return type === 'SOA' ? records[0] : records;
}

module.exports = { TYPES, shapeRecords };
