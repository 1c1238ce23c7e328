/* The functions of Node-API that concern JavaScript values: see https://nodejs.org/api/n-api.html
   An unnamed pointer at the end receives the result. */

#ifndef GYRE_JS_NATIVE_API_H
#define GYRE_JS_NATIVE_API_H

#include "js_native_api_types.h"

#define NAPI_AUTO_LENGTH SIZE_MAX

#ifndef NAPI_EXTERN
#define NAPI_EXTERN __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
#define EXTERN_C_START extern "C" {
#define EXTERN_C_END }
#else
#define EXTERN_C_START
#define EXTERN_C_END
#endif

#define GYRE_API NAPI_EXTERN napi_status

EXTERN_C_START

/* Primitives */
GYRE_API napi_get_undefined(napi_env, napi_value*);
GYRE_API napi_get_null(napi_env, napi_value*);
GYRE_API napi_get_boolean(napi_env, bool, napi_value*);
GYRE_API napi_create_double(napi_env, double, napi_value*);
GYRE_API napi_create_int32(napi_env, int32_t, napi_value*);
GYRE_API napi_create_uint32(napi_env, uint32_t, napi_value*);
GYRE_API napi_create_int64(napi_env, int64_t, napi_value*);
GYRE_API napi_create_bigint_int64(napi_env, int64_t, napi_value*);
GYRE_API napi_create_bigint_uint64(napi_env, uint64_t, napi_value*);
GYRE_API napi_create_bigint_words(napi_env, int is_negative, size_t count, const uint64_t* words,
    napi_value*);
GYRE_API napi_create_string_latin1(napi_env, const char*, size_t, napi_value*);
GYRE_API napi_create_string_utf8(napi_env, const char*, size_t, napi_value*);
GYRE_API napi_create_string_utf16(napi_env, const char16_t*, size_t, napi_value*);
GYRE_API napi_create_symbol(napi_env, napi_value description, napi_value*);
GYRE_API napi_get_value_bool(napi_env, napi_value, bool*);
GYRE_API napi_get_value_double(napi_env, napi_value, double*);
GYRE_API napi_get_value_int32(napi_env, napi_value, int32_t*);
GYRE_API napi_get_value_uint32(napi_env, napi_value, uint32_t*);
GYRE_API napi_get_value_int64(napi_env, napi_value, int64_t*);
GYRE_API napi_get_value_bigint_int64(napi_env, napi_value, int64_t*, bool* is_exact);
GYRE_API napi_get_value_bigint_uint64(napi_env, napi_value, uint64_t*, bool* is_exact);
GYRE_API napi_get_value_bigint_words(napi_env, napi_value, int* is_negative, size_t* count,
    uint64_t* words);
GYRE_API napi_get_value_string_latin1(napi_env, napi_value, char* room, size_t capacity, size_t*);
GYRE_API napi_get_value_string_utf8(napi_env, napi_value, char* room, size_t capacity, size_t*);
GYRE_API napi_get_value_string_utf16(napi_env, napi_value, char16_t* room, size_t capacity,
    size_t*);

/* Tests and conversions */
GYRE_API napi_typeof(napi_env, napi_value, napi_valuetype*);
GYRE_API napi_instanceof(napi_env, napi_value, napi_value constructor, bool*);
GYRE_API napi_strict_equals(napi_env, napi_value, napi_value, bool*);
GYRE_API napi_is_array(napi_env, napi_value, bool*);
GYRE_API napi_is_arraybuffer(napi_env, napi_value, bool*);
GYRE_API napi_is_dataview(napi_env, napi_value, bool*);
GYRE_API napi_is_date(napi_env, napi_value, bool*);
GYRE_API napi_is_detached_arraybuffer(napi_env, napi_value, bool*);
GYRE_API napi_is_error(napi_env, napi_value, bool*);
GYRE_API napi_is_promise(napi_env, napi_value, bool*);
GYRE_API napi_is_typedarray(napi_env, napi_value, bool*);
GYRE_API napi_coerce_to_bool(napi_env, napi_value, napi_value*);
GYRE_API napi_coerce_to_number(napi_env, napi_value, napi_value*);
GYRE_API napi_coerce_to_object(napi_env, napi_value, napi_value*);
GYRE_API napi_coerce_to_string(napi_env, napi_value, napi_value*);

/* Objects */
GYRE_API napi_get_global(napi_env, napi_value*);
GYRE_API napi_create_object(napi_env, napi_value*);
GYRE_API napi_create_array(napi_env, napi_value*);
GYRE_API napi_create_array_with_length(napi_env, size_t, napi_value*);
GYRE_API napi_get_array_length(napi_env, napi_value, uint32_t*);
GYRE_API napi_create_date(napi_env, double milliseconds, napi_value*);
GYRE_API napi_get_date_value(napi_env, napi_value, double*);
GYRE_API napi_get_prototype(napi_env, napi_value, napi_value*);
GYRE_API napi_object_freeze(napi_env, napi_value);
GYRE_API napi_object_seal(napi_env, napi_value);
GYRE_API napi_get_property(napi_env, napi_value, napi_value key, napi_value*);
GYRE_API napi_set_property(napi_env, napi_value, napi_value key, napi_value);
GYRE_API napi_has_property(napi_env, napi_value, napi_value key, bool*);
GYRE_API napi_has_own_property(napi_env, napi_value, napi_value key, bool*);
GYRE_API napi_delete_property(napi_env, napi_value, napi_value key, bool*);
GYRE_API napi_get_named_property(napi_env, napi_value, const char* key, napi_value*);
GYRE_API napi_set_named_property(napi_env, napi_value, const char* key, napi_value);
GYRE_API napi_has_named_property(napi_env, napi_value, const char* key, bool*);
GYRE_API napi_get_element(napi_env, napi_value, uint32_t, napi_value*);
GYRE_API napi_set_element(napi_env, napi_value, uint32_t, napi_value);
GYRE_API napi_has_element(napi_env, napi_value, uint32_t, bool*);
GYRE_API napi_delete_element(napi_env, napi_value, uint32_t, bool*);
GYRE_API napi_define_properties(napi_env, napi_value, size_t, const napi_property_descriptor*);
GYRE_API napi_get_property_names(napi_env, napi_value, napi_value*);
GYRE_API napi_get_all_property_names(napi_env, napi_value, napi_key_collection_mode,
    napi_key_filter, napi_key_conversion, napi_value*);

/* Functions, classes and promises */
GYRE_API napi_create_function(napi_env, const char* name, size_t, napi_callback, void* data,
    napi_value*);
GYRE_API napi_define_class(napi_env, const char* name, size_t, napi_callback, void* data, size_t,
    const napi_property_descriptor*, napi_value*);
GYRE_API napi_get_cb_info(napi_env, napi_callback_info, size_t* count, napi_value* arguments,
    napi_value* receiver, void** data);
GYRE_API napi_get_new_target(napi_env, napi_callback_info, napi_value*);
GYRE_API napi_call_function(napi_env, napi_value receiver, napi_value callee, size_t,
    const napi_value* arguments, napi_value*);
GYRE_API napi_new_instance(napi_env, napi_value constructor, size_t, const napi_value* arguments,
    napi_value*);
GYRE_API napi_run_script(napi_env, napi_value source, napi_value*);
GYRE_API napi_create_promise(napi_env, napi_deferred*, napi_value*);
GYRE_API napi_resolve_deferred(napi_env, napi_deferred, napi_value);
GYRE_API napi_reject_deferred(napi_env, napi_deferred, napi_value);

/* Errors */
GYRE_API napi_get_last_error_info(node_api_basic_env, const napi_extended_error_info**);
GYRE_API napi_create_error(napi_env, napi_value code, napi_value message, napi_value*);
GYRE_API napi_create_range_error(napi_env, napi_value code, napi_value message, napi_value*);
GYRE_API napi_create_type_error(napi_env, napi_value code, napi_value message, napi_value*);
GYRE_API napi_throw(napi_env, napi_value);
GYRE_API napi_throw_error(napi_env, const char* code, const char* message);
GYRE_API napi_throw_range_error(napi_env, const char* code, const char* message);
GYRE_API napi_throw_type_error(napi_env, const char* code, const char* message);
GYRE_API napi_is_exception_pending(napi_env, bool*);
GYRE_API napi_get_and_clear_last_exception(napi_env, napi_value*);

/* Bytes */
GYRE_API napi_create_arraybuffer(napi_env, size_t, void** bytes, napi_value*);
GYRE_API napi_get_arraybuffer_info(napi_env, napi_value, void** bytes, size_t*);
GYRE_API napi_detach_arraybuffer(napi_env, napi_value);
GYRE_API napi_create_typedarray(napi_env, napi_typedarray_type, size_t length, napi_value buffer,
    size_t offset, napi_value*);
GYRE_API napi_get_typedarray_info(napi_env, napi_value, napi_typedarray_type*, size_t* length,
    void** bytes, napi_value* buffer, size_t* offset);
GYRE_API napi_create_dataview(napi_env, size_t length, napi_value buffer, size_t offset,
    napi_value*);
GYRE_API napi_get_dataview_info(napi_env, napi_value, size_t* length, void** bytes,
    napi_value* buffer, size_t* offset);
#ifndef NODE_API_NO_EXTERNAL_BUFFERS_ALLOWED
GYRE_API napi_create_external_arraybuffer(napi_env, void* bytes, size_t, node_api_basic_finalize,
    void* hint, napi_value*);
#endif

/* Native data */
GYRE_API napi_wrap(napi_env, napi_value, void* data, node_api_basic_finalize, void* hint,
    napi_ref*);
GYRE_API napi_unwrap(napi_env, napi_value, void**);
GYRE_API napi_remove_wrap(napi_env, napi_value, void**);
GYRE_API napi_add_finalizer(napi_env, napi_value, void* data, node_api_basic_finalize, void* hint,
    napi_ref*);
GYRE_API napi_create_external(napi_env, void* data, node_api_basic_finalize, void* hint,
    napi_value*);
GYRE_API napi_get_value_external(napi_env, napi_value, void**);
GYRE_API napi_type_tag_object(napi_env, napi_value, const napi_type_tag*);
GYRE_API napi_check_object_type_tag(napi_env, napi_value, const napi_type_tag*, bool*);
GYRE_API napi_set_instance_data(node_api_basic_env, void* data, napi_finalize, void* hint);
GYRE_API napi_get_instance_data(node_api_basic_env, void**);
GYRE_API napi_adjust_external_memory(node_api_basic_env, int64_t change, int64_t*);

/* Lifetimes */
GYRE_API napi_open_handle_scope(napi_env, napi_handle_scope*);
GYRE_API napi_close_handle_scope(napi_env, napi_handle_scope);
GYRE_API napi_open_escapable_handle_scope(napi_env, napi_escapable_handle_scope*);
GYRE_API napi_close_escapable_handle_scope(napi_env, napi_escapable_handle_scope);
GYRE_API napi_escape_handle(napi_env, napi_escapable_handle_scope, napi_value, napi_value*);
GYRE_API napi_create_reference(napi_env, napi_value, uint32_t count, napi_ref*);
GYRE_API napi_delete_reference(node_api_basic_env, napi_ref);
GYRE_API napi_reference_ref(napi_env, napi_ref, uint32_t*);
GYRE_API napi_reference_unref(napi_env, napi_ref, uint32_t*);
GYRE_API napi_get_reference_value(napi_env, napi_ref, napi_value*);

GYRE_API napi_get_version(node_api_basic_env, uint32_t*);

#if NAPI_VERSION >= 9
GYRE_API node_api_symbol_for(napi_env, const char*, size_t, napi_value*);
GYRE_API node_api_create_syntax_error(napi_env, napi_value code, napi_value message, napi_value*);
GYRE_API node_api_throw_syntax_error(napi_env, const char* code, const char* message);
#endif

#if NAPI_VERSION >= 10
GYRE_API node_api_create_property_key_latin1(napi_env, const char*, size_t, napi_value*);
GYRE_API node_api_create_property_key_utf8(napi_env, const char*, size_t, napi_value*);
GYRE_API node_api_create_property_key_utf16(napi_env, const char16_t*, size_t, napi_value*);
GYRE_API node_api_create_external_string_latin1(napi_env, char*, size_t, node_api_basic_finalize,
    void* hint, napi_value*, bool* was_copied);
GYRE_API node_api_create_external_string_utf16(napi_env, char16_t*, size_t,
    node_api_basic_finalize, void* hint, napi_value*, bool* was_copied);
#endif

#ifdef NAPI_EXPERIMENTAL
#define NODE_API_EXPERIMENTAL_HAS_POST_FINALIZER
GYRE_API node_api_post_finalizer(node_api_basic_env, napi_finalize, void* data, void* hint);
#define NODE_API_EXPERIMENTAL_HAS_SET_PROTOTYPE
GYRE_API node_api_set_prototype(napi_env, napi_value, napi_value prototype);
#define NODE_API_EXPERIMENTAL_HAS_CREATE_OBJECT_WITH_PROPERTIES
GYRE_API node_api_create_object_with_properties(napi_env, napi_value prototype,
    const napi_value* keys, const napi_value* values, size_t, napi_value*);
#define NODE_API_EXPERIMENTAL_HAS_SHAREDARRAYBUFFER
GYRE_API node_api_is_sharedarraybuffer(napi_env, napi_value, bool*);
GYRE_API node_api_create_sharedarraybuffer(napi_env, size_t, void** bytes, napi_value*);
#define NODE_API_EXPERIMENTAL_HAS_CREATE_EXTERNAL_SHAREDARRAYBUFFER
GYRE_API node_api_create_external_sharedarraybuffer(napi_env, void* bytes, size_t,
    node_api_noenv_finalize, void* hint, napi_value*);
#endif

EXTERN_C_END

#endif
