/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Stops jobs, for a limit that was made with --shed or under shed: true, and
 * for nothing else. Callers hold site_lock(). Asking whether it is due needs no
 * lock of Slurm's; shedding needs SHEDDING_LOCKS.
 */
#ifndef STRATA_CTLD_SHEDDING_H
#define STRATA_CTLD_SHEDDING_H

#include "topology/site.h"

/* Those of a requeue. */
#define SHEDDING_LOCKS                                                         \
	((slurmctld_lock_t) { .conf = READ_LOCK,                               \
			      .job = WRITE_LOCK,                               \
			      .node = WRITE_LOCK,                              \
			      .part = READ_LOCK,                               \
			      .fed = READ_LOCK })

/* At start-up. It reads which victims the last controller may have lost. */
void shedding_open(void);

/* Warns and sheds for limits, and follows up on all victims. */
bool shedding_is_due(void);
void shedding_carry_on(void);

/* Call it once after each of the meter's rounds. Returns whether to shed. */
bool shedding_weigh_draw(void);
void shedding_for_draw(void);

#endif
