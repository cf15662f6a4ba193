/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Strata's rows in Slurm's list of licences. Each resource has one that never
 * runs out, so that Slurm accepts and keeps requests for it. Each layer has one
 * for scontrol show licenses and for reservations.
 */
#ifndef STRATA_CTLD_LICENSES_H
#define STRATA_CTLD_LICENSES_H

#include "topology/site.h"
#include "ledger/ledger.h"

/* Before Slurm rebuilds the list: adds what saved state names. */
void licenses_announce(void);

/* After it has: adds the remaining rows, and sets every total. */
void licenses_install(void);

void licenses_show_use(const ledger_t *ledger);

/* Whether a job may ask for this as a plain licence. */
bool licenses_is_licence(const char *name);

/* Holds a pending job whose request can no longer be read, and says why. */
bool job_hold_if_unservable(job_record_t *job);

#endif
