/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Vendors patch Slurm, and keep its version number. Slurm's allocator notes the
 * size of each block, so the records that the daemon makes can be compared with
 * the source that Strata was built against. Call these during start-up.
 */
#ifndef STRATA_COMPAT_LAYOUT_H
#define STRATA_COMPAT_LAYOUT_H

/* Stops slurmctld if a record that every path reads has another size. */
void layout_require_records(void);

/* NULL, or the name of a structure that only the sampled search can't use. */
const char *layout_unknown_to_sampling(void);

#endif
