/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * SchedulerParameters=strata_check: tests the invariants at every step, and
 * logs an error for each that is broken. It changes nothing else, and with the
 * switch off does nothing. Callers hold site_lock().
 */
#ifndef STRATA_CTLD_CHECK_H
#define STRATA_CTLD_CHECK_H

#include "ledger/ledger.h"

void check_switch(bool on);
bool check_is_on(void);

void check_model(void);

/* Also against the job list, which must be in step. Needs the job read lock. */
void check_ledger(const ledger_t *ledger);

/* Checks the model, and logs the counts of checks and picks if they have risen.
 */
void check_report(void);

#endif
