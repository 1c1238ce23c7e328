/* The functions of Node-API that concern the runtime: see https://nodejs.org/api/n-api.html
   An unnamed pointer at the end receives the result. */

#ifndef GYRE_NODE_API_H
#define GYRE_NODE_API_H

#include "js_native_api.h"
#include "node_api_types.h"

#define NAPI_MODULE_VERSION 1
#define NAPI_MODULE_EXPORT __attribute__((visibility("default")))
#define NAPI_NO_RETURN __attribute__((noreturn))
#define NAPI_MODULE_INITIALIZER napi_register_module_v1

/* The body that follows is the addon's entry point, with `env` and `exports`. */
#define NAPI_MODULE_INIT() \
  EXTERN_C_START \
  NAPI_MODULE_EXPORT int32_t node_api_module_get_api_version_v1(void) { return NAPI_VERSION; } \
  NAPI_MODULE_EXPORT napi_value NAPI_MODULE_INITIALIZER(napi_env, napi_value); \
  EXTERN_C_END \
  napi_value NAPI_MODULE_INITIALIZER(napi_env env, napi_value exports)

#define NAPI_MODULE(name, initialize) NAPI_MODULE_INIT() { return initialize(env, exports); }
#define NAPI_MODULE_X(name, initialize, data, flags) NAPI_MODULE(name, initialize)

/* For addons that register from a constructor. */
typedef struct napi_module {
  int nm_version;
  unsigned nm_flags;
  const char* nm_filename;
  napi_addon_register_func nm_register_func;
  const char* nm_modname;
  void *nm_priv, *reserved[4];
} napi_module;

struct uv_loop_s;

EXTERN_C_START

NAPI_EXTERN void napi_module_register(napi_module*);
NAPI_EXTERN NAPI_NO_RETURN void napi_fatal_error(const char* place, size_t, const char*, size_t);
GYRE_API napi_fatal_exception(napi_env, napi_value);
GYRE_API napi_get_node_version(node_api_basic_env, const napi_node_version**);
GYRE_API napi_get_uv_event_loop(node_api_basic_env, struct uv_loop_s**);

/* Buffers */
GYRE_API napi_is_buffer(napi_env, napi_value, bool*);
GYRE_API napi_get_buffer_info(napi_env, napi_value, void** bytes, size_t*);
GYRE_API napi_create_buffer(napi_env, size_t, void** bytes, napi_value*);
GYRE_API napi_create_buffer_copy(napi_env, size_t, const void* source, void** bytes, napi_value*);
#ifndef NODE_API_NO_EXTERNAL_BUFFERS_ALLOWED
GYRE_API napi_create_external_buffer(napi_env, size_t, void* bytes, node_api_basic_finalize,
    void* hint, napi_value*);
#endif

/* Work on the pool */
GYRE_API napi_create_async_work(napi_env, napi_value resource, napi_value type,
    napi_async_execute_callback, napi_async_complete_callback, void* data, napi_async_work*);
GYRE_API napi_queue_async_work(node_api_basic_env, napi_async_work);
GYRE_API napi_cancel_async_work(node_api_basic_env, napi_async_work);
GYRE_API napi_delete_async_work(napi_env, napi_async_work);

/* Callbacks from the loop */
GYRE_API napi_async_init(napi_env, napi_value resource, napi_value type, napi_async_context*);
GYRE_API napi_async_destroy(napi_env, napi_async_context);
GYRE_API napi_make_callback(napi_env, napi_async_context, napi_value receiver, napi_value callee,
    size_t, const napi_value* arguments, napi_value*);
GYRE_API napi_open_callback_scope(napi_env, napi_value resource, napi_async_context,
    napi_callback_scope*);
GYRE_API napi_close_callback_scope(napi_env, napi_callback_scope);

/* Calls from other threads */
GYRE_API napi_create_threadsafe_function(napi_env, napi_value callee, napi_value resource,
    napi_value type, size_t queue_limit, size_t threads, void* data, napi_finalize, void* context,
    napi_threadsafe_function_call_js, napi_threadsafe_function*);
GYRE_API napi_get_threadsafe_function_context(napi_threadsafe_function, void**);
GYRE_API napi_call_threadsafe_function(napi_threadsafe_function, void* item,
    napi_threadsafe_function_call_mode);
GYRE_API napi_acquire_threadsafe_function(napi_threadsafe_function);
GYRE_API napi_release_threadsafe_function(napi_threadsafe_function,
    napi_threadsafe_function_release_mode);
GYRE_API napi_ref_threadsafe_function(node_api_basic_env, napi_threadsafe_function);
GYRE_API napi_unref_threadsafe_function(node_api_basic_env, napi_threadsafe_function);

/* The end of the thread */
GYRE_API napi_add_env_cleanup_hook(node_api_basic_env, napi_cleanup_hook, void* data);
GYRE_API napi_remove_env_cleanup_hook(node_api_basic_env, napi_cleanup_hook, void* data);
GYRE_API napi_add_async_cleanup_hook(node_api_basic_env, napi_async_cleanup_hook, void* data,
    napi_async_cleanup_hook_handle*);
GYRE_API napi_remove_async_cleanup_hook(napi_async_cleanup_hook_handle);

#if NAPI_VERSION >= 9
GYRE_API node_api_get_module_file_name(node_api_basic_env, const char**);
#endif

#if NAPI_VERSION >= 10
GYRE_API node_api_create_buffer_from_arraybuffer(napi_env, napi_value, size_t offset,
    size_t length, napi_value*);
#endif

EXTERN_C_END

#endif
