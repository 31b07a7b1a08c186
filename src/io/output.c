#include "io/output.h"

#include "io/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_LINKS = 40, PACKED_BYTES = 16 << 10, GZIP_WINDOW_BITS = 16 + MAX_WBITS, GZIP_MEMORY_LEVEL = 8 };

/* Whether a path is a link such as /proc/self/fd/1, which stands for an open file and not for that file's name. */
static bool names_descriptor(const char *path)
{
    struct stat link;
    struct stat proc;
    return lstat(path, &link) == 0 && S_ISLNK(link.st_mode) && stat("/proc/self", &proc) == 0 &&
           link.st_dev == proc.st_dev;
}

/* Where the links at the end of a path lead, even if no file is there yet. */
static char *follow_links(const char *path)
{
    char *name = strdup(path);
    char link[PATH_MAX];
    for (int links = 0; name && links < MOST_LINKS; links++) {
        const int length = (int)readlink(name, link, sizeof link);
        if (length <= 0 || names_descriptor(name))
            return name;
        char *const outer = name;
        if (asprintf(&name, "%.*s%.*s", link[0] == '/' ? 0 : pk_folder_length(outer), outer, length, link) < 0)
            name = NULL;
        free(outer);
    }
    errno = name ? ELOOP : ENOMEM;
    free(name);
    return NULL;
}

/* A duplicate shares the caller's position in the file, so that its output before and after stays. Another process's
 * position is out of reach, so its file is appended to. */
static int open_descriptor(const char *path)
{
    const int number = (int)strtol(path + pk_folder_length(path), NULL, 10);
    struct stat named;
    struct stat own;
    const bool is_own = stat(path, &named) == 0 && fstat(number, &own) == 0 && pk_is_same_file(&named, &own);
    return is_own ? fcntl(number, F_DUPFD_CLOEXEC, 0) : open(path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
}

static pk_status open_target(pk_output *out)
{
    out->target = follow_links(out->path);
    if (!out->target)
        return pk_file_failure(out->ctx, "open", out->path);
    const bool is_open = names_descriptor(out->target);
    out->descriptor = is_open ? open_descriptor(out->target) : open(out->path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    const bool exists = out->descriptor >= 0;
    struct stat status = {0};
    if (exists ? fstat(out->descriptor, &status) != 0 : is_open || errno != ENOENT)
        return pk_file_failure(out->ctx, "write", out->path);
    if (is_open || (exists && !S_ISREG(status.st_mode)))
        return pk_flush_standard_streams(out->descriptor) ? PK_SUCCESS : pk_file_failure(out->ctx, "write", out->path);
    if (!pk_draft_open(&out->draft, out->target, exists))
        return pk_file_failure(out->ctx, exists ? "create a temporary file for" : "create", out->path);
    return PK_SUCCESS;
}

pk_status pk_output_open(pk_output *out, pk_context *ctx, const char *path)
{
    *out = (pk_output){.ctx = ctx, .path = path, .descriptor = -1, .draft.descriptor = -1};
    const char *const dot = strrchr(path, '.');
    if (dot && strcmp(dot, ".gz") == 0)
        PK_REQUIRE(deflateInit2(&out->gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS, GZIP_MEMORY_LEVEL,
                                Z_DEFAULT_STRATEGY) == Z_OK,
                   PK_OUT_OF_MEMORY, "no host memory to write %.512s", path);
    return open_target(out);
}

static pk_status write_plain(pk_output *out, const void *buffer, size_t bytes)
{
    const int descriptor = out->draft.name ? out->draft.descriptor : out->descriptor;
    return pk_write_all(descriptor, buffer, bytes) ? PK_SUCCESS : pk_file_failure(out->ctx, "write", out->path);
}

/* gzwrite would do its own writing, and gives up on a non-blocking descriptor. */
static pk_status write_packed(pk_output *out, const char *buffer, size_t bytes, int flush)
{
    Bytef packed[PACKED_BYTES];
    out->gzip.next_in = (const Bytef *)buffer;
    out->gzip.avail_in = (uInt)bytes;
    do {
        out->gzip.next_out = packed;
        out->gzip.avail_out = sizeof packed;
        deflate(&out->gzip, flush);
        out->gzip.next_out = NULL;
        PK_TRY(write_plain(out, packed, sizeof packed - out->gzip.avail_out));
    } while (out->gzip.avail_out == 0);
    return PK_SUCCESS;
}

pk_status pk_output_write(pk_output *out, const char *buffer, size_t bytes)
{
    return out->gzip.state ? write_packed(out, buffer, bytes, Z_NO_FLUSH) : write_plain(out, buffer, bytes);
}

pk_status pk_output_commit(pk_output *out)
{
    if (out->gzip.state)
        PK_TRY(write_packed(out, NULL, 0, Z_FINISH));
    return out->draft.name ? pk_draft_commit(out->ctx, &out->draft, out->target, out->descriptor) : PK_SUCCESS;
}

void pk_output_close(pk_output *out)
{
    if (out->gzip.state)
        deflateEnd(&out->gzip);
    if (out->descriptor >= 0)
        close(out->descriptor);
    pk_draft_close(&out->draft);
    free(out->target);
}
