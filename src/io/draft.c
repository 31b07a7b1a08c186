#include "io/draft.h"

#include "io/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { MOST_DRAFTS = 1000, COPY_BYTES = 16 << 10 };

static bool open_in(pk_draft *draft, const char *folder, int length, mode_t mode)
{
    const char *const slash = length > 0 && folder[length - 1] != '/' ? "/" : "";
    char *name = NULL;
    for (int attempt = 0; attempt < MOST_DRAFTS; attempt++) {
        if (asprintf(&name, "%.*s%s.polykern-%ld-%d", length, folder, slash, (long)getpid(), attempt) < 0)
            return false;
        draft->descriptor = open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (draft->descriptor >= 0) {
            draft->name = name;
            return true;
        }
        free(name);
        if (errno != EEXIST)
            break;
    }
    return false;
}

/* Beside the target, since renaming is atomic only within a file system. But a file may be writable where its folder is
 * not. */
bool pk_draft_open(pk_draft *draft, const char *target, bool target_exists)
{
    if (open_in(draft, target, pk_folder_length(target), target_exists ? 0600 : 0666))
        return true;
    const char *const chosen = secure_getenv("TMPDIR");
    const char *const folder = chosen && *chosen ? chosen : P_tmpdir;
    return target_exists && errno != ENOMEM && open_in(draft, folder, (int)strlen(folder), 0600);
}

static void forget_name(pk_draft *draft)
{
    free(draft->name);
    draft->name = NULL;
}

/* An ACL is one of them. */
static bool has_extended_attributes(int descriptor)
{
    const ssize_t bytes = flistxattr(descriptor, NULL, 0);
    return bytes > 0 || (bytes < 0 && errno != ENOTSUP);
}

/* Copies the bytes from `first` up to `end` to the same place in another file. */
static bool copy_range(int from, int to, off_t first, off_t end)
{
    char buffer[COPY_BYTES];
    if (lseek(to, first, SEEK_SET) < 0)
        return false;
    for (ssize_t count = 0; first < end; first += count) {
        errno = EIO; /* if the file ends early */
        count = pread(from, buffer, pk_min(end - first, COPY_BYTES), first);
        if (count <= 0 || !pk_write_all(to, buffer, count))
            return false;
    }
    return true;
}

static pk_status copy_over(pk_context *ctx, pk_draft *draft, const char *target, int old, off_t old_size, off_t size)
{
    /* The part that needs more of the disk goes first, since it can be taken back. NFS reports a full disk only when it
     * flushes. */
    if (size > old_size && (!copy_range(draft->descriptor, old, old_size, size) || fsync(old) != 0)) {
        const pk_status status = pk_file_failure(ctx, "write", target);
        if (ftruncate(old, old_size) == 0)
            return status;
    }
    /* The first byte is zero meanwhile, so that no reader takes a mixture of old and new for a matrix. */
    else if (lseek(old, 0, SEEK_SET) == 0 && pk_write_all(old, "", 1) &&
             copy_range(draft->descriptor, old, 1, pk_min(old_size, size)) && ftruncate(old, size) == 0 &&
             copy_range(draft->descriptor, old, 0, 1) && fsync(old) == 0) {
        return PK_SUCCESS;
    }
    pk_fail(ctx, PK_FILE_ERROR, "cannot write %.400s: %s; it is damaged, and its new contents are kept in %.400s",
            target, strerror(errno), draft->name);
    forget_name(draft);
    return PK_FILE_ERROR;
}

/* Renaming is atomic, but keeps nothing of the old inode. So it serves only where the draft is that inode's equal. */
static bool can_stand_in(int draft, const struct stat *fresh, int old, const struct stat *former)
{
    return former->st_nlink == 1 && former->st_dev == fresh->st_dev && former->st_uid == fresh->st_uid &&
           former->st_gid == fresh->st_gid && !has_extended_attributes(old) && !has_extended_attributes(draft) &&
           fchmod(draft, former->st_mode & ALLPERMS) == 0;
}

pk_status pk_draft_commit(pk_context *ctx, pk_draft *draft, const char *target, int old)
{
    struct stat fresh;
    struct stat former;
    if (fsync(draft->descriptor) != 0 || fstat(draft->descriptor, &fresh) != 0 ||
        (old >= 0 && fstat(old, &former) != 0))
        return pk_file_failure(ctx, "write", target);
    if ((old < 0 || can_stand_in(draft->descriptor, &fresh, old, &former)) && rename(draft->name, target) == 0) {
        forget_name(draft);
        return PK_SUCCESS;
    }
    return old < 0 ? pk_file_failure(ctx, "create", target)
                   : copy_over(ctx, draft, target, old, former.st_size, fresh.st_size);
}

void pk_draft_close(pk_draft *draft)
{
    if (draft->descriptor >= 0)
        close(draft->descriptor);
    if (draft->name)
        unlink(draft->name);
    forget_name(draft);
}
