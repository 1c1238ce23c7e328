// Usage: refuse ERRNO CALL[,CALL...] PROGRAM [ARGUMENT...]
// Runs the program under a seccomp filter that fails those system calls, as sandboxes do.

#define _GNU_SOURCE
#include <errno.h>
#include <linux/filter.h>
#include <linux/sched.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

// With a flag, the call is refused only if its first argument has it.
static const struct call {
  const char *name;
  unsigned number, flag;
} CALLS[] = {
    {"CLONE_PIDFD", SYS_clone, CLONE_PIDFD},
    {"pidfd_open", SYS_pidfd_open, 0},
    {"pidfd_send_signal", SYS_pidfd_send_signal, 0},
    {"close_range", SYS_close_range, 0},
    {"statx", SYS_statx, 0},
    {"preadv2", SYS_preadv2, 0},
    {"pwritev2", SYS_pwritev2, 0},
    {"openat2", SYS_openat2, 0},
    {"recvmmsg", SYS_recvmmsg, 0},
    {"sendmmsg", SYS_sendmmsg, 0},
};

static void fail(const char *what) {
  perror(what);
  exit(125);
}

static void refuse(const struct call *call, int error) {
  struct sock_filter steps[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call->number, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
      BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, call->flag, 0, call->flag != 0),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
  if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter)) fail("seccomp");
  // A filter that misses would let every test pass.
  long first = call->flag ? (long)call->flag : -1;
  if (syscall(call->number, first, -1L, 0L, 0L, 0L, 0L) != -1 || errno != error) fail(call->name);
}

int main(int count, char **arguments) {
  if (count < 4 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)) fail("refuse");
  for (char *name = strtok(arguments[2], ","); name; name = strtok(NULL, ",")) {
    const struct call *call = CALLS, *end = CALLS + sizeof CALLS / sizeof *CALLS;
    while (call < end && strcmp(call->name, name)) call++;
    if (call == end) fail(name);
    refuse(call, atoi(arguments[1]));
  }
  execv(arguments[3], arguments + 3);
  fail(arguments[3]);
}
