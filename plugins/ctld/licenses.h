/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Strata's rows in Slurm's list of licences. Each resource has one that never
 * runs out, so that Slurm accepts and keeps requests for it. Each layer has one
 * for scontrol show licenses and for reservations. Callers hold site_lock() and
 * the job write lock.
 */
#ifndef STRATA_CTLD_LICENSES_H
#define STRATA_CTLD_LICENSES_H

#include "sched/meter.h"
#include "topology/site.h"

/* Before Slurm rebuilds the list: adds what saved state names. */
void licenses_announce(void);

/* After it has: adds the remaining rows, and sets every total. */
void licenses_install(void);

/*
 * Sets each row's total to its layer's capacity, or to what a limit leaves now
 * unless PrivateData hides reservations.
 * Slurm purges a reservation that is larger than its row. So while a layer is
 * below one, the row's total is the reservation's, and its deficit the excess.
 */
void licenses_set_totals(void);

void licenses_show_use(const ledger_t *ledger);

/*
 * For the strata command, in two fields that only remote licences use. A
 * layer's last_consumed gets its draw, and its last_update what strays. The
 * resource's own last_consumed gets the count of unmetered nodes.
 */
void licenses_show_meter(const meter_t *meter);

/* Whether a job may ask for this as a plain licence; an is_licence_fn. */
bool licenses_is_licence(const char *name, names_t *choices);

/* Holds a pending job with a bad request, says why, and returns true. */
bool licenses_hold_if_unservable(job_record_t *job);

#endif
