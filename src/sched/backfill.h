/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Follows backfill through its queue. Each job has a turn for every partition
 * and array task, in which backfill may ask about it many times, and never says
 * what it did with the answer. So the last forecast of a turn becomes a plan
 * only once backfill is seen to have reserved nodes. Private to sched/.
 */
#ifndef STRATA_SCHED_BACKFILL_H
#define STRATA_SCHED_BACKFILL_H

#include "sched/sched.h"

/* Whether the job is the one whose turn it is. */
bool backfill_is_turn_of(const sched_t *sched, const sched_job_t *job);

/* Begins the job's turn, or goes on with it, and forgets its last forecast. */
void backfill_enter_turn(sched_t *sched, const sched_job_t *job);

/* Takes over the draft, as the turn's forecast. */
void backfill_note_forecast(sched_t *sched, claim_t *draft, bool may_reserve);

/* The turn's job has started, or has made its own plan. */
void backfill_close_turn(sched_t *sched, bool has_plan);

/* Turns the forecast into a plan, or else drops what the task had. */
void backfill_settle_turn(sched_t *sched, bool nodes_are_reserved);

#endif
