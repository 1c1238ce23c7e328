'use strict';

const { WASI } = require('node:wasi');

const ERRNO = {
  BADF: 8,
  EXIST: 20,
  INVAL: 28,
  LOOP: 32,
  NOENT: 44,
  NOTDIR: 54,
  OVERFLOW: 61,
  NOTCAPABLE: 76,
};
const RIGHTS = {
  READ: 1n << 1n,
  SEEK: 1n << 2n,
  WRITE: 1n << 6n,
  READDIR: 1n << 14n,
  STAT: 1n << 21n,
};

/** Lets a test make the calls of a module, with that module's memory. Results go to address 0. */
function guest(options) {
  const wasi = new WASI({ version: 'preview1', ...options });
  const memory = new WebAssembly.Memory({ initial: 4 });
  wasi.initialize({ exports: { memory } });
  const bytes = Buffer.from(memory.buffer);
  let free = 1024;

  /** The address and length of a copy. */
  function put(content) {
    const length = Buffer.from(content).copy(bytes, free);
    const start = free;
    free += (length + 8) & ~7;
    return [start, length];
  }

  /** The address and count of a list of buffers. */
  const vectors = (...parts) => [put(new Uint32Array(parts.flat()).buffer)[0], parts.length];
  const text = ([start, length]) => bytes.toString('utf8', start, start + length);
  return {
    ...wasi.wasiImport,
    bytes,
    memory,
    put,
    text,
    vectors,
    result: () => bytes.readUInt32LE(0),
  };
}

/** A command that writes `message`, of under 100 bytes, to its standard output and exits. */
function command(message, exitCode) {
  const sized = (content) => [content.length, ...content];
  const name = (text) => sized([...Buffer.from(text)]);
  const section = (id, ...items) => [id, ...sized([items.length, ...items.flat()])];
  const [I32, FUNCTION, CONST, CALL, DROP, END] = [0x7f, 0x60, 0x41, 0x10, 0x1a, 0x0b];
  const imported = (field, type) => [...name('wasi_snapshot_preview1'), ...name(field), 0, type];
  const write = [CONST, 1, CONST, 0, CONST, 1, CONST, 0, CALL, 0, DROP];
  const data = [8, 0, 0, 0, message.length, 0, 0, 0, ...Buffer.from(message)];
  return new Uint8Array([
    ...Buffer.from('\0asm\x01\0\0\0'),
    ...section(
      1,
      [FUNCTION, 4, I32, I32, I32, I32, 1, I32],
      [FUNCTION, 1, I32, 0],
      [FUNCTION, 0, 0],
    ),
    ...section(2, imported('fd_write', 0), imported('proc_exit', 1)),
    ...section(3, [2]),
    ...section(5, [0, 1]),
    ...section(7, [...name('memory'), 2, 0], [...name('_start'), 0, 2]),
    ...section(10, sized([0, ...write, CONST, exitCode, CALL, 1, END])),
    ...section(11, [0, CONST, 0, END, ...sized(data)]),
  ]);
}

module.exports = { ERRNO, RIGHTS, command, guest };
