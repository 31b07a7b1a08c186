/* SciPy and PETSc as peers: a Python process that times its own calls when it is asked to. */
#include "peers/peers.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

extern const char scipy_source[], petsc_source[];

typedef struct {
    pid_t pid;
    int socket;
} scipy_process;

static bool send_all(const scipy_process *p, const void *data, size_t bytes)
{
    ssize_t sent = 0;
    for (size_t at = 0; at < bytes && sent >= 0; at += sent)
        sent = send(p->socket, (const char *)data + at, bytes - at, MSG_NOSIGNAL);
    return sent >= 0;
}

/* Runs a command, with one socket as its input and output. */
static bool start(scipy_process *p, const char *const *arguments)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    const bool started = posix_spawnp(&p->pid, arguments[0], &actions, NULL, (char *const *)arguments, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    p->socket = ends[0];
    if (!started)
        close(p->socket);
    return started;
}

/* Returns the seconds that this many calls took, or a negative number. */
static double time_calls(void *process, int calls)
{
    const scipy_process *const p = process;
    const int64_t request = calls;
    char line[32 + 1] = ""; /* of a fixed length; mpiexec holds back output that does not end a line */
    const bool answered =
        send_all(p, &request, sizeof request) && recv(p->socket, line, sizeof line - 1, MSG_WAITALL) == sizeof line - 1;
    return answered ? strtod(line, NULL) : -1;
}

static void stop(void *process)
{
    const scipy_process *const p = process;
    close(p->socket);
    waitpid(p->pid, NULL, 0);
    free(process);
}

typedef struct {
    const void *data;
    size_t bytes;
} input;

/* If the library is missing, the process ends, and the competitor fails its first call and is left out. */
static void add_process(test_case *t, const char *name, const char *const *command, const input *inputs, int count)
{
    scipy_process p = {0};
    if (!start(&p, command))
        return;
    for (int i = 0; i < count; i++)
        send_all(&p, inputs[i].data, inputs[i].bytes);
    void *const process = memcpy(allocate(1, sizeof p), &p, sizeof p);
    add_competitor(t, (competitor){.name = name, .job = process, .time_job = time_calls, .end_job = stop});
}

static void add_scipy(test_case *t, const char *job, const char *detail, const input *inputs, int count)
{
    const char *const named = getenv("PK_PYTHON");
    add_process(t, "SciPy", (const char *[]){named ? named : "python3", "-c", scipy_source, job, detail, NULL}, inputs,
                count);
}

#define ARRAYS_OF(a)                                                                                                   \
    {(a)->offsets->before, (a)->offsets->bytes}, {(a)->indices->before, (a)->indices->bytes},                          \
    {                                                                                                                  \
        (a)->values->before, (a)->values->bytes                                                                        \
    }

static bool has_plain_indices(const sparse_input *a) { return a->view.index == PK_INDEX_32 && a->view.base == 0; }

void add_scipy_toarray(test_case *t, const sparse_input *a)
{
    const host_matrix *const m = a->matrix;
    const input inputs[] = {{m->offsets, (m->rows + 1) * sizeof *m->offsets},
                            {m->indices, a->view.nnz * sizeof *m->indices},
                            {a->values->before, a->values->bytes}};
    char detail[256];
    snprintf(detail, sizeof detail, "%c %s %s %" PRId64 " %" PRId64, t->type->blas_letter,
             a->format == CSC ? "csc" : "csr", t->call.layout == PK_COL_MAJOR ? "F" : "C", m->rows, m->cols);
    if (is_blas_type(t->type))
        add_scipy(t, "toarray", detail, inputs, COUNT_OF(inputs));
}

void add_scipy_conversion(test_case *t, const sparse_input *a)
{
    const input inputs[] = {ARRAYS_OF(a)};
    char detail[256];
    snprintf(detail, sizeof detail, "%c %s %" PRId64 " %" PRId64 " %" PRId64, t->type->blas_letter,
             a->format == COO ? "coo_tocsr" : "csr_tocsc", a->view.rows, a->view.cols, a->view.nnz);
    if (is_blas_type(t->type) && has_plain_indices(a))
        add_scipy(t, "convert", detail, inputs, COUNT_OF(inputs));
}

void add_scipy_mmread(test_case *t, const char *path) { add_scipy(t, "mmread", path, NULL, 0); }

void add_scipy_combination(test_case *t, const sparse_input *a, const sparse_input *b, bool is_sum)
{
    const input inputs[] = {ARRAYS_OF(a), ARRAYS_OF(b)};
    char detail[256];
    snprintf(detail, sizeof detail, "%c %s %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64, t->type->blas_letter,
             is_sum ? "add" : "matmul", a->view.rows, a->view.cols, b->view.rows, b->view.cols);
    if (is_blas_type(t->type) && has_plain_indices(a) && a->view.rows > 0 && b->view.rows > 0)
        add_scipy(t, "combine", detail, inputs, COUNT_OF(inputs));
}

/* Every rank needs the matrix, so it goes by a file, which goes when the peer ends. */
void add_petsc_peer(test_case *t, const cg_call *call, const void *b_on_host)
{
    const sparse_input *const a = call->a;
    if (!getenv("PK_PETSC") || t->type->blas_letter != 'd' || !has_plain_indices(a))
        return;
    const input inputs[] = {ARRAYS_OF(a), {b_on_host, a->view.rows * sizeof(double)}};
    char path[PATH_BYTES];
    char detail[256];
    FILE *const file = temporary_file(path);
    for (int i = 0; i < COUNT_OF(inputs); i++)
        EXPECT(fwrite(inputs[i].data, 1, inputs[i].bytes, file) == inputs[i].bytes);
    EXPECT(fclose(file) == 0);
    snprintf(detail, sizeof detail, "%" PRId64 " %s %g %" PRId64, a->view.rows,
             call->preconditioner == PK_JACOBI ? "jacobi" : "icc", call->tolerance, call->most_steps);
    add_process(t, "PETSc",
                (const char *[]){"sh", "-c", "$PK_PETSC -c \"$0\" \"$1\" \"$2\"; rm -f \"$1\"", petsc_source, path,
                                 detail, NULL},
                NULL, 0);
}
