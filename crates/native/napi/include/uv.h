/* The part of libuv's interface that gyre provides: see https://docs.libuv.org
   Sizes, public fields and numbers are libuv's on x86-64 Linux, so what is built with this file also
   runs in Node. */

#ifndef GYRE_UV_H
#define GYRE_UV_H

/* Addons count on these coming with it. */
#include <arpa/inet.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <pwd.h>
#include <semaphore.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <termios.h>

#include "uv/errno.h"
#include "uv/version.h"

#define UV_EXTERN __attribute__((visibility("default")))

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

unsigned uv_version(void);
const char* uv_version_string(void);
const char* uv_err_name(int);
const char* uv_strerror(int);
char* uv_err_name_r(int, char* room, size_t);
char* uv_strerror_r(int, char* room, size_t);
int uv_translate_sys_error(int);

/* Loops */

typedef struct uv_loop_s {
  void* data;
  void* private_[105];
} uv_loop_t;
typedef enum { UV_RUN_DEFAULT, UV_RUN_ONCE, UV_RUN_NOWAIT } uv_run_mode;

uv_loop_t* uv_default_loop(void);
int uv_loop_init(uv_loop_t*);
int uv_loop_close(uv_loop_t*);
int uv_loop_alive(const uv_loop_t*);
/* Only for a loop of the addon's own. */
int uv_run(uv_loop_t*, uv_run_mode);
void uv_stop(uv_loop_t*);
int uv_backend_timeout(const uv_loop_t*);
uint64_t uv_now(const uv_loop_t*);
void uv_update_time(uv_loop_t*);

/* Handles */

typedef enum {
  UV_UNKNOWN_HANDLE, UV_ASYNC, UV_CHECK, UV_FS_EVENT, UV_FS_POLL, UV_HANDLE, UV_IDLE, UV_NAMED_PIPE,
  UV_POLL, UV_PREPARE, UV_PROCESS, UV_STREAM, UV_TCP, UV_TIMER, UV_TTY, UV_UDP, UV_SIGNAL, UV_FILE,
  UV_HANDLE_TYPE_MAX
} uv_handle_type;

#define GYRE_UV_HANDLE(name, bytes) \
  typedef struct uv_##name##_s { \
    void* data; \
    uv_loop_t* loop; \
    uv_handle_type type; \
    void* private_[bytes / 8 - 3]; \
  } uv_##name##_t

GYRE_UV_HANDLE(async, 128);
GYRE_UV_HANDLE(check, 120);
GYRE_UV_HANDLE(handle, 96);
GYRE_UV_HANDLE(idle, 120);
GYRE_UV_HANDLE(poll, 160);
GYRE_UV_HANDLE(prepare, 120);
GYRE_UV_HANDLE(timer, 152);

typedef void (*uv_close_cb)(uv_handle_t*);
typedef void (*uv_walk_cb)(uv_handle_t*, void* data);

void uv_close(uv_handle_t*, uv_close_cb);
int uv_is_active(const uv_handle_t*);
int uv_is_closing(const uv_handle_t*);
int uv_has_ref(const uv_handle_t*);
void uv_ref(uv_handle_t*);
void uv_unref(uv_handle_t*);
void uv_walk(uv_loop_t*, uv_walk_cb, void* data);
size_t uv_handle_size(uv_handle_type);
void* uv_handle_get_data(const uv_handle_t*);
void uv_handle_set_data(uv_handle_t*, void*);
uv_loop_t* uv_handle_get_loop(const uv_handle_t*);
uv_handle_type uv_handle_get_type(const uv_handle_t*);

typedef void (*uv_async_cb)(uv_async_t*);
int uv_async_init(uv_loop_t*, uv_async_t*, uv_async_cb);
int uv_async_send(uv_async_t*);

typedef void (*uv_timer_cb)(uv_timer_t*);
int uv_timer_init(uv_loop_t*, uv_timer_t*);
int uv_timer_start(uv_timer_t*, uv_timer_cb, uint64_t delay, uint64_t repeat);
int uv_timer_again(uv_timer_t*);
int uv_timer_stop(uv_timer_t*);
void uv_timer_set_repeat(uv_timer_t*, uint64_t);
uint64_t uv_timer_get_repeat(const uv_timer_t*);
uint64_t uv_timer_get_due_in(const uv_timer_t*);

#define GYRE_UV_PHASE(name) \
  typedef void (*uv_##name##_cb)(uv_##name##_t*); \
  int uv_##name##_init(uv_loop_t*, uv_##name##_t*); \
  int uv_##name##_start(uv_##name##_t*, uv_##name##_cb); \
  int uv_##name##_stop(uv_##name##_t*)

GYRE_UV_PHASE(idle);
GYRE_UV_PHASE(prepare);
GYRE_UV_PHASE(check);

typedef int uv_file, uv_os_fd_t, uv_os_sock_t;
enum uv_poll_event { UV_READABLE = 1, UV_WRITABLE = 2, UV_DISCONNECT = 4, UV_PRIORITIZED = 8 };
typedef void (*uv_poll_cb)(uv_poll_t*, int status, int events);
int uv_poll_init(uv_loop_t*, uv_poll_t*, int fd);
int uv_poll_init_socket(uv_loop_t*, uv_poll_t*, uv_os_sock_t);
int uv_poll_start(uv_poll_t*, int events, uv_poll_cb);
int uv_poll_stop(uv_poll_t*);
int uv_fileno(const uv_handle_t*, uv_os_fd_t*);

/* Child processes, without pipes */

typedef pid_t uv_pid_t;
typedef struct uv_process_s uv_process_t;
typedef void (*uv_exit_cb)(uv_process_t*, int64_t status, int signal);
struct uv_process_s {
  void* data;
  uv_loop_t* loop;
  uv_handle_type type;
  void* private_[9];
  uv_exit_cb exit_cb;
  int pid;
  void* more_private_[3];
};

typedef enum { UV_IGNORE = 0, UV_INHERIT_FD = 2 } uv_stdio_flags;
typedef struct uv_stdio_container_s {
  uv_stdio_flags flags;
  union {
    struct uv_stream_s* stream;
    int fd;
  } data;
} uv_stdio_container_t;

enum uv_process_flags {
  UV_PROCESS_SETUID = 1, UV_PROCESS_SETGID = 2, UV_PROCESS_DETACHED = 8, UV_PROCESS_WINDOWS_HIDE = 16
};
typedef struct uv_process_options_s {
  uv_exit_cb exit_cb;
  const char* file;
  char **args, **env;
  const char* cwd;
  unsigned flags;
  int stdio_count;
  uv_stdio_container_t* stdio;
  uid_t uid;
  gid_t gid;
} uv_process_options_t;

int uv_spawn(uv_loop_t*, uv_process_t*, const uv_process_options_t*);
int uv_process_kill(uv_process_t*, int signal);
int uv_kill(int pid, int signal);

/* Requests */

typedef enum { UV_UNKNOWN_REQ = 0, UV_FS = 6, UV_WORK = 7 } uv_req_type;
#define GYRE_UV_REQUEST \
  void* data; \
  uv_req_type type; \
  void* private_[6]

typedef struct uv_req_s {
  GYRE_UV_REQUEST;
} uv_req_t;
int uv_cancel(uv_req_t*);
void* uv_req_get_data(const uv_req_t*);
void uv_req_set_data(uv_req_t*, void*);

typedef struct uv_work_s {
  GYRE_UV_REQUEST;
  uv_loop_t* loop;
  void* more_private_[7];
} uv_work_t;
typedef void (*uv_work_cb)(uv_work_t*);
typedef void (*uv_after_work_cb)(uv_work_t*, int status);
int uv_queue_work(uv_loop_t*, uv_work_t*, uv_work_cb, uv_after_work_cb);

/* Files. Without a callback, a function returns when it is done. */

#define UV_FS_O_APPEND O_APPEND
#define UV_FS_O_CREAT O_CREAT
#define UV_FS_O_EXCL O_EXCL
#define UV_FS_O_RDONLY O_RDONLY
#define UV_FS_O_RDWR O_RDWR
#define UV_FS_O_TRUNC O_TRUNC
#define UV_FS_O_WRONLY O_WRONLY

typedef struct uv_buf_t {
  char* base;
  size_t len;
} uv_buf_t;
uv_buf_t uv_buf_init(char* base, unsigned length);

typedef enum {
  UV_FS_OPEN = 1, UV_FS_CLOSE, UV_FS_READ, UV_FS_WRITE, UV_FS_UNLINK = 17, UV_FS_MKSTEMP = 35
} uv_fs_type;
typedef struct uv_fs_s uv_fs_t;
typedef void (*uv_fs_cb)(uv_fs_t*);
struct uv_fs_s {
  GYRE_UV_REQUEST;
  uv_fs_type fs_type;
  uv_loop_t* loop;
  uv_fs_cb cb;
  ssize_t result;
  void* ptr;
  const char* path;
  void* more_private_[41];
};

int uv_fs_open(uv_loop_t*, uv_fs_t*, const char* path, int flags, int mode, uv_fs_cb);
int uv_fs_mkstemp(uv_loop_t*, uv_fs_t*, const char* pattern, uv_fs_cb);
int uv_fs_read(uv_loop_t*, uv_fs_t*, uv_file, const uv_buf_t*, unsigned, int64_t offset, uv_fs_cb);
int uv_fs_write(uv_loop_t*, uv_fs_t*, uv_file, const uv_buf_t*, unsigned, int64_t offset, uv_fs_cb);
int uv_fs_close(uv_loop_t*, uv_fs_t*, uv_file, uv_fs_cb);
int uv_fs_unlink(uv_loop_t*, uv_fs_t*, const char* path, uv_fs_cb);
void uv_fs_req_cleanup(uv_fs_t*);

/* Threads */

typedef pthread_t uv_thread_t;
typedef void (*uv_thread_cb)(void* data);
int uv_thread_create(uv_thread_t*, uv_thread_cb, void* data);
int uv_thread_join(uv_thread_t*);
uv_thread_t uv_thread_self(void);
int uv_thread_equal(const uv_thread_t*, const uv_thread_t*);

typedef pthread_mutex_t uv_mutex_t;
int uv_mutex_init(uv_mutex_t*);
int uv_mutex_init_recursive(uv_mutex_t*);
void uv_mutex_destroy(uv_mutex_t*);
void uv_mutex_lock(uv_mutex_t*);
int uv_mutex_trylock(uv_mutex_t*);
void uv_mutex_unlock(uv_mutex_t*);

#if defined(__USE_XOPEN2K) || defined(__USE_UNIX98)
typedef pthread_rwlock_t uv_rwlock_t;
int uv_rwlock_init(uv_rwlock_t*);
void uv_rwlock_destroy(uv_rwlock_t*);
void uv_rwlock_rdlock(uv_rwlock_t*);
int uv_rwlock_tryrdlock(uv_rwlock_t*);
void uv_rwlock_rdunlock(uv_rwlock_t*);
void uv_rwlock_wrlock(uv_rwlock_t*);
int uv_rwlock_trywrlock(uv_rwlock_t*);
void uv_rwlock_wrunlock(uv_rwlock_t*);
#endif

typedef pthread_cond_t uv_cond_t;
int uv_cond_init(uv_cond_t*);
void uv_cond_destroy(uv_cond_t*);
void uv_cond_signal(uv_cond_t*);
void uv_cond_broadcast(uv_cond_t*);
void uv_cond_wait(uv_cond_t*, uv_mutex_t*);
int uv_cond_timedwait(uv_cond_t*, uv_mutex_t*, uint64_t nanoseconds);

typedef sem_t uv_sem_t;
int uv_sem_init(uv_sem_t*, unsigned value);
void uv_sem_destroy(uv_sem_t*);
void uv_sem_post(uv_sem_t*);
void uv_sem_wait(uv_sem_t*);
int uv_sem_trywait(uv_sem_t*);

typedef pthread_key_t uv_key_t;
int uv_key_create(uv_key_t*);
void uv_key_delete(uv_key_t*);
void* uv_key_get(uv_key_t*);
void uv_key_set(uv_key_t*, void*);

typedef pthread_once_t uv_once_t;
#define UV_ONCE_INIT PTHREAD_ONCE_INIT
void uv_once(uv_once_t*, void (*)(void));

/* The process and the machine */

typedef struct {
  long tv_sec, tv_usec;
} uv_timeval_t;
typedef struct {
  uv_timeval_t ru_utime, ru_stime;
  uint64_t ru_maxrss, ru_ixrss, ru_idrss, ru_isrss, ru_minflt, ru_majflt, ru_nswap, ru_inblock,
      ru_oublock, ru_msgsnd, ru_msgrcv, ru_nsignals, ru_nvcsw, ru_nivcsw;
} uv_rusage_t;

struct uv_cpu_times_s {
  uint64_t user, nice, sys, idle, irq;
};
typedef struct uv_cpu_info_s {
  char* model;
  int speed;
  struct uv_cpu_times_s cpu_times;
} uv_cpu_info_t;

uint64_t uv_hrtime(void);
void uv_sleep(unsigned milliseconds);
uv_pid_t uv_os_getpid(void);
uv_pid_t uv_os_getppid(void);
int uv_cwd(char* room, size_t* length);
int uv_os_tmpdir(char* room, size_t* length);
int uv_getrusage(uv_rusage_t*);
int uv_resident_set_memory(size_t*);
uint64_t uv_get_free_memory(void);
uint64_t uv_get_total_memory(void);
unsigned uv_available_parallelism(void);
int uv_cpu_info(uv_cpu_info_t**, int* count);
void uv_free_cpu_info(uv_cpu_info_t*, int count);

#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop

#endif
