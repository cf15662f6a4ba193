/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compat/layout/layout.h"

/* Under bf_licenses, backfill compares lists of rows pairwise for each job. */
#define MOST_COMPARED 32

static licenses_t **layer_rows;
static int made; /* rows, since the list was rebuilt */

const char *license_name(const void *row)
{
	return ((const licenses_t *) row)->name;
}

static int has_name(void *row, void *name)
{
	return !xstrcmp(license_name(row), name);
}

static licenses_t *find(list_t *list, const char *name)
{
	return list ? list_find_first(list, has_name, (void *) name) : NULL;
}

static licenses_t *new_row(const char *name, uint32_t total)
{
	licenses_t *row = xmalloc(sizeof(*row));

	row->name = xstrdup(name);
	row->total = total;
#if SLURM_SINCE(25, 5)
	/* Slurm numbers its own rows upward from 0. */
	row->id.lic_id = NO_VAL16 - 1 - made;
	row->id.hres_id = NO_VAL16;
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

void license_rows_install(const names_t *unlimited, const names_t *layers)
{
	bool is_many = layers->count > MOST_COMPARED &&
		       xstrcasestr(slurm_conf.sched_params, "bf_licenses");

	xfree(layer_rows);
	layer_rows = xcalloc(layers->count + 1, sizeof(*layer_rows));
	FOR_LIST (licenses_t, row, cluster_license_list) {
		if (names_find(unlimited, row->name) == NONE)
			continue;
		row->total = INFINITE;
		if (names_find(layers, row->name) != NONE)
			layer_rows[names_find(layers, row->name)] = row;
	}
	for (made = 0; made < layers->count; made++) {
		if (layer_rows[made])
			continue;
		layer_rows[made] = new_row(layers->at[made], 0);
		if (is_many)
			add_row(layer_rows[made], false);
		else
			list_append(cluster_license_list, layer_rows[made]);
	}
	/* Backfill then finds any two of its lists unequal at once. */
	for (uint32_t total = 0; is_many && total < 2; total++)
		add_row(new_row(LICENSE_UNEQUAL, total), true);
}

static void set_field(uint32_t *field, int64_t amount)
{
	if (*field != MIN(amount, INFINITE))
		last_license_update = time(NULL);
	*field = (uint32_t) MIN(amount, INFINITE);
}

void license_rows_set_totals(const model_t *model, const int64_t *totals)
{
	int64_t *reserved = xcalloc(model->layer_count + 1, sizeof(*reserved));

	FOR_LIST (const slurmctld_resv_t, reservation, resv_list) {
		FOR_LIST (const licenses_t, entry, reservation->license_list) {
			int layer = license_string_layer(model, entry->name);

			if (layer != NONE)
				reserved[layer] =
					MAX(reserved[layer], entry->total);
		}
	}
	for (int i = 0; i < model->layer_count; i++) {
		set_field(&layer_rows[i]->total, MAX(totals[i], reserved[i]));
		set_field(&layer_rows[i]->last_deficit,
			  MAX(reserved[i] - totals[i], 0));
	}
	xfree(reserved);
}

void license_rows_set_used(const model_t *model, const int64_t *used)
{
	for (int i = 0; i < model->layer_count; i++)
		set_field(&layer_rows[i]->used, used[i]);
}

void license_row_set_load(int layer, int64_t measured, int64_t packed_stray)
{
	set_field(&layer_rows[layer]->last_consumed, measured);
	if (layer_rows[layer]->last_update != packed_stray)
		last_license_update = time(NULL);
	layer_rows[layer]->last_update = packed_stray;
}

void license_row_set_unmetered(const model_t *model, int nodes)
{
	licenses_t *own = find(cluster_license_list,
			       model->resources[model->meter.resource].name);

	if (own)
		set_field(&own->last_consumed, nodes);
}

void license_offer(job_record_t *job, const names_t *names,
		   const uint32_t *totals)
{
	list_t *list = list_create(license_free_rec);

	for (int i = 0; i < names->count; i++)
		list_append(list, new_row(names->at[i], totals[i]));
	license_set_job_tres_cnt(list, job->tres_req_cnt, false);
	FREE_NULL_LIST(list);
}

/*
 * The row has each entry's total, once Slurm has counted it. An entry's own
 * used says nothing: any forecast that passes the job's end sets it to 0.
 */
void license_set_entry(job_record_t *job, const char *name, uint32_t total,
		       bool is_counted)
{
	licenses_t *row = find(cluster_license_list, name);
	licenses_t *entry = find(job->license_list, name);

	if (!row || (!entry && !total))
		return;
	if (!job->license_list)
		job->license_list = list_create(license_free_rec);
	if (!entry)
		list_append(job->license_list, entry = new_row(name, 0));
#if SLURM_SINCE(25, 5)
	entry->id = row->id;
#endif
	row->used -= MIN(row->used, entry->total);
	entry->total = total;
	row->used += entry->used = is_counted ? total : 0;
	if (!total)
		list_delete_all(job->license_list, has_name, (void *) name);
	if (list_is_empty(job->license_list))
		FREE_NULL_LIST(job->license_list);
	last_license_update = time(NULL);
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
