/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What happens to a job that is shed: its --signal, its note, and its end. A
 * heterogeneous job goes by its leader. Callers hold site_lock(), and
 * SHEDDING_LOCKS unless it says otherwise.
 */
#ifndef STRATA_CTLD_SHED_VICTIM_H
#define STRATA_CTLD_SHED_VICTIM_H

#include "topology/site.h"

/* How long before its end the job wants its --signal; 0 if none is owed. */
time_t victim_notice(job_record_t *job);

/*
 * Sends what is owed of it, to a job that is to go at that time. Returns
 * whether the job has had its few seconds since.
 */
bool victim_warn(job_record_t *job, time_t due, time_t now);

/* A job that was spared after all gets its signal again at its time limit. */
bool victim_warning_has_lapsed(void); /* needs no lock of Slurm's */
void victim_forget_warnings(void);

/* Enters a job in the log of victims. A meter's victim is not trusted again. */
void victim_sentence(job_record_t *job, const char *why, bool by_meter,
		     time_t now);

/* Requeues or cancels the jobs in that log which are not known to have gone. */
void victim_stop_all(void);

#endif
