/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The limits among Slurm's reservations. Callers hold site_lock(), and no lock
 * of Slurm's unless it says so.
 */
#ifndef STRATA_CTLD_LIMITS_H
#define STRATA_CTLD_LIMITS_H

#include "ledger/limit.h"
#include "topology/site.h"

typedef struct {
	limit_t *at;
	uint32_t *resv_ids; /* by those */
	int count;
} limit_list_t;

/*
 * A reading of the reservations, under the job write and node read locks.
 * Adding returns whether the reservation is a limit; ending enters them in the
 * ledger.
 */
void limits_begin(void);
bool limits_add(const slurmctld_resv_t *reservation);
void limits_end(ledger_t *ledger);

/* As last read. */
const limit_list_t *limits_get(void);

/* Whether one has begun or ended since. */
bool limits_are_stale(void);

/* Whether this one is still to be shed for, now or later. */
bool limits_may_shed(const limit_t *limit, time_t now);

/* Stores that the nth has been shed for. Needs the node write lock. */
void limits_note_shed(int nth);

#endif
