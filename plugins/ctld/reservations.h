/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Enters the layers that Slurm's reservations name in the ledger. Callers hold
 * site_lock().
 */
#ifndef STRATA_CTLD_RESERVATIONS_H
#define STRATA_CTLD_RESERVATIONS_H

#include "ledger/ledger.h"
#include "topology/site.h"

/*
 * Reads the reservations, if they may have changed since the last time, and
 * returns whether it did. Needs Slurm's node read lock.
 */
bool reservations_sync(ledger_t *ledger);

/* Whether one in the ledger may have gone. Needs no lock of Slurm's. */
bool reservations_are_due(const ledger_t *ledger);

/* Has the next sync read them in any case. */
void reservations_forget(void);

#endif
