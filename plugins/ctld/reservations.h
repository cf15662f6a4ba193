/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Enters the layers that Slurm's reservations name in the ledger, and the
 * limits. Callers hold site_lock().
 */
#ifndef STRATA_CTLD_RESERVATIONS_H
#define STRATA_CTLD_RESERVATIONS_H

#include "ledger/ledger.h"
#include "topology/site.h"

/*
 * Reads the reservations, if they may have changed since the last time, and
 * returns whether it did. Needs Slurm's job write and node read locks.
 */
bool reservations_sync(ledger_t *ledger);

/* Whether they may have changed. Needs no lock of Slurm's. */
bool reservations_are_due(void);

/* Has the next sync read them in any case. */
void reservations_forget(void);

#endif
