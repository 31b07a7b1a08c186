#include "io/descriptor.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

/* The kernel sends SIGPIPE and SIGXFSZ to the thread that writes, so that thread's mask is enough to hold them back. */
typedef struct {
    sigset_t mask, pending;
} callers_signals;

static callers_signals block_signals(void)
{
    callers_signals callers;
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGPIPE);
    sigaddset(&blocked, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &blocked, &callers.mask);
    sigpending(&callers.pending);
    return callers;
}

static void discard_signal(int number, const callers_signals *callers)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    sigtimedwait(&set, NULL, &(struct timespec){0});
    sigpending(&set);
    if (sigismember(&callers->pending, number) && !sigismember(&set, number))
        raise(number); /* ours had merged with the caller's */
}

/* Returns whether `error` is 0, and leaves it in errno. */
static bool restore_signals(const callers_signals *callers, int error)
{
    if (error == EPIPE || error == EFBIG)
        discard_signal(error == EPIPE ? SIGPIPE : SIGXFSZ, callers);
    pthread_sigmask(SIG_SETMASK, &callers->mask, NULL);
    errno = error;
    return error == 0;
}

bool pk_write_all(int descriptor, const void *buffer, size_t bytes)
{
    const callers_signals callers = block_signals();
    for (size_t done = 0; done < bytes;) {
        const ssize_t count = write(descriptor, (const char *)buffer + done, bytes - done);
        if (count >= 0)
            done += count;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return restore_signals(&callers, errno);
    }
    return restore_signals(&callers, 0);
}

static bool flush_if_same_file(FILE *stream, int descriptor)
{
    struct stat its;
    struct stat ours;
    if (fstat(fileno(stream), &its) != 0 || fstat(descriptor, &ours) != 0 || !pk_is_same_file(&its, &ours))
        return true;
    const callers_signals callers = block_signals();
    return restore_signals(&callers, fflush(stream) == 0 ? 0 : errno);
}

bool pk_flush_standard_streams(int descriptor)
{
    return flush_if_same_file(stdout, descriptor) && flush_if_same_file(stderr, descriptor);
}

pk_status pk_file_failure(pk_context *ctx, const char *doing, const char *path)
{
    const pk_status status = errno == ENOMEM ? PK_OUT_OF_MEMORY : PK_FILE_ERROR;
    return pk_fail(ctx, status, "cannot %s %.512s: %s", doing, path, strerror(errno));
}
