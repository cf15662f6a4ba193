/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Enters the layers that Slurm's reservations name in the ledger. */
#ifndef STRATA_CTLD_RESERVATIONS_H
#define STRATA_CTLD_RESERVATIONS_H

#include "topology/site.h"
#include "ledger/ledger.h"

/* Reads the reservations, if they may have changed since the last time. */
void reservations_sync(ledger_t *ledger);
void reservations_forget(void);

#endif
