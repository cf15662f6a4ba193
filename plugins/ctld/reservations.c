/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/reservations.h"

static time_t last_read;

static int add_reservation(void *record, void *ledger)
{
	const slurmctld_resv_t *reservation = record;
	charge_t charge = { 0 };

	charge_add_reserved(site.model, reservation->licenses, &charge);
	if (charge.count) {
		claim_t *claim = ledger_add(ledger, CLAIM_RESERVED,
					    reservation->resv_id, &charge);

		claim->resv_id = reservation->resv_id;
		claim->start = reservation->start_time;
		claim->end = reservation->end_time;
	}
	return 0;
}

void reservations_sync(ledger_t *ledger)
{
	if (last_read > last_resv_update)
		return;
	last_read = time(NULL);
	while (ledger_count(ledger, CLAIM_RESERVED))
		ledger_remove(ledger, CLAIM_RESERVED,
			      ledger_at(ledger, CLAIM_RESERVED, 0)->owner);
	if (resv_list)
		list_for_each_ro(resv_list, add_reservation, ledger);
}

void reservations_forget(void)
{
	last_read = 0;
}
