/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Backfill tests a --time-min job at its least time, starts it, and then
 * lengthens it with no regard to layers. Until that has been checked, the job's
 * claim is provisional, and keeps the end that was tested. So does the job's
 * record, for a restart in between. Callers hold site_lock().
 */
#ifndef STRATA_CTLD_TIME_MIN_H
#define STRATA_CTLD_TIME_MIN_H

#include <stdbool.h>

/* Call when a claim may have become provisional. */
void time_min_expect(void);

/* Whether that awaits a check. Needs no lock of Slurm's. */
bool time_min_is_due(void);

/*
 * Gives those jobs the limits that the scheduler finds. Needs the job write
 * lock, and takes Slurm's accounting locks.
 */
void time_min_check(void);

#endif
