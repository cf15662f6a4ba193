/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which claims bind a job, and from when to when. Nothing here changes any. */
#ifndef STRATA_LEDGER_VIEWPOINT_H
#define STRATA_LEDGER_VIEWPOINT_H

#include "ledger/ledger.h"

/* With this priority, and no het_job_id, task or cycle, no plan binds. */
#define ABOVE_ALL_PLANS UINT64_MAX

typedef struct {
	time_t now; /* every held claim counts at this time, even if overdue */
	time_t start; /* not before now */
	time_t end;

	uint32_t owner;
	uint64_t priority; /* plans bind if theirs is higher, or equal and older
			    */
	uint32_t het_job_id; /* earlier components' plans bind at all times */
	uint32_t resv_id; /* a reservation that the job may use */
	const ints_t *freed; /* held claims to leave out, as a set of owners */
	uint32_t task; /* the owner's plans for earlier tasks bind */
	time_t cycle; /* if not 0, only this backfill cycle's plans bind */
	time_t plans_for; /* if not 0, plans bind for only so long from start */
	time_t submit_time;
} viewpoint_t;

static inline bool claim_is_components(const viewpoint_t *view,
				       const claim_t *claim)
{
	return claim->kind == CLAIM_PLANNED && view->het_job_id &&
	       claim->het_job_id == view->het_job_id;
}

static inline bool plan_binds(const viewpoint_t *view, const claim_t *claim)
{
	if (claim->owner == view->owner)
		return claim->task < view->task;
	/* Components are planned in the order of their ids. */
	if (claim_is_components(view, claim))
		return claim->owner < view->owner;
	if (claim->plan.het_only ||
	    (view->plans_for && claim->start >= view->start + view->plans_for))
		return false;
	/* In a cycle, the jobs ahead are those that backfill has planned. */
	if (view->cycle && !claim->plan.preempting) {
		if (claim->plan.cycle != view->cycle)
			return false;
		/* It starts a heterogeneous job last, whatever its place. */
		if (!view->het_job_id)
			return true;
	}
	if (claim->priority != view->priority)
		return claim->priority > view->priority;
	return claim->submit_time != view->submit_time
		       ? claim->submit_time < view->submit_time
		       : claim->owner < view->owner;
}

static inline bool claim_binds(const viewpoint_t *view, const claim_t *claim)
{
	switch (claim->kind) {
	case CLAIM_HELD:
		return !view->freed ||
		       !ints_has(view->freed, (int) claim->owner);
	case CLAIM_PLANNED:
		return plan_binds(view, claim);
	default:
		return claim->resv_id != view->resv_id;
	}
}

static inline time_t claim_start(const viewpoint_t *view, const claim_t *claim)
{
	return claim->kind == CLAIM_HELD || claim_is_components(view, claim)
		       ? view->now
		       : MAX(claim->start, view->now);
}

static inline time_t claim_end(const viewpoint_t *view, const claim_t *claim)
{
	if (claim_is_components(view, claim))
		return FOREVER;
	return claim->kind == CLAIM_RESERVED ? claim->end
					     : MAX(claim->end, view->now + 1);
}

/* Whether the claim binds at some time of the view's span. */
static inline bool claim_is_in_view(const viewpoint_t *view,
				    const claim_t *claim)
{
	return claim_start(view, claim) < view->end &&
	       claim_end(view, claim) > view->start && claim_binds(view, claim);
}

#endif
