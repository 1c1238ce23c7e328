'use strict';

const zlib = require('node:zlib');
const { seeded } = require('../buffer/random');

const BROTLI_OPTIONS = { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 4 } };

const capitalize = (name) => name[0].toUpperCase() + name.slice(1);

const FORMATS = [
  ['gzip', 'gunzip'],
  ['gzip', 'unzip'],
  ['deflate', 'inflate'],
  ['deflateRaw', 'inflateRaw'],
  ['brotliCompress', 'brotliDecompress', BROTLI_OPTIONS],
  ['zstdCompress', 'zstdDecompress'],
].map(([pack, unpack, base]) => ({
  pack,
  unpack,
  packSync: (data, options) => zlib[`${pack}Sync`](data, { ...base, ...options }),
  unpackSync: zlib[`${unpack}Sync`],
  packer: (options) => zlib[`create${capitalize(pack)}`]({ ...base, ...options }),
  unpacker: zlib[`create${capitalize(unpack)}`],
  options: base,
}));

/** Text that compresses about as well as prose does. */
function prose(size, seed = 13) {
  const words = ['loop ', 'phase ', 'timer\n', 'é', 'socket, ', '1', '42'];
  return Buffer.from(seeded(seed).text(words, size)).subarray(0, size);
}

module.exports = { FORMATS, prose };
