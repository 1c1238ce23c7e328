'use strict';

// The functions of Node-API that node-api.test.js leaves out, one at a time.

const assert = require('node:assert/strict');
const { createHook, executionAsyncId } = require('node:async_hooks');
const { spawnSync } = require('node:child_process');
const { test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { compileFile, symbolsOf } = require('./addon/compile');

const file = compileFile('values.c');
const api = require(file);
const others = ['addon.c', 'uv.c'].map(compileFile);

function run(code, env = {}) {
  const args = ['--expose-gc', '-e', `const api = require(${JSON.stringify(file)}); ${code}`];
  const options = { encoding: 'utf8', env: { ...process.env, ...env }, timeout: 30_000 };
  return spawnSync(process.execPath, args, options);
}

const status = (message) => ({ code: 'ERR_STATUS', message });
const text = (memory) => `${Buffer.from(memory)}`;

test('our addons call every function that is exported', () => {
  const called = [file, ...others].flatMap((it) => [...symbolsOf(it, '--undefined-only')]);
  const exported = [...symbolsOf(process.execPath, '--defined-only')];
  const uncalled = exported.filter((it) => /^(napi|node_api)_/.test(it) && !called.includes(it));
  assert.deepEqual(uncalled, []);
});

test('primitives are made', () => {
  const made = {
    napi_get_undefined: undefined,
    napi_get_null: null,
    napi_get_global: globalThis,
    napi_create_int32: -(2 ** 31),
    napi_create_uint32: 2 ** 32 - 1,
    napi_create_bigint_int64: -(2n ** 63n),
    napi_create_bigint_uint64: 2n ** 64n - 1n,
    napi_create_string_latin1: 'é',
    napi_create_string_utf16: '€\ud800',
    node_api_create_property_key_latin1: 'é',
    node_api_create_property_key_utf8: '€',
    node_api_create_property_key_utf16: '€',
    node_api_symbol_for: Symbol.for('shared'),
  };
  for (const [name, value] of Object.entries(made)) assert.equal(api[name](), value, name);
  assert.equal(api.napi_create_symbol('own').description, 'own');
  assert.deepEqual(api.externalTexts(), ['lent', 'wide']);
});

test('primitives are read, wrapped or clipped, and never coerced', () => {
  assert.equal(api.napi_get_value_bool(true), true);
  assert.equal(api.napi_get_value_double(-0), -0);
  assert.deepEqual([2 ** 31, NaN, -1.9].map(api.napi_get_value_int32), [-(2 ** 31), 0, -1]);
  assert.equal(api.napi_get_value_uint32(-1), 2 ** 32 - 1);
  assert.deepEqual(api.narrowSigned(-1n), [-1n, true]);
  assert.deepEqual(api.narrowUnsigned(-1n), [2n ** 64n - 1n, false]);
  assert.equal(api.negate(2n ** 130n + 1n), -(2n ** 130n) - 1n);
  assert.equal(api.clipLatin1('éàü'), 'éà');
  assert.equal(api.clipUtf16('€√∞'), '€√');
  assert.throws(() => api.napi_get_value_bool(1), status('A boolean was expected'));
  assert.throws(() => api.napi_get_value_double('1'), status('A number was expected'));
  assert.throws(() => api.negate(1), status('A bigint was expected'));
});

test('each test of a type accepts its own alone', () => {
  const samples = {
    napi_is_array: [],
    napi_is_arraybuffer: new ArrayBuffer(1),
    napi_is_dataview: new DataView(new ArrayBuffer(1)),
    napi_is_date: new Date(0),
    napi_is_error: new TypeError(),
    napi_is_promise: Promise.resolve(),
    napi_is_typedarray: new Int8Array(1),
    node_api_is_sharedarraybuffer: new SharedArrayBuffer(1),
  };
  for (const [name, sample] of Object.entries(samples)) {
    assert.deepEqual(Object.values(samples).filter(api[name]), [sample], name);
  }
  assert.deepEqual([Buffer.alloc(1), []].map(api.napi_is_buffer), [true, false]);
  const kinds = [undefined, null, true, 1, '', Symbol(), {}, Date, api.napi_create_external(), 1n];
  assert.deepEqual(kinds.map(api.napi_typeof), [...kinds.keys()]);
});

test('comparisons and coercions are those of the language', () => {
  assert.equal(api.napi_instanceof([], Object), true);
  assert.equal(api.napi_instanceof({}, Array), false);
  assert.equal(api.napi_strict_equals(0, -0), true);
  assert.equal(api.napi_strict_equals(NaN, NaN), false);
  assert.equal(api.napi_coerce_to_bool(''), false);
  assert.equal(api.napi_coerce_to_number('0x10'), 16);
  assert.equal(api.napi_coerce_to_string([1, 2]), '1,2');
  assert.deepEqual(api.napi_coerce_to_object(1), Object(1));
  assert.throws(() => api.napi_coerce_to_string(Symbol()), TypeError);
});

test('objects are made, and their properties are set, found and deleted', () => {
  const object = api.napi_create_object();
  const key = Symbol();
  api.napi_set_property(object, key, 1);
  api.napi_set_named_property(object, 2);
  assert.deepEqual(object, { [key]: 1, é: 2 });
  const heir = api.node_api_create_object_with_properties(object, '0', 3);
  assert.equal(api.napi_get_prototype(heir), object);
  assert.deepEqual([api.napi_get_property(heir, key), api.napi_get_named_property(heir)], [1, 2]);
  assert.equal(api.napi_has_property(heir, key), true);
  assert.equal(api.napi_has_own_property(heir, key), false);
  assert.equal(api.napi_has_element(heir, 0), true);
  assert.equal(api.napi_delete_element(heir, 0), true);
  assert.equal(api.napi_delete_property(object, key), true);
  assert.deepEqual(
    [0 in heir, key in heir, api.napi_has_named_property(heir)],
    [false, false, true],
  );
  api.node_api_set_prototype(heir, null);
  assert.equal(api.napi_has_named_property(heir), false);

  api.napi_object_seal(object);
  assert.deepEqual(
    [api.napi_delete_property(object, 'é'), Object.isFrozen(object)],
    [false, false],
  );
  api.napi_object_freeze(object);
  assert.ok(Object.isFrozen(object));
  assert.equal(api.napi_get_array_length(api.napi_create_array_with_length(3)), 3);
  assert.equal(api.napi_get_date_value(api.napi_create_date()), 86400000);
  assert.throws(() => api.napi_get_array_length({}), status('An array was expected'));
});

test('keys are listed by mode, filter and conversion', () => {
  const symbol = Symbol();
  const object = { __proto__: { inherited: 1 }, 7: 1, own: 1, [symbol]: 1 };
  Object.defineProperty(object, 'hidden', {});
  assert.deepEqual(api.napi_get_property_names(object), ['7', 'own', 'inherited']);
  assert.deepEqual(api.napi_get_all_property_names(object, 1, 0, 0), [7, 'own', 'hidden', symbol]);
  assert.deepEqual(api.napi_get_all_property_names(object, 1, 2 | 16, 1), ['7', 'own']);
});

test('functions are made and constructed, scripts run, and promises reject', async () => {
  const made = api.napi_create_function();
  assert.deepEqual([made.name, made(), new made()], ['made', undefined, made]);
  assert.deepEqual(api.napi_new_instance(Array, 1, 2), [1, 2]);
  assert.equal(api.napi_run_script('6 * 7'), 42);
  assert.throws(() => api.napi_run_script('('), SyntaxError);
  await assert.rejects(api.rejected('why'), /^why$/);
});

test('errors have their class and code', () => {
  const expected = (name) => ({ name, code: 'ERR_CODE', message: 'text' });
  for (const [make, name] of [
    [api.napi_create_error, 'Error'],
    [api.napi_create_range_error, 'RangeError'],
    [api.napi_create_type_error, 'TypeError'],
    [api.node_api_create_syntax_error, 'SyntaxError'],
  ]) {
    assert.throws(() => api.napi_throw(make('ERR_CODE', 'text')), expected(name));
  }
  assert.throws(api.napi_throw_range_error, expected('RangeError'));
  assert.throws(api.node_api_throw_syntax_error, expected('SyntaxError'));
});

test('a fatal exception is uncaught, and a fatal error aborts', () => {
  const handled = "process.on('uncaughtException', console.log); api.napi_fatal_exception('why')";
  assert.equal(run(handled).stdout, 'why uncaughtException\n');
  const { signal, stderr } = run('api.napi_fatal_error()');
  assert.equal(signal, 'SIGABRT');
  assert.match(stderr, /FATAL ERROR: here why/);
});

test('buffers and views are made and located', () => {
  const memory = api.napi_create_arraybuffer();
  const made = [memory, api.napi_create_buffer(), api.napi_create_buffer_copy()];
  assert.deepEqual(
    [...made, api.node_api_create_sharedarraybuffer()].map(text),
    Array(4).fill('ab'),
  );
  assert.deepEqual(api.napi_get_arraybuffer_info(memory), [97, 2]);
  const buffer = api.node_api_create_buffer_from_arraybuffer(memory, 1, 1);
  assert.deepEqual(api.napi_get_buffer_info(buffer), [98, 1]);
  assert.deepEqual(api.napi_get_typedarray_info(buffer), [98, 1, memory, 1, 1]);
  const view = api.napi_create_dataview(memory, 1, 1);
  assert.deepEqual(api.napi_get_dataview_info(view), [98, 1, memory, 1]);
  assert.throws(() => api.napi_create_dataview(memory, 1, 2), RangeError);

  assert.equal(api.napi_is_detached_arraybuffer(memory), false);
  api.napi_detach_arraybuffer(memory);
  assert.equal(api.napi_is_detached_arraybuffer(memory), true);
});

test('lent memory and finalisers are released once, and a removed wrap never', () => {
  const { stdout } = run(`(() => {
      const lent = [api.napi_create_external_arraybuffer(), api.node_api_create_external_sharedarraybuffer()];
      const wrapped = {};
      api.napi_add_finalizer({});
      api.napi_wrap(wrapped);
      console.log(lent.map((it) => Buffer.from(it)[0]).join(), api.napi_remove_wrap(wrapped));
    })();
    (function collect(left) {
      gc();
      if (left > 0) setImmediate(collect, api.released() < 3 ? left : left - 1);
      else console.log(api.released());
    })(3);`);
  assert.equal(stdout, '108,119 lent\n3\n');
});

test('native data is kept by an external and by the environment', () => {
  assert.equal(api.napi_get_value_external(api.napi_create_external()), 'lent');
  assert.equal(api.napi_get_instance_data(), undefined);
  api.napi_set_instance_data();
  assert.equal(api.napi_get_instance_data(), 'lent');
  assert.equal(api.externalGrowth(), 1000);
});

test('a reference holds its value while its count is above zero', () => {
  const { stdout } = run(`const look = () => (gc(), console.log(api.napi_get_reference_value()));
    (() => (api.napi_create_reference([1]), console.log(api.napi_reference_ref())))();
    look();
    console.log(api.napi_reference_unref());
    setImmediate(look);`);
  assert.equal(stdout, '1\n[ 1 ]\n0\nundefined\n');
});

test('the host says what it is, and where the addon is', () => {
  assert.equal(api.napi_get_version(), 10);
  const [release, ...numbers] = api.napi_get_node_version();
  assert.deepEqual([release, numbers.join('.')], ['node', process.versions.node]);
  assert.equal(api.node_api_get_module_file_name(), pathToFileURL(file).href);
});

test('a callback scope has the id of its async context', (t) => {
  const resource = {};
  let id;
  const hook = createHook({ init: (made, _, __, of) => of === resource && (id = made) }).enable();
  t.after(() => hook.disable());
  assert.equal(api.callInScope(resource, executionAsyncId), id);
});

test('work that has not started can be cancelled', () => {
  const { stdout } = run('api.cancelSecondJob()', { UV_THREADPOOL_SIZE: '1' });
  assert.deepEqual(stdout.trim().split('\n').sort(), ['first ran', 'second cancelled']);
});

test('a thread-safe function holds the loop only while it is referenced and in use', () => {
  const open = "console.log(api.openThreadsafe(() => console.log('call')));";
  const unref = 'api.napi_unref_threadsafe_function();';
  const idle = run(open + unref);
  assert.deepEqual([idle.status, idle.stdout], [0, 'lent\n']);
  const used = run(`${open + unref} api.napi_ref_threadsafe_function(); api.useThreadsafeTwice()`);
  assert.deepEqual([used.status, used.stdout], [0, 'lent\ncall\ncall\n']);
});

test('cleanup hooks of both kinds can be removed', () => {
  assert.equal(run('api.addAndRemoveHooks()').stdout, 'kept\n');
});
