/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The one hand-over between the select and topology plugins. Strata calls
 * cons_tres, and cons_tres calls the topology plugin with nothing of Strata's.
 * So the picker leaves its context here for the length of that call.
 * Both sides hold site_lock().
 */
#ifndef STRATA_CONS_TRES_HANDOVER_H
#define STRATA_CONS_TRES_HANDOVER_H

#include "cons_tres/sample_state.h"

#define MOST_CHECKED_AT_ONCE 128 /* nodes */

typedef struct {
	const job_record_t *job;
	const request_t *request;
	const int64_t *room;
	budget_t *budget;
	sample_state_t *samples; /* NULL in the full search */
	bool planning; /* a will-run test */
	bool as_if_idle; /* a test of whether it could ever run */
	bool any_nodes; /* only whether it fits matters, and on how many */
	bool is_rough; /* the same, and cons_tres need not check those nodes */
	bool explain;
	const tight_limit_t *tight; /* these two as in sched/picker.h */
	tight_limit_t *measure;
	foresight_t foresight; /* if planning */
	time_t start; /* the same: the earliest that is wanted */
	ints_t foreseen; /* the last nodes found from foresight, as placed; the
			    picker's to free */
	bool confirming; /* cons_tres is offered just those */

	/* The topology plugin's answer. */
	arena_t *arena; /* created for the portions, if need be; the picker's to
			   destroy */
	ints_t portioned; /* the indexes of its last placement that had portions
			   */
	const portion_t *portions; /* in their order */
	bool refused; /* by the placer, in the last evaluation */
	refusal_t refusal; /* if also explain */
} pick_context_t;

/* Whether cons_tres would take long over them, so that it should check only
 * the last. */
static inline bool foreseen_are_many(const pick_context_t *context)
{
	return context->foreseen.count > MOST_CHECKED_AT_ONCE;
}

/* The context stays the caller's; NULL takes it back. */
void handover_set(pick_context_t *context);

/* NULL outside a pick. */
pick_context_t *handover_context(void);

#endif
