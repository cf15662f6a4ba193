/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compat/layout/layout.h"

licenses_t *compat_new_row(const char *name, int serial)
{
	licenses_t *row = xmalloc(sizeof(*row));

	row->name = xstrdup(name);
#if SLURM_SINCE(25, 5)
	/* Slurm numbers its own rows upward from 0. */
	row->id.lic_id = NO_VAL16 - 1 - serial;
	row->id.hres_id = NO_VAL16;
#else
	(void) serial;
#endif
	return row;
}

/* On 24.11, backfill reverses the list. */
static void add_row(licenses_t *row, bool first_for_backfill)
{
	if (first_for_backfill == SLURM_SINCE(25, 5))
		list_prepend(cluster_license_list, row);
	else
		list_append(cluster_license_list, row);
}

void compat_add_row(licenses_t *row, bool is_many)
{
	if (is_many)
		add_row(row, false);
	else
		list_append(cluster_license_list, row);
}

void compat_add_unequal_rows(const char *name, int serial)
{
	for (uint32_t total = 0; total < 2; total++) {
		licenses_t *row = compat_new_row(name, serial);

		row->total = total;
		add_row(row, true);
	}
}

licenses_t *compat_new_entry(const licenses_t *row)
{
	licenses_t *entry = compat_new_row(row->name, 0);

#if SLURM_SINCE(25, 5)
	entry->id = row->id;
#endif
	return entry;
}

void compat_settle_licence_choice(job_record_t *job)
{
#if SLURM_SINCE(25, 5)
	licenses_t *first =
		job->license_list ? list_peek(job->license_list) : NULL;

	if (!first || !first->op_or || license_job_get(job, false))
		return;
	license_job_return(job);
	first = list_peek(job->license_list);
	first->op_or = false;
#else
	(void) job;
#endif
}

char **compat_licences_allocated(job_record_t *job)
{
#if SLURM_SINCE(25, 5)
	return &job->licenses_allocated;
#else
	(void) job;
	return NULL;
#endif
}
