/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Strata's rows in Slurm's list of licences. Each resource has one that never
 * runs out, so that Slurm accepts and keeps requests for it. Each layer has one
 * for scontrol show licenses and for reservations.
 */
#ifndef STRATA_SELECT_ROWS_H
#define STRATA_SELECT_ROWS_H

#include "common/site.h"
#include "ledger/ledger.h"

/* Before Slurm rebuilds the list: adds what saved state names. */
void rows_announce(void);

/* After it has: adds the remaining rows, and sets every total. */
void rows_install(void);

void rows_show_use(const ledger_t *ledger);

/* Whether a job may ask for this as a plain licence. */
bool rows_is_licence(const char *name);

/* Holds a pending job whose request can no longer be read, and says why. */
bool job_hold_if_unservable(job_record_t *job);

#endif
