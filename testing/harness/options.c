#include "harness/options.h"

#include "harness/add_ons.h"
#include "harness/host.h"
#include "runtime/words.h"

#include <polykern/version.h>

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

static const pk_words data_kinds = {UNIFORM, {"uniform",       "cancelling", "spread",   "huge",     "tiny",
                                              "huge-and-tiny", "deficient",  "nan",      "uneven",   "graded",
                                              "inner-graded",  "triangular", "integers", "kernel",   "infinity",
                                              "clustered",     "wilkinson",  "glued",    "exchange", "zeros"}};
static const pk_words length_kinds = {MIXED, {"mixed", "even", "lone"}};
static const pk_words triangles = {PK_UPPER, {"upper", "lower"}};
static const pk_words two_jobs = {PK_VECTORS, {"v", "n"}};
static const pk_words backends = {PK_BACKEND_CPU, {"cpu", "cuda", "hip"}};
static const pk_words damages = {INTACT,
                                 {"none", "first-offset", "falling-offset", "huge-offset", "last-offset", "low-index",
                                  "high-index", "wrong-flag", "narrow-width", "wrong-count"}};

#define OPTION_ROW(constant, name, words, usual) {name, words, usual},
static const struct {
    const char *name;
    const pk_words *words;
    int64_t usual;
} table[OPTION_COUNT] = {SHAPING_OPTIONS(OPTION_ROW) PLACING_OPTIONS(OPTION_ROW) TEXT_OPTIONS(OPTION_ROW)};

static const char COMMON_USAGE[] =
    "\n"
    "  --type s,d,c,z          element types, add-ons too (default: all that are built in)\n"
    "  --backend cpu,cuda,hip  back ends (default: all)\n"
    "  --n 1:65,100:900:200    sizes, as numbers and FIRST:LAST[:STEP]\n"
    "  --matrix WHAT           a Matrix Market file, stencil[:EDGE], rmat[:SCALE] or uniform:PERCENT[:ORDER]; "
    "repeatable\n"
    "  --seed N, --threads N, --device N\n"
    "  --vendor 0,1            0 forces Polykern's own kernels\n"
    "  --emulate never,0,1,always  as PK_EMULATE; with --workspace-limit MIB\n"
    "  --data KIND             for gemm: uniform, cancelling, spread or uneven (exponents), graded, inner-graded,\n"
    "                          triangular, deficient, huge, tiny, huge-and-tiny or integers\n"
    "                          for potrf: kernel (a Gaussian kernel matrix)\n"
    "                          for nrm2 and lange: huge, tiny, or huge-and-tiny\n"
    "                          for solves: spread (ill-conditioned triangles); for trsm, potrf: tiny\n"
    "                          for LU, QR and their solvers: spread, huge, tiny, deficient or nan\n"
    "  --lengths KIND          of a random matrix's rows: mixed, even, or lone (half of the entries in one)\n"
    "  --band N                a random sorted matrix's entries lie in so many columns around the diagonal\n"
    "  --pad N                 what every leading dimension has beyond the least\n"
    "  --deterministic 0,1     0 allows atomics\n"
    "  --shift N               move the arrays off their alignment, by N times their type's\n"
    "  --guard BYTES           guard bands; 0 leaves overruns to a memory checker\n"
    "  --info N                the column at which potrf or getrf fails\n"
    "  --from TYPE             what convert reads\n"
    "  --rows, --cols, --nnz, --width, --out-width N, --index, --out-index 32,64/32,64, --base, --out-base, --flags "
    "0,1\n"
    "                          the fields of sparse views\n"
    "  --method default,cg,bicgstab,gmres, --preconditioner default,none,jacobi,block-jacobi,ic0,ilu0,\n"
    "  --ordering natural,multicolour, --block-size, --restart, --max-steps N, --tolerance 1e-10\n"
    "                          the options of sparse solvers\n"
    "\n"
    "Each argument of a routine is an option too. All take lists, and those with words take 'all':\n";

int choice_count(option which)
{
    int count = 0;
    while (table[which].words->words[count])
        count++;
    return count;
}

int64_t choice_value(option which, int index) { return table[which].words->first + index; }

int64_t usual_choice(option which) { return table[which].usual; }

static void print_usage(const char *usage)
{
    printf("%s%s", usage, COMMON_USAGE);
    static const option choices[] = {CHOICE_ARGUMENTS(OPTION_CONSTANT)};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        printf("  --%s", table[choices[i]].name);
        for (int word = 0; word < choice_count(choices[i]); word++)
            printf("%c%s", word ? ',' : ' ', table[choices[i]].words->words[word]);
        printf("\n");
    }
#define AS_FLAG(constant, name, words, usual) " --" name
    printf(" %s N\n %s 1.5-2i\n", INTEGER_ARGUMENTS(AS_FLAG), SCALAR_ARGUMENTS(AS_FLAG));
}

static void add(value_list *list, int64_t number, const char *text)
{
    list->values = realloc(list->values, (list->count + 1) * sizeof *list->values);
    if (!list->values)
        fatal("no host memory for the options");
    list->values[list->count++] = (setting){true, number, text};
}

static void add_words(value_list *list, option which, const char *word)
{
    const int before = list->count;
    char allowed[256] = "";
    for (int i = 0; i < choice_count(which); i++) {
        if (strcmp(word, "all") == 0 || strcmp(word, table[which].words->words[i]) == 0)
            add(list, choice_value(which, i), NULL);
        append(allowed, sizeof allowed, "%s, ", table[which].words->words[i]);
    }
    if (list->count == before)
        fatal("--%s %s: must be one of %sall", table[which].name, word, allowed);
}

static void add_range(value_list *list, option which, const char *range)
{
    enum { MOST_VALUES = 100000 };
    int64_t part[3] = {0, 0, 1};
    int parts = 0;
    char *end = NULL;
    const bool is_signed = strncmp(table[which].name, "inc", strlen("inc")) == 0;
    errno = 0;
    for (const char *at = range; parts < 3 && isdigit((unsigned char)at[is_signed && *at == '-']);
         at = *end == ':' ? end + 1 : "")
        part[parts++] = strtoll(at, &end, 10);
    part[1] = parts == 1 ? part[0] : part[1];
    if (!end || *end || errno || part[1] < part[0] || part[2] == 0 ||
        ((double)part[1] - (double)part[0]) / (double)part[2] > MOST_VALUES)
        fatal("--%s %s: must be a whole number, or a range FIRST:LAST[:STEP]", table[which].name, range);
    for (int64_t i = 0; i <= (part[1] - part[0]) / part[2]; i++)
        add(list, part[0] + i * part[2], NULL);
}

pk_wide parse_scalar(const char *text)
{
    char *end = NULL;
    const double re = strtod(text, &end);
    const bool has_im = end != text && (*end == '+' || *end == '-');
    const double im = has_im ? strtod(end, &end) : 0;
    if (end == text || strcmp(end, has_im ? "i" : "") != 0)
        fatal("'%s' is not a scalar such as 2 or 1.5-2i", text);
    return pk_wide_make(re, im);
}

static void add_values(options *o, const char *name, char *values)
{
    option which = 0;
    while (which < OPTION_COUNT && strcmp(name, table[which].name) != 0)
        which++;
    if (which == OPTION_COUNT && strcmp(name, "type") != 0)
        fatal("unknown option --%s; see --help", name);
    if (!values || !*values)
        fatal("--%s needs a value", name);
    if (which == OPT_MATRIX) {
        add(&o->lists[which], 0, values); /* a path may hold commas */
        return;
    }
    char *rest = NULL;
    for (char *value = strtok_r(values, ",", &rest); value; value = strtok_r(NULL, ",", &rest)) {
        const bool names_all_types = which == OPT_FROM && strcmp(value, "all") == 0;
        if ((which == OPT_FROM && !names_all_types) || which == OPTION_COUNT)
            load_add_on(value);
        if (names_all_types)
            for (const type_entry *const *entry = registry; *entry; entry++)
                add(&o->lists[which], 0, (*entry)->type->prefix);
        else if (which >= FIRST_TEXT_OPTION)
            add(which == OPTION_COUNT ? &o->types : &o->lists[which], 0, value);
        else if (table[which].words)
            add_words(&o->lists[which], which, value);
        else
            add_range(&o->lists[which], which, value);
    }
}

options parse_options(int count, char **arguments, const char *usage)
{
    options o = {0};
    for (int i = 0; i < count; i++) {
        char *const word = arguments[i];
        char *const equals = strchr(word, '=');
        if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            print_usage(usage);
            exit(0);
        } else if (strcmp(word, "--version") == 0) {
            printf("Polykern %s\n", pk_version_string());
            exit(0);
        } else if (strcmp(word, "--csv") == 0) {
            o.csv = true;
        } else if (strncmp(word, "--", 2) != 0) {
            add(&o.routines, 0, word);
        } else if (equals) {
            *equals = 0;
            add_values(&o, word + 2, equals + 1);
        } else {
            add_values(&o, word + 2, ++i < count ? arguments[i] : NULL);
        }
    }
    return o;
}

options with_defaults(const options *base, char *text)
{
    options defaults = {0};
    char *rest = NULL;
    for (char *name = strtok_r(text, " ", &rest); name; name = strtok_r(NULL, " ", &rest))
        add_values(&defaults, name + 2, strtok_r(NULL, " ", &rest));
    options merged = *base;
    for (int i = 0; i < OPTION_COUNT; i++)
        if (merged.lists[i].count == 0)
            merged.lists[i] = defaults.lists[i];
    free_options(&defaults, &merged);
    return merged;
}

static void free_list(value_list *list, const value_list *shared)
{
    if (list->values != shared->values)
        free(list->values);
}

void free_options(options *o, const options *base)
{
    static const options none;
    base = base ? base : &none;
    for (int i = 0; i < OPTION_COUNT; i++)
        free_list(&o->lists[i], &base->lists[i]);
    free_list(&o->routines, &base->routines);
    free_list(&o->types, &base->types);
}

bool case_number(const options *o, int64_t number, settings *result)
{
    *result = (settings){0};
    for (int i = 0; i < OPTION_COUNT; i++) {
        if (i != OPT_BACKEND && o->lists[i].count > 0) {
            result->of[i] = o->lists[i].values[number % o->lists[i].count];
            number /= o->lists[i].count;
        }
    }
    return number == 0;
}

settings first_case_of(char *text)
{
    options o = with_defaults(&(options){0}, text);
    settings s;
    case_number(&o, 0, &s);
    free_options(&o, NULL);
    return s;
}

static void append_quoted(char *text, size_t size, const char *word)
{
    for (; *word; word++)
        append(text, size, isalnum((unsigned char)*word) || strchr("+,-./:_%", *word) || *word & 0x80 ? "%c" : "\\%c",
               *word);
}

void append_settings(char *text, size_t size, const settings *s)
{
    for (int i = 0; i < OPTION_COUNT; i++) {
        const setting value = s->of[i];
        if (!value.is_set)
            continue;
        append(text, size, " --%s ", table[i].name);
        if (value.text)
            append_quoted(text, size, value.text);
        else if (table[i].words)
            append(text, size, "%s", pk_word(table[i].words, value.number));
        else
            append(text, size, "%" PRId64, value.number);
    }
}
