// An addon for node-api.test.js. Any call that fails unexpectedly ends the process.

#define NAPI_VERSION 10
#include <node_api.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#define OK(call) \
  if ((call) != napi_ok) napi_fatal_error(__func__, NAPI_AUTO_LENGTH, #call, NAPI_AUTO_LENGTH)

#define FUNCTION(name)                                                                  \
  static napi_value name##_body(napi_env env, napi_value self, napi_value* args);       \
  static napi_value name(napi_env env, napi_callback_info info) {                       \
    size_t count = 3;                                                                   \
    napi_value self, args[3];                                                           \
    OK(napi_get_cb_info(env, info, &count, args, &self, NULL));                         \
    return name##_body(env, self, args);                                                \
  }                                                                                     \
  static napi_value name##_body(napi_env env, napi_value self, napi_value* args)

static napi_value number(napi_env env, int64_t value) {
  napi_value result;
  OK(napi_create_int64(env, value, &result));
  return result;
}

static int64_t integer(napi_env env, napi_value value) {
  int64_t result;
  OK(napi_get_value_int64(env, value, &result));
  return result;
}

static napi_value text(napi_env env, const char* value) {
  napi_value result;
  OK(napi_create_string_utf8(env, value, NAPI_AUTO_LENGTH, &result));
  return result;
}

// Values and errors

FUNCTION(clip) {
  char room[64];
  if (napi_get_value_string_utf8(env, args[0], room, integer(env, args[1]), NULL) == napi_ok) {
    return text(env, room);
  }
  const napi_extended_error_info* error;
  OK(napi_get_last_error_info(env, &error));
  OK(napi_throw_type_error(env, "ERR_CLIP", error->error_message));
  return NULL;
}

FUNCTION(thrownBy) {
  napi_value thrown, refused;
  if (napi_call_function(env, self, args[0], 0, NULL, NULL) != napi_pending_exception) return NULL;
  if (napi_get_element(env, self, 0, &refused) != napi_pending_exception) return NULL;
  OK(napi_get_and_clear_last_exception(env, &thrown));
  return thrown;
}

FUNCTION(doubles) {
  napi_escapable_handle_scope scope;
  napi_value view = NULL;
  OK(napi_open_escapable_handle_scope(env, &scope));
  size_t offset = integer(env, args[1]), length = integer(env, args[2]);
  if (napi_create_typedarray(env, napi_float64_array, length, args[0], offset, &view) == napi_ok) {
    OK(napi_escape_handle(env, scope, view, &view));
  }
  OK(napi_close_escapable_handle_scope(env, scope));
  return view;
}

static const napi_type_tag TAG = {7, 0};

FUNCTION(tag) {
  OK(napi_type_tag_object(env, args[0], &TAG));
  return args[0];
}

FUNCTION(isTagged) {
  bool matches;
  napi_value result;
  OK(napi_check_object_type_tag(env, args[0], &TAG, &matches));
  OK(napi_get_boolean(env, matches, &result));
  return result;
}

// Native memory, counted across threads

static atomic_int blocks;

static void* take(size_t size) {
  blocks++;
  return calloc(1, size);
}

static void give_back(napi_env env, void* data, void* hint) {
  blocks--;
  free(data);
}

FUNCTION(blocksHeld) { return number(env, blocks); }

FUNCTION(Counter) {
  OK(napi_wrap(env, self, take(sizeof(int)), give_back, NULL, NULL));
  return self;
}

FUNCTION(increment) {
  int* count;
  OK(napi_unwrap(env, self, (void**)&count));
  return number(env, ++*count);
}

FUNCTION(external) {
  napi_value result;
  OK(napi_create_external(env, take(1), give_back, NULL, &result));
  return result;
}

FUNCTION(lentBuffer) {
  napi_value result;
  OK(napi_create_external_buffer(env, 4, strcpy(take(5), "lent"), give_back, NULL, &result));
  return result;
}

static void say(void* line) { puts(line); }

FUNCTION(sayGoodbye) {
  OK(napi_add_env_cleanup_hook(env, say, "first added"));
  OK(napi_add_env_cleanup_hook(env, say, "last added"));
  return NULL;
}

// Work on the pool

typedef struct {
  napi_async_work work;
  napi_ref callback;
  int64_t value;
} Job;

static void execute(napi_env env, void* data) { ((Job*)data)->value *= ((Job*)data)->value; }

static void complete(napi_env env, napi_status status, void* data) {
  Job* job = data;
  napi_value callback, result = number(env, job->value);
  OK(napi_get_reference_value(env, job->callback, &callback));
  napi_call_function(env, callback, callback, 1, &result, NULL);
  OK(napi_delete_reference(env, job->callback));
  OK(napi_delete_async_work(env, job->work));
  give_back(env, job, NULL);
}

FUNCTION(square) {
  Job* job = take(sizeof(Job));
  job->value = integer(env, args[0]);
  OK(napi_create_reference(env, args[1], 1, &job->callback));
  OK(napi_create_async_work(env, NULL, text(env, "square"), execute, complete, job, &job->work));
  OK(napi_queue_async_work(env, job->work));
  return NULL;
}

// A thread that counts through a queue of two

typedef struct {
  pthread_t thread;
  napi_threadsafe_function function;
  napi_deferred done;
  intptr_t limit;
} Producer;

static void* produce(void* data) {
  Producer* producer = data;
  for (intptr_t next = 0; next < producer->limit; next++) {
    if (napi_call_threadsafe_function(producer->function, (void*)next, napi_tsfn_blocking)) {
      return NULL;
    }
  }
  OK(napi_release_threadsafe_function(producer->function, napi_tsfn_release));
  return NULL;
}

static void consume(napi_env env, napi_value callback, void* context, void* item) {
  if (env == NULL) return;
  napi_value value = number(env, (intptr_t)item);
  napi_call_function(env, callback, callback, 1, &value, NULL);
}

static void join(napi_env env, void* data, void* context) {
  Producer* producer = data;
  pthread_join(producer->thread, NULL);
  napi_resolve_deferred(env, producer->done, text(env, "done"));
  give_back(env, producer, NULL);
}

FUNCTION(countTo) {
  Producer* producer = take(sizeof(Producer));
  napi_value promise;
  producer->limit = integer(env, args[0]);
  OK(napi_create_promise(env, &producer->done, &promise));
  OK(napi_create_threadsafe_function(env, args[1], NULL, text(env, "count"), 2, 1, producer, join,
                                     NULL, consume, &producer->function));
  pthread_create(&producer->thread, NULL, produce, producer);
  return promise;
}

// A libuv timer

typedef struct {
  uv_timer_t timer;
  napi_env env;
  napi_ref callback;
  int ticks_left;
} Ticker;

static void on_tick(uv_timer_t* timer) {
  Ticker* ticker = (Ticker*)timer;
  napi_env env = ticker->env;
  napi_handle_scope scope;
  OK(napi_open_handle_scope(env, &scope));
  napi_value callback, left = number(env, --ticker->ticks_left);
  OK(napi_get_reference_value(env, ticker->callback, &callback));
  OK(napi_make_callback(env, NULL, callback, callback, 1, &left, NULL));
  OK(napi_close_handle_scope(env, scope));
  if (ticker->ticks_left > 0) return;
  OK(napi_delete_reference(env, ticker->callback));
  uv_close((uv_handle_t*)timer, (uv_close_cb)free);
}

FUNCTION(tick) {
  struct uv_loop_s* loop;
  Ticker* ticker = malloc(sizeof(Ticker));
  *ticker = (Ticker){.env = env, .ticks_left = integer(env, args[0])};
  OK(napi_create_reference(env, args[1], 1, &ticker->callback));
  OK(napi_get_uv_event_loop(env, &loop));
  uv_timer_init(loop, &ticker->timer);
  uv_timer_start(&ticker->timer, on_tick, 1, 1);
  return NULL;
}

#define METHOD(name) {.utf8name = #name, .method = name}

NAPI_MODULE_INIT() {
  napi_value counter;
  napi_property_descriptor method = METHOD(increment);
  OK(napi_define_class(env, "Counter", NAPI_AUTO_LENGTH, Counter, NULL, 1, &method, &counter));
  napi_property_descriptor all[] = {
      METHOD(clip),       METHOD(thrownBy), METHOD(doubles),    METHOD(tag),
      METHOD(isTagged),   METHOD(external), METHOD(lentBuffer), METHOD(blocksHeld),
      METHOD(sayGoodbye), METHOD(square),   METHOD(countTo),    METHOD(tick),
      {.utf8name = "Counter", .value = counter},
  };
  OK(napi_define_properties(env, exports, sizeof all / sizeof *all, all));
  return exports;
}
