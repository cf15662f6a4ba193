/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The scheduler's picker for one select_p_job_test() call. It lives within that
 * call, under its locks and site_lock(). Indexes are Slurm's.
 */
#ifndef STRATA_CONS_TRES_PICKER_H
#define STRATA_CONS_TRES_PICKER_H

#include "compat/stock.h"
#include "cons_tres/handover.h"
#include "cons_tres/job_quote.h"
#include "sched/picker.h"

typedef struct {
	picker_t picker;
	const job_test_args_t *args;
	int error; /* what cons_tres said to the first pick */
	pick_result_t last; /* that succeeded */
	const quote_t *quote; /* the caller sets it, if there are rates */

	/* Its own. */
	bitstr_t *scopes[NODES_SCOPES];
	uint64_t memory; /* the job's, which cons_tres overwrites */
	time_t start_time; /* the same */
	bitstr_t *sizes; /* the job's, while the picker has them */
	bool has_picked;
	bool has_foreseen;
	foresight_t foresight;
	bool has_layout; /* the job has resources from the last pick */
	ints_t listed[NODES_SCOPES];
	ints_t required;
	ints_t chosen;
	job_layout_t layout;
	arena_t *arena;
	preemptee_t *preemptees;
	int preemptee_count; /* NONE until they are listed */
} cons_tres_picker_t;

void cons_tres_picker_init(cons_tres_picker_t *picker,
			   const job_test_args_t *args);

/*
 * Until it finishes, the picker tries each of the job's sizes, which cons_tres
 * would do by examining every node again. Without a request that pays only in
 * blocks. Needs the job write lock.
 */
void cons_tres_picker_take_sizes(cons_tres_picker_t *picker, bool has_request);

/*
 * Frees the picker. If accepted, the last pick stays in the job and the
 * arguments, with these victims added; otherwise the job is as it came.
 */
void cons_tres_picker_finish(cons_tres_picker_t *picker, bool accepted,
			     const ints_t *victims);

#endif
