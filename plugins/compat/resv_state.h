/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The saved reservations, before Slurm itself has loaded them. */
#ifndef STRATA_COMPAT_RESV_STATE_H
#define STRATA_COMPAT_RESV_STATE_H

#include "compat/compat.h"

typedef void (*resv_licences_fn)(void *context, const slurmctld_resv_t *saved);

/*
 * Calls the function for each that has licences; the record lasts for the call.
 * Returns false if this Slurm gives no way to read them. A file that is missing
 * or damaged is left for Slurm to report.
 */
bool resv_state_for_each(resv_licences_fn function, void *context);

#endif
