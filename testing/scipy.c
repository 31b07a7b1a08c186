#include "scipy.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

extern const char scipy_source[];

static bool send_all(const scipy_process *p, const void *data, size_t bytes)
{
    ssize_t sent = 0;
    for (size_t at = 0; at < bytes && sent >= 0; at += sent)
        sent = send(p->socket, (const char *)data + at, bytes - at, MSG_NOSIGNAL);
    return sent >= 0;
}

/* Runs scipy_peer.py, with one socket as its input and output. */
static bool start(scipy_process *p, const char *job, const char *detail)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    const char *const named = getenv("PK_PYTHON");
    const char *const python = named ? named : "python3";
    const char *const arguments[] = {python, "-c", scipy_source, job, detail, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    const bool started = posix_spawnp(&p->pid, python, &actions, NULL, (char *const *)arguments, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    p->socket = ends[0];
    if (!started) {
        close(p->socket);
        p->pid = 0;
    }
    return started;
}

bool scipy_start_toarray(scipy_process *p, const trial *t, const sparse_input *a, bool by_columns, pk_layout layout)
{
    const host_matrix *const m = a->matrix;
    char detail[256];
    snprintf(detail, sizeof detail, "%c %s %s %" PRId64 " %" PRId64, t->type->blas_letter, by_columns ? "csc" : "csr",
             layout == PK_COL_MAJOR ? "F" : "C", m->rows, m->cols);
    return t->type->blas_letter && start(p, "toarray", detail) &&
           send_all(p, m->offsets, (m->rows + 1) * sizeof *m->offsets) &&
           send_all(p, m->indices, a->view.nnz * sizeof *m->indices) &&
           send_all(p, a->values->before, a->values->bytes) && scipy_time(p, 1) >= 0;
}

bool scipy_start_regrouping(scipy_process *p, const trial *t, const sparse_input *a)
{
    char detail[256];
    snprintf(detail, sizeof detail, "%c %s %" PRId64 " %" PRId64 " %" PRId64, t->type->blas_letter,
             a->format == COO ? "coo_tocsr" : "csr_tocsc", a->view.rows, a->view.cols, a->view.nnz);
    return t->type->blas_letter && a->view.index == PK_INDEX_32 && a->view.base == 0 && start(p, "regroup", detail) &&
           send_all(p, a->offsets->before, a->offsets->bytes) && send_all(p, a->indices->before, a->indices->bytes) &&
           send_all(p, a->values->before, a->values->bytes) && scipy_time(p, 1) >= 0;
}

bool scipy_start_mmread(scipy_process *p, const char *path)
{
    return start(p, "mmread", path) && scipy_time(p, 1) >= 0;
}

double scipy_time(scipy_process *p, int calls)
{
    const int64_t request = calls;
    double seconds = -1;
    const bool answered = send_all(p, &request, sizeof request) &&
                          recv(p->socket, &seconds, sizeof seconds, MSG_WAITALL) == sizeof seconds;
    return answered ? seconds : -1;
}

void scipy_stop(scipy_process *p)
{
    if (p->pid == 0)
        return;
    close(p->socket);
    waitpid(p->pid, NULL, 0);
}
