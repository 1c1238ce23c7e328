// An addon for libuv.test.js. Its functions return text, and pass text to their callback.

#include <node_api.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

static napi_env env;
static uv_loop_t* loop;
static napi_ref listener;
static char log_text[2048];

static void note(const char* format, ...) {
  va_list values;
  va_start(values, format);
  size_t used = strlen(log_text);
  vsnprintf(log_text + used, sizeof log_text - used, format, values);
  va_end(values);
}

static const char* outcome(long status) { return status < 0 ? uv_err_name(status) : "ok"; }

static napi_value take_log(void) {
  napi_value result;
  napi_create_string_utf8(env, log_text, NAPI_AUTO_LENGTH, &result);
  log_text[0] = 0;
  return result;
}

static void tell_log(void) {
  napi_handle_scope scope;
  napi_open_handle_scope(env, &scope);
  napi_value callback, text = take_log();
  napi_get_reference_value(env, listener, &callback);
  // With no callback scope, as some addons do. What this resolves must still go on.
  napi_call_function(env, callback, callback, 1, &text, NULL);
  napi_close_handle_scope(env, scope);
}

// Its body has the first argument as `number` or `text`. A second argument becomes the listener.
#define FUNCTION(name)                                                      \
  static void name##_body(int number, const char* text);                    \
  static napi_value name(napi_env unused, napi_callback_info info) {        \
    size_t count = 2;                                                       \
    napi_value args[2];                                                     \
    int number = 0;                                                         \
    char text[512] = "";                                                    \
    napi_get_cb_info(env, info, &count, args, NULL, NULL);                  \
    napi_get_value_int32(env, args[0], &number);                            \
    napi_get_value_string_utf8(env, args[0], text, sizeof text, NULL);      \
    if (count > 1) napi_create_reference(env, args[1], 1, &listener);       \
    name##_body(number, text);                                              \
    return take_log();                                                      \
  }                                                                         \
  static void name##_body(int number, const char* text)

static void free_handle(uv_handle_t* handle) { free(handle); }

// Polling one end of a pair

static int ends[2];
static uv_poll_t* watcher;

static void on_ready(uv_poll_t* handle, int status, int events) {
  note("%s %d %d", outcome(status), events, uv_is_active((uv_handle_t*)handle));
  uv_poll_stop(handle);
  tell_log();
}

FUNCTION(openPair) {
  int fd;
  if (strcmp(text, "pipe") == 0) {
    pipe(ends);
    fd = ends[0], ends[0] = ends[1], ends[1] = fd;
  } else {
    socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
  }
  watcher = malloc(uv_handle_size(UV_POLL));
  note("%s", outcome(uv_poll_init_socket(loop, watcher, ends[0])));
  uv_fileno((uv_handle_t*)watcher, &fd);
  note(" %d %d", fd == ends[0], (fcntl(fd, F_GETFL) & O_NONBLOCK) != 0);
}

FUNCTION(watch) { uv_poll_start(watcher, number, on_ready); }
FUNCTION(sendByte) { write(ends[1], "x", 1); }
FUNCTION(closePeer) { close(ends[1]); }
FUNCTION(closeWatcher) {
  uv_close((uv_handle_t*)watcher, free_handle);
  close(ends[0]);
}

// A stopped watcher's descriptor is closed, and its number goes to another, before it is closed.
FUNCTION(reuseDescriptor) {
  uv_poll_t* old = watcher;
  int number_of_old = ends[0];
  uv_poll_start(old, UV_READABLE, on_ready);
  uv_poll_stop(old);
  close(ends[0]), close(ends[1]);
  socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
  uv_poll_init(loop, watcher = malloc(sizeof *watcher), ends[0]);
  note("%d", ends[0] == number_of_old);
  uv_close((uv_handle_t*)old, free_handle);
}

FUNCTION(pollFile) {
  uv_poll_t handle;
  int fd = open(text, O_RDONLY);
  note("%s", outcome(uv_poll_init(loop, &handle, fd)));
  close(fd);
}

// A loop of the addon's own, on another thread

static void on_exit_of_child(uv_process_t* child, int64_t status, int signal) {
  note("exit %d %d, ", (int)status, signal);
}

static void kill_child(uv_timer_t* timer) { uv_process_kill(timer->data, SIGKILL); }
static void close_handle(uv_handle_t* handle, void* count) {
  ++*(int*)count;
  uv_close(handle, NULL);
}

static void run_command(void* command) {
  uv_loop_t own;
  uv_process_t child;
  uv_timer_t timer = {.data = &child};
  char* args[] = {command, NULL, NULL, NULL};
  if (strchr(command, ' ')) args[0] = "sh", args[1] = "-c", args[2] = command;
  uv_process_options_t options = {.file = args[0], .args = args, .exit_cb = on_exit_of_child};
  uv_loop_init(&own);
  note("%s, ", outcome(uv_spawn(&own, &child, &options)));
  uv_timer_init(&own, &timer);
  if (strstr(command, "sleep")) uv_timer_start(&timer, kill_child, 1, 0);
  uv_run(&own, UV_RUN_DEFAULT);
  note("%s, ", outcome(uv_loop_close(&own)));
  int handles = 0;
  uv_walk(&own, close_handle, &handles);
  uv_run(&own, UV_RUN_DEFAULT);
  note("%d handles, %s", handles, outcome(uv_loop_close(&own)));
}

FUNCTION(runOnOwnLoop) {
  uv_thread_t thread;
  uv_thread_create(&thread, run_command, (void*)text);
  uv_thread_join(&thread);
}

FUNCTION(reenter) { uv_run(loop, UV_RUN_NOWAIT); }

// Files

static char bytes_read[8];

static void on_read(uv_fs_t* request) {
  uv_fs_t other;
  note("%d %s", (int)request->result, bytes_read);
  note(" %s", outcome(uv_fs_close(loop, &other, (intptr_t)request->data, NULL)));
  uv_fs_req_cleanup(request);
  tell_log();
}

FUNCTION(useFile) {
  static uv_fs_t reading;
  uv_fs_t made, other;
  uv_buf_t parts[] = {uv_buf_init("abc", 3), uv_buf_init("def", 3)};
  int fd = uv_fs_mkstemp(loop, &made, text, NULL);
  note("%d", uv_fs_write(loop, &other, fd, parts, 2, -1, NULL));
  note(" %s", outcome(uv_fs_unlink(loop, &other, made.path, NULL)));
  uv_fs_req_cleanup(&other);
  note(" %s", outcome(uv_fs_open(loop, &other, made.path, UV_FS_O_RDONLY, 0, NULL)));
  uv_fs_req_cleanup(&other);
  uv_fs_req_cleanup(&made);
  parts[0] = uv_buf_init(bytes_read, 7);
  uv_req_set_data((uv_req_t*)&reading, (void*)(intptr_t)fd);
  uv_fs_read(loop, &reading, fd, parts, 1, 2, on_read);
}

// The rest

static void never(uv_timer_t* timer) { abort(); }

FUNCTION(timerFacts) {
  uv_timer_t* timer = malloc(sizeof *timer);
  uv_timer_init(loop, timer);
  uv_update_time(loop);
  uv_timer_start(timer, never, 100000, 0);
  uv_timer_set_repeat(timer, 7);
  note("%d %d %d", (int)uv_timer_get_repeat(timer), uv_timer_get_due_in(timer) > 50000,
       uv_handle_get_loop((uv_handle_t*)timer) == loop);
  note(" %d", uv_handle_get_type((uv_handle_t*)timer) == UV_TIMER);
  uv_close((uv_handle_t*)timer, free_handle);
  note(" %d %d", uv_loop_alive(loop) != 0, uv_backend_timeout(loop));
}

FUNCTION(locks) {
  uv_mutex_t mutex;
  uv_cond_t condition;
  uv_sem_t semaphore;
  uv_rwlock_t lock;
  uv_key_t key;
  uv_mutex_init_recursive(&mutex), uv_mutex_lock(&mutex);
  note("%s", outcome(uv_mutex_trylock(&mutex)));
  uv_mutex_unlock(&mutex), uv_cond_init(&condition);
  note(" %s", outcome(uv_cond_timedwait(&condition, &mutex, 1000)));
  uv_sem_init(&semaphore, 0), uv_sem_post(&semaphore), uv_sem_wait(&semaphore);
  note(" %s", outcome(uv_sem_trywait(&semaphore)));
  uv_rwlock_init(&lock);
  note(" %s", outcome(uv_rwlock_tryrdlock(&lock)));
  note(" %s", outcome(uv_rwlock_trywrlock(&lock)));
  uv_key_create(&key), uv_key_set(&key, "kept");
  note(" %s", (char*)uv_key_get(&key));
  uv_key_delete(&key), uv_sem_destroy(&semaphore);
}

FUNCTION(describeError) {
  char room[5];
  note("%s|%s|%s", uv_err_name(number), uv_strerror(number), uv_strerror_r(number, room, 5));
}

FUNCTION(facts) {
  char cwd[512], temporary[512];
  size_t cwd_length = 512, temporary_length = 2, resident = 0;
  uv_cpu_info_t* cpus;
  int cpu_count;
  uv_rusage_t usage;
  uv_cwd(cwd, &cwd_length);
  note("%s\n", outcome(uv_os_tmpdir(temporary, &temporary_length)));
  uv_os_tmpdir(temporary, &temporary_length);
  uv_cpu_info(&cpus, &cpu_count), uv_getrusage(&usage), uv_resident_set_memory(&resident);
  note("%s\n%s\n%d\n%d\n%s\n", cwd, temporary, uv_os_getpid(), uv_os_getppid(), uv_version_string());
  note("%d\n%s\n%u\n", cpu_count, cpus[0].model, uv_available_parallelism());
  note("%lu\n%d", uv_get_total_memory(), usage.ru_maxrss > 1000 && resident > 1000000);
  uv_free_cpu_info(cpus, cpu_count);
}

#define METHOD(name) {.utf8name = #name, .method = name}

static napi_value initialize(napi_env given, napi_value exports) {
  env = given;
  napi_get_uv_event_loop(env, &loop);
  napi_property_descriptor all[] = {
      METHOD(openPair),        METHOD(watch),    METHOD(sendByte),     METHOD(closePeer),
      METHOD(closeWatcher),    METHOD(pollFile), METHOD(runOnOwnLoop), METHOD(reenter),
      METHOD(reuseDescriptor), METHOD(useFile),  METHOD(timerFacts),   METHOD(locks),
      METHOD(describeError),   METHOD(facts),
  };
  napi_define_properties(env, exports, sizeof all / sizeof *all, all);
  return exports;
}

// As older addons register.
__attribute__((constructor)) static void announce(void) {
  static napi_module module = {.nm_version = 1, .nm_register_func = initialize, .nm_modname = "uv"};
  napi_module_register(&module);
}
