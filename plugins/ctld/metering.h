/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Owns the controller's meter, and feeds it Slurm's readings. Callers hold
 * site_lock(), and the job write and node read locks unless it says otherwise.
 * Without a meter, nothing here does anything.
 */
#ifndef STRATA_CTLD_METERING_H
#define STRATA_CTLD_METERING_H

#include "ctld/job_price.h"
#include "sched/meter.h"
#include "sched/sched.h"

/* The scheduler must outlive it. */
void metering_open(sched_t *sched);
void metering_close(void);

/* Or NULL. */
meter_t *metering_get(void);

/* The job has just been given a claim for this price. */
void metering_track(const job_record_t *job, const job_price_t *price,
		    bool is_new);

/* The job is being suspended or resumed, or has begun to leave. */
void metering_note_activity(uint32_t job_id, activity_t activity);

/* Call it when the job's claim goes. */
void metering_forget(uint32_t job_id);

/* The claim's record, with what the meter has to add; to be xfreed. */
char *metering_record(const claim_t *claim);

/* Whether it is time for a round. Needs no lock of Slurm's. */
bool metering_is_due(void);

/*
 * The stages of a round. The first two do a slice, so that the locks are held
 * briefly, and return whether there is more. Reading needs no job lock.
 */
bool metering_read(void);
bool metering_update(void);
void metering_end_round(void);

#endif
