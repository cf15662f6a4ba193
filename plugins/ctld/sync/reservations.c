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

static int add_reservation(void *record, void *ledger)
{
	const slurmctld_resv_t *reservation = record;
	charge_t charge = { 0 };
	claim_t *claim;

	if (limits_add(reservation))
		return 0;
	charge_add_reserved(site.model, reservation->licenses, &charge);
	if (!charge.count)
		return 0;
	claim = ledger_add(ledger, CLAIM_RESERVED, reservation->resv_id,
			   &charge);
	claim->resv_id = reservation->resv_id;
	claim->start = reservation->start_time;
	claim->end = reservation->end_time;
	if (reservation->flags & RESERVE_FLAG_TIME_FLOAT)
		float_claim(reservation, claim);
	return 0;
}

bool reservations_sync(ledger_t *ledger)
{
	if (last_read > last_resv_update && !limits_are_stale())
		return false;
	last_read = time(NULL);
	while (ledger_count(ledger, CLAIM_RESERVED))
		ledger_remove(ledger, CLAIM_RESERVED,
			      ledger_at(ledger, CLAIM_RESERVED, 0)->owner);
	limits_begin();
	if (resv_list)
		list_for_each_ro(resv_list, add_reservation, ledger);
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
