/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Layers that limits and reservations name, which an edit must not take away.
 */
#ifndef STRATA_LEDGER_IN_USE_H
#define STRATA_LEDGER_IN_USE_H

#include "model/model.h"

/*
 * For a reservation that has not ended, with that comment and licences: NULL,
 * or a message on the first layer that it names and the model lacks, to be
 * xfreed. plain is slurm.conf's Licenses. Any text but the name may be NULL.
 */
char *in_use_check(const model_t *model, const char *name, const char *comment,
		   const char *licences, const char *plain);

#endif
