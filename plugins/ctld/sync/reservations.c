/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/sync/sync.h"

static time_t last_read;

/* Such a reservation's start is counted from now. */
static void float_claim(const slurmctld_resv_t *reservation, claim_t *claim)
{
	uint32_t minutes = reservation->duration;

	claim->start += time(NULL);
	if (minutes && minutes != NO_VAL)
		claim->end =
			claim->start + 60 * (time_t) MIN(minutes, YEAR_MINUTES);
	last_read = 0;
}

static void add_reservation(ledger_t *ledger,
			    const slurmctld_resv_t *reservation)
{
	claim_t claim = { CLAIM_RESERVED, reservation->resv_id,
			  .start = reservation->start_time,
			  .end = reservation->end_time,
			  .resv_id = reservation->resv_id };

	charge_add_reserved(site.model, reservation->licenses, &claim.charge);
	if (!claim.charge.count)
		return;
	if (reservation->flags & RESERVE_FLAG_TIME_FLOAT)
		float_claim(reservation, &claim);
	ledger_put(ledger, &claim);
}

bool reservations_sync(const sched_t *sched)
{
	ledger_t *ledger = sched->ledger;

	if (last_read > last_resv_update && !limits_are_stale())
		return false;
	last_read = time(NULL);
	while (ledger_count(ledger, CLAIM_RESERVED))
		ledger_remove(ledger, CLAIM_RESERVED,
			      ledger_at(ledger, CLAIM_RESERVED, 0)->owner);
	limits_begin(sched->config.bf_window);
	FOR_LIST (const slurmctld_resv_t, reservation, resv_list) {
		if (!limits_add(reservation))
			add_reservation(ledger, reservation);
	}
	limits_end(ledger);
	return true;
}

bool reservations_are_due(void)
{
	return site.model->resource_count &&
	       (last_read <= last_resv_update || limits_are_stale());
}

void reservations_forget(void)
{
	last_read = 0;
}
