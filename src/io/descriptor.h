/* Writing to a file descriptor without harm to the caller, and reporting what failed. */
#ifndef PK_SRC_IO_DESCRIPTOR_H
#define PK_SRC_IO_DESCRIPTOR_H

#include "runtime/context.h"

#include <sys/stat.h>

static inline bool pk_is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/** Writes every byte, and waits if the descriptor is non-blocking. A closed pipe or the limit on a file's size is an
 *  error, and raises no signal. After an error it returns false, with errno set. */
bool pk_write_all(int descriptor, const void *buffer, size_t bytes);

/** Likewise flushes stdout and stderr, if they lead to the descriptor's file. */
bool pk_flush_standard_streams(int descriptor);

/** Sets the message to "cannot <doing> <path>: <errno's cause>", and returns the status for that cause. */
pk_status pk_file_failure(pk_context *ctx, const char *doing, const char *path);

#endif
