/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A job's --tight and the start of its wait, which its SPANK environment keeps;
 * see doc/formats.md. Callers hold site_lock() and the job write lock.
 */
#ifndef STRATA_CTLD_JOB_TIGHT_H
#define STRATA_CTLD_JOB_TIGHT_H

#include "compat/stock.h"
#include "sched/tight.h"

/* Stores a submission's option. Returns a fault for the caller to xfree, or
 * NULL. */
char *job_tight_accept(job_desc_msg_t *job);

void job_tight_update(job_record_t *job, const job_desc_msg_t *update);

/* If the job is requeued, it waits anew. */
void job_tight_start(job_record_t *job);

/* The job's duration must be set. */
void job_tight_describe(const sched_config_t *config,
			const job_test_args_t *args, sched_job_t *described);

/*
 * Stores what a scheduler has found, and says it in the comment. Another reason
 * there stays, unless the job is held by tightness alone.
 */
void job_tight_note(job_record_t *job, const sched_job_t *described,
		    const tight_note_t *note, bool is_held);

#endif
