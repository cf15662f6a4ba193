/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A job's whole charge of a resource, as the TRES license/NAME_total. Slurm
 * works out a job's TRES from its list of licences, so that has an entry for as
 * long as the job runs. A pending job has none, so it is never what runs out.
 * Callers hold site_lock() and the job write lock.
 */
#ifndef STRATA_CTLD_TOTALS_H
#define STRATA_CTLD_TOTALS_H

#include "ledger/charge.h"
#include "topology/site.h"

/*
 * Finds those that AccountingStorageTRES has and that are not taken, and
 * appends their rows to a licence string. Their names go into taken.
 */
void totals_announce(names_t *taken, char **licences);

bool totals_are_tracked(void);

/* Returns NULL, or that the text asks for one, to be xfreed. */
char *totals_check_request(const char *text);

/* Tells Slurm's limits what a pending job would pay. */
void totals_offer(job_record_t *job, const charge_t *charge);

/* For a job whose licences Slurm is about to count. */
void totals_start(job_record_t *job, const charge_t *charge);

/* For one whose licences it has counted. With no charge, the entries go. */
void totals_update(job_record_t *job, const charge_t *charge);

/* At start-up, before Slurm reads the job's saved licences. */
void totals_forget_saved(job_record_t *job);

#endif
