'use strict';

// `process.config.variables`: Node's names for how it was built, with gyre's answers. node-gyp hands
// them to every binding.gyp.

const native = require('native:napi');
const { defineLazy } = require('native:util');

/**
 * @template Value
 * @param {Value} value
 * @param {string} names
 */
const all = (value, names) =>
  Object.fromEntries(names.match(/\S+/g)?.map((it) => [it, value]) ?? []);

/**
 * @param {string} arch
 * @param {Record<'icu' | 'modules' | 'napi' | 'openssl', string>} versions
 * @param {object} defaults `process.config.target_defaults`.
 */
function variables(arch, { icu, modules, napi, openssl }, defaults) {
  const [major, minor, patch] = openssl.split('.').map((part) => Number.parseInt(part));
  const known = {
    ...all(
      true,
      `node_use_amaro node_use_bundled_v8 node_use_ffi node_use_lief node_use_node_code_cache
      node_use_node_snapshot node_use_openssl node_use_sqlite node_use_v8_platform
      single_executable_application use_prefix_to_find_headers`,
    ),
    ...all(
      false,
      `control_flow_guard coverage debug_nghttp2 debug_node debug_symbols enable_lto
      enable_pgo_generate enable_pgo_use enable_thin_lto error_on_warn icu_small icu_system
      node_debug_lib node_enable_d8 node_enable_experimentals node_enable_v8_vtunejit
      node_enable_v8debughelper node_enable_v8windbg node_fipsinstall node_install_corepack
      node_install_npm node_no_browser_globals node_shared node_shared_abseil node_shared_ada
      node_shared_brotli node_shared_cares node_shared_ffi node_shared_gtest
      node_shared_hdr_histogram node_shared_highway node_shared_http_parser node_shared_libuv
      node_shared_lief node_shared_merve node_shared_nbytes node_shared_nghttp2 node_shared_nghttp3
      node_shared_ngtcp2 node_shared_openssl node_shared_perfetto node_shared_simdjson
      node_shared_simdutf node_shared_sqlite node_shared_temporal_capi node_shared_uvwasi
      node_shared_zlib node_shared_zstd node_use_dtls node_use_quic
      node_with_ltcg node_without_node_options node_write_snapshot_as_array_literals
      openssl_is_boringssl openssl_is_fips ossfuzz
      suppress_all_error_on_warn`,
    ),
    ...all(
      1,
      `v8_enable_extensible_ro_snapshot v8_enable_i18n_support v8_enable_inspector
      v8_enable_javascript_promise_hooks v8_enable_maglev v8_enable_short_builtin_calls
      v8_enable_temporal_support v8_enable_wasm_simd256_revec v8_enable_webassembly
      v8_promise_internal_field_count v8_use_siphash`,
    ),
    ...all(
      0,
      `asan cargo_cross_compiling clang dcheck_always_on force_dynamic_crt ubsan use_ccache_win
      v8_enable_31bit_smis_on_64bit_arch v8_enable_external_code_space v8_enable_gdbjit
      v8_enable_hugepage v8_enable_lite_mode v8_enable_object_print v8_enable_pointer_compression
      v8_enable_pointer_compression_shared_cage v8_enable_sandbox v8_enable_temporal_systemicu
      v8_enable_v8_checks v8_optimized_debug v8_random_seed v8_trace_maps v8_use_perfetto
      want_separate_host_toolset`,
    ),
    // These name parts of Node's source tree.
    ...all(
      '',
      `cargo_rust_target icu_data_in icu_gyp_path icu_path lto_jobs node_release_urlbase
      node_section_ordering_info node_tag`,
    ),
    ...all(
      Object.freeze([]),
      `node_builtin_shareable_builtins node_cctest_sources node_library_files
      node_shared_gtest_libraries node_shared_libuv_include_dirs node_shared_openssl_include_dirs
      node_shared_sqlite_include_dirs node_shared_zlib_include_dirs`,
    ),
    'build_type%': 'Release',
    host_arch: arch,
    icu_endianness: 'l',
    icu_ver_major: icu.split('.')[0],
    libdir: 'lib',
    llvm_version: '0.0',
    napi_build_version: napi,
    node_byteorder: 'little',
    node_module_version: Number(modules),
    node_target_type: 'executable',
    openssl_version: (major << 28) | (minor << 20) | (patch << 4) | 0xf,
    shlib_suffix: `so.${modules}`,
    target_arch: arch,
  };
  // node-gyp looks for the headers there, so reading it writes them out.
  const gypi = JSON.stringify({ target_defaults: defaults, variables: known });
  defineLazy(known, 'node_prefix', () => native.provideHeaders(gypi) ?? '');
  return Object.freeze(known);
}

module.exports = { variables };
