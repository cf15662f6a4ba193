/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_CONS_TRES_CONS_TRES_H
#define STRATA_CONS_TRES_CONS_TRES_H

#include "cons_tres/nodes/nodes.h"
#include "sched/select/select.h"

/*
 * query.c: Puts a question to cons_tres by the cheapest search that can answer
 * it. Callers hold site_lock(), and have handed the context over.
 */

/* stock_test(), by another way if there is one. */
int query_test(const job_test_args_t *call, handover_t *context);

/* The picks so far that the sampled search answered, and the full one. */
typedef struct {
	uint64_t sampled;
	uint64_t full;
} search_counts_t;

search_counts_t cons_tres_search_counts(void);

/*
 * selector.c: The scheduler's selector for one select_p_job_test() call. It
 * lives within that call, under its locks and site_lock(). Indexes are Slurm's.
 */

typedef struct {
	selector_t selector;
	const job_test_args_t *args;
	int error; /* what cons_tres said to the first pick */
	selection_t last; /* that succeeded */
	const quote_t *quote; /* the caller sets it, if there are rates */

	/* Its own. */
	bitstr_t *scopes[NODES_SCOPES];
	time_t start_time; /* the job's, which cons_tres overwrites */
	bitstr_t *sizes; /* the job's, while the selector has them */
	bool has_picked;
	bool has_foreseen;
	node_times_t node_times;
	bool has_layout; /* the job has resources from the last selection */
	ints_t listed[NODES_SCOPES];
	ints_t required;
	ints_t chosen;
	job_layout_t layout;
	arena_t *arena;
	preemptee_t *preemptees;
	int preemptee_count; /* NONE until they are listed */
} cons_tres_selector_t;

void cons_tres_selector_init(cons_tres_selector_t *selector,
			     const job_test_args_t *args);

/*
 * Until it finishes, the selector tries each of the job's sizes, which
 * cons_tres would do by examining every node again. Without a request that pays
 * only in blocks. Needs the job write lock.
 */
void cons_tres_selector_take_sizes(cons_tres_selector_t *selector,
				   bool has_request);

/*
 * Frees the selector. If accepted, the last selection stays in the job and the
 * arguments, with these victims added; otherwise the job is as it came.
 */
void cons_tres_selector_finish(cons_tres_selector_t *selector, bool accepted,
			       const ints_t *victims);

#endif
