/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One try at placing a job within a given room. */
#ifndef STRATA_CONS_TRES_PICKER_H
#define STRATA_CONS_TRES_PICKER_H

#include "ctld/job_sync.h"
#include "compat/stock.h"

typedef struct {
	job_test_args_t call;
	bitstr_t *candidates; /* call.nodes as it came */
	request_t request;
	int64_t *room; /* for the caller to fill before each try */
	candidates_t *screen; /* all the candidates, once they are needed */
	pick_context_t trial; /* what the last try found */
	uint64_t memory; /* the job's request, which cons_tres overwrites */
} attempt_t;

void attempt_init(attempt_t *attempt, const job_test_args_t *call);
void attempt_clear(attempt_t *attempt);

/* False if the layers cannot supply the job, whatever is free on the nodes. */
bool attempt_screen(attempt_t *attempt);

/* On success call.nodes is a choice that the room can pay for. */
int attempt_run(attempt_t *attempt);

/* Whether the room can pay for call.nodes; if not, notes why. */
bool attempt_fits(attempt_t *attempt);

/* Whether a layer refused the last try. */
bool attempt_lacked_room(const attempt_t *attempt);

/* Undoes a success that is not going to be used. */
void attempt_discard(attempt_t *attempt);

#endif
