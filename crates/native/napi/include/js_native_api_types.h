/* The types of Node-API that concern JavaScript values: see https://nodejs.org/api/n-api.html */

#ifndef GYRE_JS_NATIVE_API_TYPES_H
#define GYRE_JS_NATIVE_API_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NAPI_VERSION_EXPERIMENTAL 0x7fffffff
#if !defined(NAPI_VERSION) && defined(NAPI_EXPERIMENTAL)
#define NAPI_VERSION NAPI_VERSION_EXPERIMENTAL
#elif !defined(NAPI_VERSION)
#define NAPI_VERSION 8
#endif

/* It names a calling convention, which only Windows needs. */
#ifndef NAPI_CDECL
#define NAPI_CDECL
#endif

#ifndef __cplusplus
typedef uint16_t char16_t;
#endif

#define GYRE_OPAQUE(name) typedef struct name##__* name

GYRE_OPAQUE(napi_callback_info);
GYRE_OPAQUE(napi_deferred);
GYRE_OPAQUE(napi_env);
GYRE_OPAQUE(napi_escapable_handle_scope);
GYRE_OPAQUE(napi_handle_scope);
GYRE_OPAQUE(napi_ref);
GYRE_OPAQUE(napi_value);

/* An experimental addon's finalisers run inside a collection. Their environment has a type of its
   own, which only the functions that leave the heap alone accept. */
#if defined(NAPI_EXPERIMENTAL) && !defined(NODE_API_EXPERIMENTAL_BASIC_ENV_OPT_OUT) && \
    !defined(NODE_API_EXPERIMENTAL_NOGC_ENV_OPT_OUT)
typedef const struct napi_env__* node_api_basic_env;
#else
typedef napi_env node_api_basic_env;
#endif

typedef napi_value (*napi_callback)(napi_env, napi_callback_info);
typedef void (*napi_finalize)(napi_env, void* data, void* hint);
typedef void (*node_api_basic_finalize)(node_api_basic_env, void* data, void* hint);
typedef void (*node_api_noenv_finalize)(void* data, void* hint);

/* Their former names. */
typedef node_api_basic_env node_api_nogc_env;
typedef node_api_basic_finalize node_api_nogc_finalize;

typedef enum {
  napi_ok, napi_invalid_arg, napi_object_expected, napi_string_expected, napi_name_expected,
  napi_function_expected, napi_number_expected, napi_boolean_expected, napi_array_expected,
  napi_generic_failure, napi_pending_exception, napi_cancelled, napi_escape_called_twice,
  napi_handle_scope_mismatch, napi_callback_scope_mismatch, napi_queue_full, napi_closing,
  napi_bigint_expected, napi_date_expected, napi_arraybuffer_expected,
  napi_detachable_arraybuffer_expected, napi_would_deadlock, napi_no_external_buffers_allowed,
  napi_cannot_run_js
} napi_status;

typedef enum {
  napi_undefined, napi_null, napi_boolean, napi_number, napi_string, napi_symbol, napi_object,
  napi_function, napi_external, napi_bigint
} napi_valuetype;

#define NODE_API_HAS_FLOAT16_ARRAY
typedef enum {
  napi_int8_array, napi_uint8_array, napi_uint8_clamped_array, napi_int16_array, napi_uint16_array,
  napi_int32_array, napi_uint32_array, napi_float32_array, napi_float64_array, napi_bigint64_array,
  napi_biguint64_array, napi_float16_array
} napi_typedarray_type;

typedef enum {
  napi_default = 0, napi_writable = 1, napi_enumerable = 2, napi_configurable = 4,
  napi_default_method = 5, napi_default_jsproperty = 7, napi_static = 1024
} napi_property_attributes;

typedef enum { napi_key_include_prototypes, napi_key_own_only } napi_key_collection_mode;
typedef enum { napi_key_keep_numbers, napi_key_numbers_to_strings } napi_key_conversion;
typedef enum {
  napi_key_all_properties = 0, napi_key_writable = 1, napi_key_enumerable = 2,
  napi_key_configurable = 4, napi_key_skip_strings = 8, napi_key_skip_symbols = 16
} napi_key_filter;

typedef struct {
  const char* utf8name;
  napi_value name;
  napi_callback method, getter, setter;
  napi_value value;
  napi_property_attributes attributes;
  void* data;
} napi_property_descriptor;

typedef struct {
  const char* error_message;
  void* engine_reserved;
  uint32_t engine_error_code;
  napi_status error_code;
} napi_extended_error_info;

typedef struct {
  uint64_t lower, upper;
} napi_type_tag;

#endif
