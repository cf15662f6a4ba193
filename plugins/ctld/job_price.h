/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The request of a job that has its nodes, with their prices. Callers hold
 * site_lock(), and Slurm's job and node read locks.
 */
#ifndef STRATA_CTLD_JOB_PRICE_H
#define STRATA_CTLD_JOB_PRICE_H

#include "ledger/ledger.h"
#include "topology/site.h"

/* The nodes, and all that the request points to, are in the arena. */
typedef struct {
	arena_t *arena;
	ints_t nodes;
	request_t *request;
	const int *unheld; /* by the nodes, as the record has it; or NULL */
} job_price_t;

/*
 * Prices a request, which has its defaults, for a job that is about to start.
 */
job_price_t job_price_selected(const job_record_t *job, request_t *request);

/*
 * Sets the request of a job that has started, with all that it pays. What the
 * record has stands; that is NULL for a job that starts just now.
 */
job_price_t job_price_held(const job_record_t *job, const char *record,
			   request_t *request);

/*
 * The price that a job which starts now has asked for, without what shedding
 * has added: that must not lift its limits. Sets unpaid as request_unpaid()
 * does.
 */
job_price_t job_price_unpaid(const job_record_t *job, request_t *request,
			     const int **unpaid);

/*
 * By its nodes, and in its arena: what it pays of a resource, and what it would
 * at that share, or with 0 at the resource's minimum.
 */
const int *job_price_by_node(const job_price_t *price, int resource);
const int *job_price_at_share(const job_record_t *job, const job_price_t *price,
			      int resource, int share);

/* From here on its prices are what it counts as, with what is unheld. */
void job_price_add_unheld(job_price_t *price);

/* The record of a running job: the ledger's copy, since plugins overwrite the
 * job's. */
const char *job_price_record(const job_record_t *job, const ledger_t *ledger);

/* What it would pay of an empty cluster; the caller clears it. */
charge_t job_price_charge(const job_price_t *price);

void job_price_clear(job_price_t *price);

#endif
