/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Slurm's two schedulers, as far as they concern Strata's. */
#ifndef STRATA_UNIT_PASSES_H
#define STRATA_UNIT_PASSES_H

#include "driver.h"

/* A job that waits for nodes holds up its partition; one for a layer doesn't.
 */
void pass_main(driver_t *driver);

/* One cycle, a second after now. Fails unless the plans match its table. */
void pass_backfill(driver_t *driver);

#endif
