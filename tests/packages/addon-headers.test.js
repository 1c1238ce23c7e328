'use strict';

// The headers that gyre carries, held against Node's and against what the executable exports.

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { NODE_HEADERS, symbolsOf } = require('./addon/compile');
const { project } = require('../module/project');
const { differsFromNode } = require('../support/node');

const GYRE_ONLY = differsFromNode("these are gyre's own headers");
const ours = () => path.join(process.config.variables.node_prefix, 'include/node');
const read = (...names) =>
  names.map((it) => fs.readFileSync(path.join(ours(), it), 'utf8')).join('');
const INCLUDES = `#define NAPI_EXPERIMENTAL
  #define NODE_API_EXPERIMENTAL_NO_WARNING
  #include <node_api.h>
  #include <uv.h>\n`;

const compile = (headers, input, ...flags) =>
  execFileSync('cc', ['-I', headers, ...flags, '-xc', '-'], { input, encoding: 'utf8' });

/** The declarations of functions, as the compiler sees them. */
function prototypes() {
  const statements = compile(ours(), INCLUDES, '-E', '-P').replace(/^#.*/gm, '').split(';');
  const found = statements.map((it) => [it.match(/\b((?:napi|node_api|uv)_\w+)\(/)?.[1], it]);
  return new Map(found.filter(([name]) => name));
}

test('the functions that are declared are those that are exported', GYRE_ONLY, () => {
  const exported = [...symbolsOf(process.execPath, '--defined-only')];
  assert.deepEqual(
    [...prototypes().keys()].sort(),
    exported.filter((name) => /^(napi|node_api|uv)_/.test(name)).sort(),
  );
});

test("they have the types that Node's headers give them", GYRE_ONLY, () => {
  const again = `${[...prototypes().values()].join(';')};`;
  assert.equal(compile(NODE_HEADERS, INCLUDES + again, '-fsyntax-only'), '');
});

test("structures have Node's sizes and offsets, and constants its values", GYRE_ONLY, (t) => {
  const text = read('uv.h', 'uv/errno.h', 'js_native_api_types.h', 'node_api_types.h');
  const facts = [
    ...[...new Set(text.match(/\buv_\w+_t\b/g))].map((type) => `sizeof(${type})`),
    ...['property_descriptor', 'extended_error_info', 'module'].map((it) => `sizeof(napi_${it})`),
    ...text.match(/(?<=enum[^{};]*\{)[^}]*/g).flatMap((body) => body.match(/\b(UV|napi)_\w+/g)),
    ...`uv_timer_t,loop uv_poll_t,type uv_work_t,loop uv_process_t,exit_cb uv_process_t,pid
      uv_process_options_t,gid uv_fs_t,result uv_fs_t,path uv_cpu_info_t,cpu_times`
      .match(/\S+/g)
      .map((field) => `offsetof(${field})`),
  ];
  const lines = facts.map((fact) => `printf("${fact} %ld\\n", (long)${fact});`);
  const program = project(t).at('facts');
  const factsOf = (headers) => {
    compile(headers, `${INCLUDES} int main(void) { ${lines.join('\n')} }`, '-o', program);
    return execFileSync(program, { encoding: 'utf8' });
  };
  assert.equal(factsOf(ours()), factsOf(NODE_HEADERS));
});

test(
  "V8's symbols that the headers name are exported, and its internals are not",
  GYRE_ONLY,
  () => {
    const exported = symbolsOf(process.execPath, '--defined-only');
    const input = '#include <node.h>\n#include <v8-profiler.h>';
    const options = { input, encoding: 'utf8', maxBuffer: Infinity };
    const code = execFileSync('g++', ['-std=c++20', '-E', '-I', ours(), '-xc++', '-'], options);
    const named = code.replace(/"\s+"/g, '').match(/(?<=__asm__\(")_ZN2v8\w+/g);
    assert.ok(named.length > 10);
    assert.deepEqual(
      named.filter((name) => !exported.has(name)),
      [],
    );
    const unwanted = /^_ZN2v88internal(4Heap|8compiler)|^_Zn[wa]m|^_ZNSt|^SSL_/;
    assert.deepEqual(
      [...exported].filter((name) => unwanted.test(name)),
      [],
    );
  },
);
