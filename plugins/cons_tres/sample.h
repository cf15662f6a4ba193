/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The sampled search: puts a question to cons_tres with one sample of each
 * class of like nodes. Callers hold site_lock().
 */
#ifndef STRATA_CONS_TRES_SAMPLE_H
#define STRATA_CONS_TRES_SAMPLE_H

#include "compat/stock.h"
#include "cons_tres/handover.h"

typedef enum {
	SAMPLE_NEVER, /* until start-up has checked Slurm's layout */
	SAMPLE_IF_FASTER,
	SAMPLE_ALWAYS, /* wherever it is right, for tests on few nodes */
} sample_use_t;

void sample_set_use(sample_use_t use);

/*
 * call->nodes has the candidates. Returns true with the answer in *rc, or false
 * if cons_tres must examine them all; call->nodes is then undefined.
 */
bool sample_test(const job_test_args_t *call, pick_context_t *context, int *rc);

/*
 * The same for a future start, as if each node were idle from its time in the
 * context's foresight. Where those are lower bounds, so is the start.
 */
bool sample_bound(const job_test_args_t *call, pick_context_t *context,
		  int *rc);

/*
 * Whether samples show that the foreseen nodes, which call->nodes has, will do
 * at the job's start time. The call's window and preemptees must free what the
 * context's holdings say. After false, only cons_tres can tell.
 */
bool sample_confirm(const job_test_args_t *call, pick_context_t *context);

/* Whether the job asks for a plain licence, which cons_tres keeps count of. */
bool sample_needs_licences(const job_record_t *job);

/* Whether sampling is on, and no core that the job could have is shared. */
bool sample_applies(const job_test_args_t *call);

/* Whether sample_test() can serve the call with exact times for the nodes. */
bool sample_can_wait_for_nodes(const job_test_args_t *call);

/* Whether counts may narrow the search for the job's future start. */
bool sample_can_foresee(const job_test_args_t *call);

/* What counts can say of a will-run call, whatever its nodes and window,
 * if it preempts nobody. */
void sample_foresee(const job_test_args_t *call, foresight_t *foresight);

#endif
