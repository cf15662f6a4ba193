/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/sync/sync.h"

typedef struct {
	arena_t *arena;
	char *configured; /* Licenses= as slurm.conf has it */
	names_t announced;
	names_t retired;
} license_rows_t;

static license_rows_t rows;

static void read_configured(names_t *configured)
{
	char *rest = arena_strdup(rows.arena, slurm_conf.licenses);
	license_item_t item;

	while (license_string_next(&rest, &item))
		names_add(configured, item.name);
}

/* Slurm would drop a name that it does not know from the job's request. */
static void note_retired(const job_record_t *job, const names_t *configured)
{
	char *copy = xstrdup(job->licenses), *rest = copy;
	license_item_t licence;

	while ((IS_JOB_PENDING(job) || job_holds_charge(job)) &&
	       license_string_next(&rest, &licence)) {
		if (names_find(configured, licence.name) != NONE ||
		    !*licence.name || strpbrk(licence.name, "@( \t"))
			continue;
		if (request_resource(site.model, licence.name) == NONE)
			names_add(&rows.retired, licence.name);
		names_add(&rows.announced, licence.name);
	}
	xfree(copy);
}

static void note_reserved(void *unused, const slurmctld_resv_t *reservation)
{
	char *rest = arena_strdup(rows.arena, reservation->licenses);
	license_item_t item;

	(void) unused;
	while (license_string_next(&rest, &item)) {
		const char *resource = arena_strndup(
			rows.arena, item.name,
			strchrnul(item.name, LAYER_SEPARATOR) - item.name);

		if (names_find(&site.model->resource_names, resource) == NONE)
			continue;
		if (item.nodes)
			fatal("Strata: reservation %s holds %.200s in the form of Slurm's own layered resources, which Strata does not honour. Start without Strata, delete it, and create it again under Strata with Licenses=%s/LAYER:COUNT",
			      reservation->name, reservation->licenses,
			      resource);
		names_add(&rows.announced, item.name);
	}
}

static const char *row_name(int layer)
{
	const layer_t *own = &site.model->layers[layer];

	return arena_printf(rows.arena, "%s%c%s",
			    site.model->resources[own->resource].name,
			    LAYER_SEPARATOR, own->name);
}

/*
 * Slurm purges a reservation that names a missing row, and adds rows in
 * quadratic time, so only the rows that its saved state names are announced.
 */
static void announce_reserved(void)
{
	if (resv_state_for_each(note_reserved, NULL))
		return;
	for (int i = 0; i < site.model->layer_count; i++)
		names_add(&rows.announced, row_name(i));
}

static void announce_resources(void)
{
	FOR_EACH (const resource_t, resource, site.model->resources,
		  site.model->resource_count) {
		names_add(&rows.announced, resource->name);
		if (resource->rate_count)
			names_add(&rows.announced,
				  arena_printf(rows.arena, "%s%c",
					       resource->name, SHARE_MARK));
	}
}

void licenses_announce(void)
{
	names_t configured;
	char *all = NULL, *end = NULL;

	arena_destroy(rows.arena);
	rows = (license_rows_t) { .arena = arena_create() };
	configured = rows.announced = rows.retired =
		(names_t) { .arena = rows.arena };
	read_configured(&configured);
	rows.configured = slurm_conf.licenses;
	all = xstrdup(rows.configured);
	totals_announce(&configured, &all);
	announce_resources();
	FOR_LIST (const job_record_t, job, job_list)
		note_retired(job, &configured);
	announce_reserved();
	for (int i = 0; i < rows.announced.count; i++)
		xstrfmtcatat(all, &end, "%s%s:%d", all ? "," : "",
			     rows.announced.at[i], MOST_AMOUNT);
	slurm_conf.licenses = all;
}

void licenses_install(void)
{
	names_t layers = { .arena = rows.arena };

	xfree(slurm_conf.licenses);
	SWAP(slurm_conf.licenses, rows.configured);
	for (int i = 0; i < site.model->layer_count; i++)
		names_add(&layers, row_name(i));
	license_rows_install(&rows.announced, &layers);
}

void licenses_set_totals(void)
{
	const limit_list_t *limits = limits_get();
	int64_t *totals = xcalloc(site.model->layer_count + 1, sizeof(*totals));

	for (int i = 0; i < site.model->layer_count; i++)
		totals[i] = site.model->layers[i].capacity;
	/* Any user may see the rows. */
	for (int i = 0; i < limits->count &&
			!(slurm_conf.private_data & PRIVATE_DATA_RESERVATIONS);
	     i++) {
		const limit_t *limit = &limits->at[i];

		if (limit_is_in_force(limit, time(NULL)))
			totals[limit->layer] =
				MIN(totals[limit->layer],
				    limit_capacity(site.model, limit));
	}
	license_rows_set_totals(site.model, totals);
	xfree(totals);
}

bool licenses_is_licence(const char *name, names_t *choices)
{
	size_t length = strlen(name);

	FOR_LIST (const void, row, cluster_license_list) {
		const char *own = license_name(row);

		if (!own || !strcmp(own, LICENSE_UNEQUAL))
			continue;
		/* A remote licence, name@server, may go by its first part. */
		if (!strncmp(own, name, length) &&
		    (!own[length] || own[length] == '@') &&
		    names_find(&rows.retired, name) == NONE)
			return true;
		if (names_find(&rows.announced, own) == NONE &&
		    license_string_layer(site.model, own) == NONE &&
		    license_string_total_of(site.model, own) == NONE)
			names_add(choices, own);
	}
	return false;
}

bool licenses_hold_if_unservable(job_record_t *job)
{
	int retired = license_string_find(job->licenses, &rows.retired);
	request_t request;
	char *fault = retired != NONE
			      ? xstrdup_printf("%s is no longer configured",
					       rows.retired.at[retired])
			      : request_parse(site.model, job->licenses, NULL,
					      &request);

	/* Another job_submit plugin may have had the last word. */
	if (!fault)
		fault = totals_check_request(job->licenses);
	if (!fault) {
		job_add_zeros(job, &request);
		fault = request_check_minimums(site.model, &request);
	}
	if (!fault)
		return false;
	job_set_waiting(job, &(wait_t) { fault });
	if (job->priority) {
		info("Strata: holding %pJ: %s", job, fault);
		job->priority = 0;
		job->state_reason = WAIT_HELD;
		xfree(job->state_desc);
		job->state_desc = xstrdup(fault);
	}
	xfree(fault);
	return true;
}
