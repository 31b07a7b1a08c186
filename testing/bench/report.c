#include "bench/report.h"

#include "runtime/words.h"

typedef struct {
    const char *name;
    double value; /* seconds, or for the ceiling its rate; 0 if there is none */
} figure;

typedef struct {
    char label[2 * PATH_BYTES];
    double seconds, rate;
    figure peer, aside, ceiling;
} row;

static row make_row(const test_case *t, const timings *times)
{
    row r = {.seconds = times->seconds, .rate = 1e-9 * (t->flops + t->bytes) / times->seconds};
    r.peer = (figure){times->peer, times->peer_seconds};
    r.aside = r.ceiling = (figure){"", 0};
    for (int i = 0; i < t->competitor_count; i++) {
        const competitor *const other = &t->competitors[i];
        const double seconds = times->others[i];
        if (seconds > 0 && other->role == ASIDE)
            r.aside = (figure){other->name, seconds};
        if (seconds > 0 && other->work > 0)
            r.ceiling = (figure){other->name, 1e-9 * other->work / seconds};
    }

    settings shown = t->given;
    const char *const slash = shown.of[OPT_MATRIX].is_set ? strrchr(shown.of[OPT_MATRIX].text, '/') : NULL;
    if (slash)
        shown.of[OPT_MATRIX].text = slash + 1;
    append_settings(r.label, sizeof r.label, &shown);
    if (t->type->lacks_reference)
        append(r.label, sizeof r.label, " [unchecked: this build lacks MPFR]");
    const int64_t blocks = t->blocks.emulated + t->blocks.fallen_back;
    if (blocks > 0)
        append(r.label, sizeof r.label, " [emulated: %.1f%% of %" PRId64 " blocks fell back]",
               100.0 * (double)t->blocks.fallen_back / (double)blocks, blocks);
    if (t->note[0])
        append(r.label, sizeof r.label, " [%s]", t->note);
    return r;
}

void print_header(bool csv)
{
    if (csv)
        puts("routine,type,backend,error,microseconds,rate,unit,peer,peer_microseconds,over_peer,ceiling,ceiling_rate,"
             "of_ceiling,aside,aside_microseconds,case");
    else
        printf("%-11s %-4s %-4s %11s %12s %17s  %-8s %12s %7s %8s  %s\n", "routine", "type", "on", "error/bound",
               "time (us)", "rate", "peer", "time (us)", "ratio", "ceiling", "case");
}

/* As RFC 4180 has it: in quotes if it holds a comma, a quote or a line break, and with its own quotes doubled. */
static void print_field(const char *text, char after)
{
    const char *const quote = strpbrk(text, ",\"\r\n") ? "\"" : "";
    fputs(quote, stdout);
    for (const char *c = text; *c; c++)
        printf(*c == '"' ? "\"%c" : "%c", *c);
    printf("%s%c", quote, after);
}

static void print_csv(const test_case *t, const row *r, const char *unit)
{
    printf(t->type->lacks_reference ? "," : ",%.3g", t->error);
    printf(",%.4f,%.2f,%s,", 1e6 * r->seconds, r->rate, unit);
    print_field(r->peer.name, ',');
    printf(r->peer.value > 0 ? "%.4f,%.4f," : ",,", 1e6 * r->peer.value, r->peer.value / r->seconds);
    print_field(r->ceiling.name, ',');
    printf(r->ceiling.value > 0 ? "%.2f,%.4f," : ",,", r->ceiling.value, r->rate / r->ceiling.value);
    print_field(r->aside.name, ',');
    printf(r->aside.value > 0 ? "%.4f," : ",", 1e6 * r->aside.value);
    print_field(r->label + (r->label[0] == ' '), '\n');
}

void print_row(const test_case *t, const char *routine, const timings *times, bool csv)
{
    const row made = make_row(t, times);
    const row *const r = &made;
    const char *const unit = t->flops > 0 ? "GFLOP/s" : "GB/s";
    printf(csv ? "%s,%s,%s" : "%-11s %-4s %-4s", routine, t->type->prefix, pk_word(&pk_backend_words, t->backend));
    if (csv) {
        print_csv(t, r, unit);
        return;
    }
    printf(t->type->lacks_reference ? "   unchecked" : " %11.2g", t->error);
    printf(" %12.3f %9.1f %-7s  ", 1e6 * r->seconds, r->rate, unit);
    if (r->peer.value > 0)
        printf("%-8s %12.3f %6.2fx", r->peer.name, 1e6 * r->peer.value, r->peer.value / r->seconds);
    else
        printf("%-8s %12s %7s", "-", "-", "-");
    printf(r->ceiling.value > 0 ? " %7.0f%% " : "        - ", 100 * r->rate / r->ceiling.value);
    printf(r->aside.value > 0 ? "%s (%s: %.3f us)\n" : "%s\n", r->label, r->aside.name, 1e6 * r->aside.value);
}
