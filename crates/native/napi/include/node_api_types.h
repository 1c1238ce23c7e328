/* The types of Node-API that concern the runtime: see https://nodejs.org/api/n-api.html */

#ifndef GYRE_NODE_API_TYPES_H
#define GYRE_NODE_API_TYPES_H

#include "js_native_api_types.h"

GYRE_OPAQUE(napi_async_cleanup_hook_handle);
GYRE_OPAQUE(napi_async_context);
GYRE_OPAQUE(napi_async_work);
GYRE_OPAQUE(napi_callback_scope);
GYRE_OPAQUE(napi_threadsafe_function);

typedef napi_value (*napi_addon_register_func)(napi_env, napi_value exports);
typedef void (*napi_async_cleanup_hook)(napi_async_cleanup_hook_handle, void* data);
typedef void (*napi_async_complete_callback)(napi_env, napi_status, void* data);
typedef void (*napi_async_execute_callback)(napi_env, void* data);
typedef void (*napi_cleanup_hook)(void* data);
typedef void (*napi_threadsafe_function_call_js)(napi_env, napi_value, void* context, void* item);

typedef enum { napi_tsfn_nonblocking, napi_tsfn_blocking } napi_threadsafe_function_call_mode;
typedef enum { napi_tsfn_release, napi_tsfn_abort } napi_threadsafe_function_release_mode;

typedef struct {
  uint32_t major, minor, patch;
  const char* release;
} napi_node_version;

#endif
