/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The ledger's invariants, for tests and the controller's debug switch. */
#ifndef STRATA_LEDGER_CHECK_H
#define STRATA_LEDGER_CHECK_H

#include "ledger/ledger.h"

/* Returns NULL, or the first that is broken as static text. Changes nothing. */
const char *ledger_check(const ledger_t *ledger);

#endif
