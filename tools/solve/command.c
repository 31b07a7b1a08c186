/* The command line. */
#include "solve/command.h"

#include "runtime/words.h"

#include <polykern/version.h>

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char USAGE[] =
    "usage: pk-solve A.mtx [b.mtx] [OPTION...]\n"
    "Solves A x = b, from Matrix Market files. Without b.mtx, b is A times a vector of ones.\n"
    "\n"
    "  -o, --output x.mtx      where the solution goes; - is standard output\n"
    "  --type TYPE             d by default, or z for complex files; dd and zz have 32 digits\n"
    "  --tolerance T           on the relative residual; by default the root of the type's epsilon\n"
    "  --method NAME           cg, bicgstab or gmres\n"
    "  --preconditioner NAME   none, jacobi, block-jacobi, ic0 or ilu0\n"
    "  --ordering NAME         natural or multicolour, for ic0 and ilu0\n"
    "  --block-size N, --restart N, --max-steps N\n"
    "  --no-lu                 fail, rather than fall back on dense LU\n"
    "  --backend NAME          auto, cpu, cuda or hip\n"
    "  --help, --version\n"
    "\n"
    "The exit status is 0 if it solved the system, 1 if it did not, and 2 for a mistake on the command line.\n";

__attribute__((noreturn)) static void refuse(const char *option, const char *wanted)
{
    fprintf(stderr, "pk-solve: --%s %s: must be %s\n", option, optarg, wanted);
    exit(2);
}

static int word_in(const pk_words *list, const char *option)
{
    char allowed[128] = "one of";
    for (int i = 0; list->words[i]; i++) {
        if (strcmp(optarg, list->words[i]) == 0)
            return list->first + i;
        snprintf(allowed + strlen(allowed), sizeof allowed - strlen(allowed), "%s %s", i ? "," : "", list->words[i]);
    }
    refuse(option, allowed);
}

static int64_t count_up_to(int64_t most, const char *option)
{
    char *end = NULL;
    char wanted[64];
    errno = 0;
    const long long value = strtoll(optarg, &end, 10);
    snprintf(wanted, sizeof wanted, "a whole number from 1 to %lld", (long long)most);
    if (errno || *end || value < 1 || value > most)
        refuse(option, wanted);
    return value;
}

static double fraction(const char *option)
{
    char *end = NULL;
    const double value = strtod(optarg, &end);
    if (*end || !(value > 0 && value < 1))
        refuse(option, "a number between 0 and 1, such as 1e-10");
    return value;
}

static void take_option(command *c, int letter, const char *name)
{
    pk_solver_options *const options = &c->options;
    switch (letter) {
    case 'o':
        c->output = strcmp(optarg, "-") == 0 ? "/dev/stdout" : optarg;
        break;
    case 'y':
        c->type = optarg;
        break;
    case 't':
        options->tolerance = fraction(name);
        break;
    case 'm':
        options->method = word_in(&pk_method_words, name);
        break;
    case 'p':
        options->preconditioner = word_in(&pk_preconditioner_words, name);
        break;
    case 'c':
        options->ordering = word_in(&pk_ordering_words, name);
        break;
    case 'k':
        options->block_size = (int)count_up_to(32, name);
        break;
    case 'r':
        options->restart = (int)count_up_to(INT_MAX, name);
        break;
    case 's':
        options->max_steps = count_up_to(INT64_MAX, name);
        break;
    case 'n':
        c->may_use_lu = false;
        break;
    case 'b':
        c->backend = word_in(&pk_backend_words, name);
        break;
    case 'h':
        exit(fputs(USAGE, stdout) < 0);
    case 'v':
        exit(printf("pk-solve (Polykern) %s\n", pk_version_string()) < 0);
    default:
        fputs("Try pk-solve --help.\n", stderr);
        exit(2);
    }
}

command parse_command(int count, char **arguments)
{
    static const struct option known[] = {
        {"output", required_argument, NULL, 'o'},
        {"type", required_argument, NULL, 'y'},
        {"tolerance", required_argument, NULL, 't'},
        {"method", required_argument, NULL, 'm'},
        {"preconditioner", required_argument, NULL, 'p'},
        {"ordering", required_argument, NULL, 'c'},
        {"block-size", required_argument, NULL, 'k'},
        {"restart", required_argument, NULL, 'r'},
        {"max-steps", required_argument, NULL, 's'},
        {"no-lu", no_argument, NULL, 'n'},
        {"backend", required_argument, NULL, 'b'},
        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},
        {0},
    };
    command c = {.may_use_lu = true};
    for (int index = 0, letter = 0; (letter = getopt_long(count, arguments, "o:h", known, &index)) != -1;)
        take_option(&c, letter, known[index].name);
    if (count - optind < 1 || count - optind > 2) {
        fputs(USAGE, stderr);
        exit(2);
    }
    c.matrix = arguments[optind];
    c.right_hand_sides = arguments[optind + 1];
    c.log = c.output && strcmp(c.output, "/dev/stdout") == 0 ? stderr : stdout;
    return c;
}
