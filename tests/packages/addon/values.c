// An addon for node-api-values.test.js. Most of its functions pass their arguments to one of
// Node-API's. A status that is not napi_ok is thrown, unless an exception is pending.

#define NAPI_EXPERIMENTAL
#define NODE_API_EXPERIMENTAL_NO_WARNING
#define NODE_API_EXPERIMENTAL_BASIC_ENV_OPT_OUT
#include <node_api.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TRY(call) \
  if ((call) != napi_ok) return fail(env)

static napi_value fail(napi_env env) {
  const napi_extended_error_info* error;
  napi_get_last_error_info(env, &error);
  const char* message = error->error_message;
  bool is_pending;
  napi_is_exception_pending(env, &is_pending);
  if (!is_pending) napi_throw_error(env, "ERR_STATUS", message);
  return NULL;
}

static napi_property_descriptor all[128];
static size_t all_count;

// Defines and exports a function, whose body has `args` and returns `result` unless it says otherwise.
#define FUNCTION(name, ...)                                                                \
  static napi_value js_##name(napi_env env, napi_callback_info info) {                     \
    size_t count = 4;                                                                      \
    napi_value args[4], result = NULL;                                                     \
    TRY(napi_get_cb_info(env, info, &count, args, NULL, NULL));                            \
    __VA_ARGS__;                                                                           \
    return result;                                                                         \
  }                                                                                        \
  __attribute__((constructor)) static void list_##name(void) {                             \
    all[all_count++] = (napi_property_descriptor){.utf8name = #name, .method = js_##name}; \
  }

#define VALUE(name, ...) FUNCTION(name, TRY(name(env, ##__VA_ARGS__, &result)))
#define ACTION(name, ...) FUNCTION(name, TRY(name(env, __VA_ARGS__)))
#define ANSWER(name, ...) \
  FUNCTION(name, bool yes; TRY(name(env, __VA_ARGS__, &yes)); result = boolean(env, yes))
#define NUMBER(name, Type, ...) \
  FUNCTION(name, Type it; TRY(name(env, ##__VA_ARGS__, &it)); result = number(env, it))
#define LIST(...) \
  list(env, (napi_value[]){__VA_ARGS__}, sizeof((napi_value[]){__VA_ARGS__}) / sizeof(napi_value))

static napi_value boolean(napi_env env, bool value) {
  napi_value result;
  TRY(napi_get_boolean(env, value, &result));
  return result;
}

static napi_value number(napi_env env, double value) {
  napi_value result;
  TRY(napi_create_double(env, value, &result));
  return result;
}

static napi_value text(napi_env env, const char* value) {
  napi_value result;
  TRY(napi_create_string_utf8(env, value, NAPI_AUTO_LENGTH, &result));
  return result;
}

static napi_value list(napi_env env, napi_value* items, size_t count) {
  napi_value result;
  TRY(napi_create_array(env, &result));
  for (size_t at = 0; at < count; at++) TRY(napi_set_element(env, result, at, items[at]));
  return result;
}

static uint32_t whole(napi_env env, napi_value value) {
  uint32_t result = 0;
  napi_get_value_uint32(env, value, &result);
  return result;
}

// Primitives

VALUE(napi_get_undefined)
VALUE(napi_get_null)
VALUE(napi_get_global)
VALUE(napi_create_int32, INT32_MIN)
VALUE(napi_create_uint32, UINT32_MAX)
VALUE(napi_create_bigint_int64, INT64_MIN)
VALUE(napi_create_bigint_uint64, UINT64_MAX)
VALUE(napi_create_symbol, args[0])
VALUE(node_api_symbol_for, "shared!", 6)
VALUE(napi_create_string_latin1, "\xe9!", 1)
VALUE(napi_create_string_utf16, u"€\xd800", NAPI_AUTO_LENGTH)
VALUE(node_api_create_property_key_latin1, "\xe9", NAPI_AUTO_LENGTH)
VALUE(node_api_create_property_key_utf8, "€", NAPI_AUTO_LENGTH)
VALUE(node_api_create_property_key_utf16, u"€!", 1)
ANSWER(napi_get_value_bool, args[0])
NUMBER(napi_get_value_double, double, args[0])
NUMBER(napi_get_value_int32, int32_t, args[0])
NUMBER(napi_get_value_uint32, uint32_t, args[0])

FUNCTION(narrowSigned, int64_t value; bool is_exact;
         TRY(napi_get_value_bigint_int64(env, args[0], &value, &is_exact));
         TRY(napi_create_bigint_int64(env, value, &result));
         result = LIST(result, boolean(env, is_exact)))

FUNCTION(narrowUnsigned, uint64_t value; bool is_exact;
         TRY(napi_get_value_bigint_uint64(env, args[0], &value, &is_exact));
         TRY(napi_create_bigint_uint64(env, value, &result));
         result = LIST(result, boolean(env, is_exact)))

FUNCTION(negate, int is_negative; uint64_t words[4]; size_t length = 4;
         TRY(napi_get_value_bigint_words(env, args[0], &is_negative, &length, words));
         TRY(napi_create_bigint_words(env, !is_negative, length, words, &result)))

FUNCTION(clipLatin1, char room[3]; size_t length;
         TRY(napi_get_value_string_latin1(env, args[0], room, 3, &length));
         TRY(napi_create_string_latin1(env, room, length, &result)))

FUNCTION(clipUtf16, char16_t room[3]; size_t length;
         TRY(napi_get_value_string_utf16(env, args[0], room, 3, &length));
         TRY(napi_create_string_utf16(env, room, length, &result)))

// Tests and conversions

NUMBER(napi_typeof, napi_valuetype, args[0])
ANSWER(napi_instanceof, args[0], args[1])
ANSWER(napi_strict_equals, args[0], args[1])
ANSWER(napi_is_array, args[0])
ANSWER(napi_is_arraybuffer, args[0])
ANSWER(napi_is_buffer, args[0])
ANSWER(napi_is_dataview, args[0])
ANSWER(napi_is_date, args[0])
ANSWER(napi_is_detached_arraybuffer, args[0])
ANSWER(napi_is_error, args[0])
ANSWER(napi_is_promise, args[0])
ANSWER(napi_is_typedarray, args[0])
ANSWER(node_api_is_sharedarraybuffer, args[0])
VALUE(napi_coerce_to_bool, args[0])
VALUE(napi_coerce_to_number, args[0])
VALUE(napi_coerce_to_object, args[0])
VALUE(napi_coerce_to_string, args[0])

// Objects

VALUE(napi_create_object)
VALUE(napi_create_array_with_length, whole(env, args[0]))
VALUE(napi_create_date, 86400000)
VALUE(node_api_create_object_with_properties, args[0], &args[1], &args[2], 1)
NUMBER(napi_get_array_length, uint32_t, args[0])
NUMBER(napi_get_date_value, double, args[0])
VALUE(napi_get_prototype, args[0])
ACTION(node_api_set_prototype, args[0], args[1])
ACTION(napi_object_freeze, args[0])
ACTION(napi_object_seal, args[0])
VALUE(napi_get_property, args[0], args[1])
ACTION(napi_set_property, args[0], args[1], args[2])
ANSWER(napi_has_property, args[0], args[1])
ANSWER(napi_has_own_property, args[0], args[1])
ANSWER(napi_delete_property, args[0], args[1])
VALUE(napi_get_named_property, args[0], "é")
ACTION(napi_set_named_property, args[0], "é", args[1])
ANSWER(napi_has_named_property, args[0], "é")
ANSWER(napi_has_element, args[0], whole(env, args[1]))
ANSWER(napi_delete_element, args[0], whole(env, args[1]))
VALUE(napi_get_property_names, args[0])
VALUE(napi_get_all_property_names, args[0], whole(env, args[1]), whole(env, args[2]),
      whole(env, args[3]))

// Functions, promises and errors

FUNCTION(newTarget, TRY(napi_get_new_target(env, info, &result)))
VALUE(napi_create_function, "made", NAPI_AUTO_LENGTH, js_newTarget, NULL)
VALUE(napi_new_instance, args[0], count - 1, args + 1)
VALUE(napi_run_script, args[0])
FUNCTION(rejected, napi_deferred deferred; TRY(napi_create_promise(env, &deferred, &result));
         TRY(napi_reject_deferred(env, deferred, args[0])))
VALUE(napi_create_error, args[0], args[1])
VALUE(napi_create_range_error, args[0], args[1])
VALUE(napi_create_type_error, args[0], args[1])
VALUE(node_api_create_syntax_error, args[0], args[1])
ACTION(napi_throw, args[0])
ACTION(napi_throw_range_error, "ERR_CODE", "text")
ACTION(node_api_throw_syntax_error, "ERR_CODE", "text")
ACTION(napi_fatal_exception, args[0])
FUNCTION(napi_fatal_error, napi_fatal_error("here", NAPI_AUTO_LENGTH, "why", NAPI_AUTO_LENGTH))

// Bytes

FUNCTION(napi_create_arraybuffer, void* bytes; TRY(napi_create_arraybuffer(env, 2, &bytes, &result));
         memcpy(bytes, "ab", 2))
FUNCTION(napi_create_buffer, void* bytes; TRY(napi_create_buffer(env, 2, &bytes, &result));
         memcpy(bytes, "ab", 2))
FUNCTION(node_api_create_sharedarraybuffer, void* bytes;
         TRY(node_api_create_sharedarraybuffer(env, 2, &bytes, &result)); memcpy(bytes, "ab", 2))
VALUE(napi_create_buffer_copy, 2, "ab", NULL)
VALUE(napi_create_dataview, whole(env, args[2]), args[0], whole(env, args[1]))
VALUE(node_api_create_buffer_from_arraybuffer, args[0], whole(env, args[1]), whole(env, args[2]))
ACTION(napi_detach_arraybuffer, args[0])

#define EXTENT(name)                                                                           \
  FUNCTION(name, void* bytes; size_t length; TRY(name(env, args[0], &bytes, &length));         \
           result = LIST(number(env, *(char*)bytes), number(env, length)))
EXTENT(napi_get_arraybuffer_info)
EXTENT(napi_get_buffer_info)

FUNCTION(napi_get_dataview_info, void* bytes; size_t length, offset;
         TRY(napi_get_dataview_info(env, args[0], &length, &bytes, &result, &offset));
         result = LIST(number(env, *(char*)bytes), number(env, length), result, number(env, offset)))

FUNCTION(napi_get_typedarray_info, void* bytes; size_t length, offset; napi_typedarray_type type;
         TRY(napi_get_typedarray_info(env, args[0], &type, &length, &bytes, &result, &offset));
         result = LIST(number(env, *(char*)bytes), number(env, length), result, number(env, offset),
                       number(env, type)))

// Native data

static atomic_int released;
static void count_release(napi_env env, void* data, void* hint) { released++; }
static void count_shared_release(void* data, void* hint) { released++; }
static void release_later(napi_env env, void* data, void* hint) {
  node_api_post_finalizer(env, count_release, data, hint);
}

static char lent[] = "lent";
static char16_t wide[] = u"wide";

FUNCTION(released, result = number(env, released))
VALUE(napi_create_external_arraybuffer, lent, 4, count_release, NULL)
VALUE(node_api_create_external_sharedarraybuffer, wide, 4, count_shared_release, NULL)
FUNCTION(napi_add_finalizer, TRY(napi_add_finalizer(env, args[0], NULL, release_later, NULL, NULL)))
FUNCTION(externalTexts, napi_value other; bool was_copied;
         TRY(node_api_create_external_string_latin1(env, lent, 4, NULL, NULL, &result, &was_copied));
         TRY(node_api_create_external_string_utf16(env, wide, 4, NULL, NULL, &other, &was_copied));
         result = LIST(result, other))

VALUE(napi_create_external, lent, NULL, NULL)
ACTION(napi_wrap, args[0], lent, count_release, NULL, NULL)
ACTION(napi_set_instance_data, lent, NULL, NULL)
#define DATA(name, ...) \
  FUNCTION(name, void* data; TRY(name(env, ##__VA_ARGS__, &data)); if (data) result = text(env, data))
DATA(napi_get_value_external, args[0])
DATA(napi_remove_wrap, args[0])
DATA(napi_get_instance_data)

FUNCTION(externalGrowth, int64_t before, after;
         TRY(napi_adjust_external_memory(env, 1000, &after));
         TRY(napi_adjust_external_memory(env, -1000, &before)); result = number(env, after - before))

static napi_ref reference;
ACTION(napi_create_reference, args[0], 0, &reference)
NUMBER(napi_reference_ref, uint32_t, reference)
NUMBER(napi_reference_unref, uint32_t, reference)
VALUE(napi_get_reference_value, reference)

// The host

NUMBER(napi_get_version, uint32_t)
FUNCTION(napi_get_node_version, const napi_node_version* it; TRY(napi_get_node_version(env, &it));
         result = LIST(text(env, it->release), number(env, it->major), number(env, it->minor),
                       number(env, it->patch)))
FUNCTION(node_api_get_module_file_name, const char* url;
         TRY(node_api_get_module_file_name(env, &url)); result = text(env, url))

FUNCTION(callInScope, napi_async_context context; napi_callback_scope scope;
         TRY(napi_async_init(env, args[0], text(env, "addon"), &context));
         TRY(napi_open_callback_scope(env, args[0], context, &scope));
         TRY(napi_call_function(env, args[0], args[1], 0, NULL, &result));
         TRY(napi_close_callback_scope(env, scope)); TRY(napi_async_destroy(env, context)))

// A job that holds the pool's one thread until the next is cancelled.

static atomic_bool may_end;
static void hold(napi_env env, void* data) {
  while (!may_end) continue;
}
static void tell_status(napi_env env, napi_status status, void* name) {
  printf("%s %s\n", (char*)name, status == napi_cancelled ? "cancelled" : "ran");
}

FUNCTION(cancelSecondJob, napi_async_work jobs[2]; napi_value type = text(env, "job");
         TRY(napi_create_async_work(env, NULL, type, hold, tell_status, "first", &jobs[0]));
         TRY(napi_create_async_work(env, NULL, type, hold, tell_status, "second", &jobs[1]));
         TRY(napi_queue_async_work(env, jobs[0])); TRY(napi_queue_async_work(env, jobs[1]));
         TRY(napi_cancel_async_work(env, jobs[1])); may_end = true)

static napi_threadsafe_function threadsafe;
FUNCTION(openThreadsafe, void* context;
         TRY(napi_create_threadsafe_function(env, args[0], NULL, text(env, "calls"), 0, 1, NULL, NULL,
                                             lent, NULL, &threadsafe));
         TRY(napi_get_threadsafe_function_context(threadsafe, &context));
         result = text(env, context))
ACTION(napi_ref_threadsafe_function, threadsafe)
ACTION(napi_unref_threadsafe_function, threadsafe)
FUNCTION(useThreadsafeTwice, TRY(napi_acquire_threadsafe_function(threadsafe));
         for (int user = 0; user < 2; user++) {
           TRY(napi_call_threadsafe_function(threadsafe, NULL, napi_tsfn_nonblocking));
           TRY(napi_release_threadsafe_function(threadsafe, napi_tsfn_release));
         })

static void say(void* line) { puts(line); }
static void say_and_finish(napi_async_cleanup_hook_handle handle, void* line) {
  puts(line);
  napi_remove_async_cleanup_hook(handle);
}

FUNCTION(addAndRemoveHooks, napi_async_cleanup_hook_handle handle; static char gone[] = "removed";
         TRY(napi_add_env_cleanup_hook(env, say, gone));
         TRY(napi_remove_env_cleanup_hook(env, say, gone));
         TRY(napi_add_async_cleanup_hook(env, say_and_finish, "kept", NULL));
         TRY(napi_add_async_cleanup_hook(env, say_and_finish, gone, &handle));
         TRY(napi_remove_async_cleanup_hook(handle)))

NAPI_MODULE_INIT() {
  TRY(napi_define_properties(env, exports, all_count, all));
  return exports;
}
