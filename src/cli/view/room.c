/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/view/view.h"

/* A reservation's id in the ledger, or 0. */
static uint32_t id_of(const view_t *view, const char *reservation)
{
	for (int i = 0; reservation && i < view->reservation_count; i++) {
		if (!strcmp(view->reservations[i].name, reservation))
			return i + 1;
	}
	return 0;
}

static void add_claim(ledger_t *ledger, claim_t draft, const charge_t *charge)
{
	draft.charge = charge_copy(charge);
	ledger_put(ledger, &draft);
}

void view_fill_ledger(const view_t *view, bool with_reservations,
		      ledger_t *ledger)
{
	claim_t unseen = { CLAIM_HELD, .end = FOREVER };

	for (int i = 0; with_reservations && i < view->reservation_count; i++) {
		const reservation_t *one = &view->reservations[i];

		add_claim(ledger,
			  (claim_t) { CLAIM_RESERVED, i + 1,
				      .start = one->start, .end = one->end,
				      .resv_id = i + 1 },
			  &one->charge);
	}
	FOR_EACH (const job_t, job, view->jobs, view->job_count) {
		if (job->held.count)
			add_claim(ledger,
				  (claim_t) { CLAIM_HELD, job->id,
					      .end = job->end,
					      .resv_id = id_of(
						      view, job->reservation) },
				  &job->held);
	}
	limits_claim(ledger, view->limits, view->limit_count);
	/* The rows give each layer's whole use, and the controller's counts. */
	for (int i = 0; i < view->model->layer_count; i++) {
		charge_add(
			&unseen.charge, i,
			MAX(view->layers[i].used - ledger_used(ledger)[i], 0));
		if (!view->is_in_force && !view->limit_count)
			view->model->layers[i].capacity =
				view->layers[i].capacity;
	}
	ledger_put(ledger, &unseen);
}

void view_room(const view_t *view, const ledger_t *ledger, const job_t *job,
	       time_t start, time_t duration, int64_t *room)
{
	start = MAX(start, view->now);
	room_over(ledger,
		  &(viewpoint_t) { view->now, start,
				   duration ? start + duration : FOREVER,
				   .resv_id = id_of(view, job->reservation) },
		  room);
}
