/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which claims bind a job, and from when to when. */
#ifndef STRATA_LEDGER_VIEWPOINT_H
#define STRATA_LEDGER_VIEWPOINT_H

#include "ledger/ledger.h"

typedef struct {
	time_t now; /* every held claim counts at this time, even if overdue */
	time_t start; /* not before now */
	time_t end;

	uint32_t owner; /* whose own plan does not bind */
	uint64_t priority; /* plans bind if theirs is higher, or equal and older
			    */
	uint32_t het_job_id; /* plans of the same team bind at all times */
	uint32_t resv_id; /* a reservation that the job may use */
	const ints_t *freed; /* held claims to leave out, as a set of owners */
} viewpoint_t;

static inline bool claim_binds(const viewpoint_t *view, const claim_t *claim)
{
	switch (claim->kind) {
	case CLAIM_HELD:
		return !view->freed ||
		       !ints_has(view->freed, (int) claim->owner);
	case CLAIM_PLANNED:
		/* A team's members are planned in the order of their ids. */
		if (view->het_job_id && claim->het_job_id == view->het_job_id)
			return claim->owner < view->owner;
		if (claim->priority == view->priority)
			return claim->owner < view->owner;
		return claim->owner != view->owner &&
		       claim->priority > view->priority;
	default:
		return claim->resv_id != view->resv_id;
	}
}

static inline bool claim_is_teammates(const viewpoint_t *view,
				      const claim_t *claim)
{
	return claim->kind == CLAIM_PLANNED && view->het_job_id &&
	       claim->het_job_id == view->het_job_id;
}

static inline time_t claim_start(const viewpoint_t *view, const claim_t *claim)
{
	return claim->kind == CLAIM_HELD || claim_is_teammates(view, claim)
		       ? view->now
		       : MAX(claim->start, view->now);
}

static inline time_t claim_end(const viewpoint_t *view, const claim_t *claim)
{
	if (claim_is_teammates(view, claim))
		return FOREVER;
	return claim->kind == CLAIM_RESERVED ? claim->end
					     : MAX(claim->end, view->now + 1);
}

#endif
