/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Slurm's lists of licences, the cluster's and the jobs'. Needs the job write
 * lock. */
#ifndef STRATA_COMPAT_LICENSE_LIST_H
#define STRATA_COMPAT_LICENSE_LIST_H

#include "compat/compat.h"

extern list_t *cluster_license_list;

/* A licence row for the cluster's list; serial counts those made before. */
licenses_t *compat_new_row(const char *name, int serial);

/* Adds it to that list; with is_many, where backfill looks last. */
void compat_add_row(licenses_t *row, bool is_many);

/*
 * Adds two rows of one name and different totals, where backfill looks first.
 * It then finds any two of its lists unequal at once.
 */
void compat_add_unequal_rows(const char *name, int serial);

/* An entry for a job's list, for none of that row. */
licenses_t *compat_new_entry(const licenses_t *row);

/*
 * Makes the choice of a starting job that asks for one licence or another.
 * Slurm would drop every other entry when it makes it.
 */
void compat_settle_licence_choice(job_record_t *job);

/* The job's saved string of what it was given; NULL if this Slurm has none. */
char **compat_licences_allocated(job_record_t *job);

#endif
