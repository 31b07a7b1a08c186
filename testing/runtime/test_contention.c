/* When short jobs go without a team, judged on made-up times. */
#include "cpu/contention.h"
#include "harness/case.h"

static void test_contention(test_case *t)
{
    const int64_t job = 20000;
    const int64_t slice = 4000000;
    pk_contention seen = {0};
    pk_note_team_time(&seen, 0, 200000, job);          /* a sleeping thread was woken */
    pk_note_team_time(&seen, 0, 9 * slice, 5 * slice); /* a long job lost less than half of its time */
    EXPECT(pk_expected_stall(&seen, 1) == 0);

    pk_note_team_time(&seen, 0, job + slice, job);
    EXPECT(pk_expected_stall(&seen, slice - 1) == slice && pk_expected_stall(&seen, slice) == 0);

    /* While every team stalls, little of the time goes to them. */
    int64_t now = slice;
    int64_t stalled = 0;
    while (now < 1000 * slice) {
        const bool has_team = pk_expected_stall(&seen, now) < job;
        now += job + has_team * slice;
        stalled += has_team * slice;
        if (has_team)
            pk_note_team_time(&seen, now, job + slice, job);
    }
    EXPECT(stalled > 0 && 40 * stalled < now);

    /* Once the cores are free again, a single stall costs no more than it did at first. */
    now += PK_LONGEST_ALONE;
    EXPECT(pk_expected_stall(&seen, now) == 0);
    for (int team = 0; team < PK_CLEAN_TEAMS; team++)
        pk_note_team_time(&seen, now, job / 2, job);
    pk_note_team_time(&seen, now, job + slice, job);
    EXPECT(pk_expected_stall(&seen, now + slice) == 0);
}

RUNTIME_TEST("teams on busy cores", test_contention)
