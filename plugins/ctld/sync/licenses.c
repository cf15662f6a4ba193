/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/sync/sync.h"

/*
 * Under bf_licenses, backfill compares its lists of rows pairwise for each job.
 */
#define MOST_COMPARED 32
#define UNEQUAL_NAME "strata/bf_licenses"

typedef struct {
	arena_t *arena;
	char *configured; /* Licenses= as slurm.conf has it */
	names_t announced;
	names_t retired;
	licenses_t **of_layer;
	int serial;
	licenses_t *metered; /* that resource's own row, or NULL */
	bool altered; /* some row's total is not its layer's capacity */
} license_rows_t;

static license_rows_t rows;

static int has_name(void *item, void *name)
{
	const char *own = ((licenses_t *) item)->name;
	size_t length = strlen(name);

	/* A remote licence, name@server, may go by its first part. */
	return own && !strncmp(own, name, length) &&
	       (!own[length] || own[length] == '@');
}

static bool is_listed(const char *name)
{
	return cluster_license_list &&
	       list_find_first(cluster_license_list, has_name, (void *) name);
}

static void read_configured(names_t *configured)
{
	char *rest = arena_strdup(
		rows.arena, slurm_conf.licenses ? slurm_conf.licenses : "");
	license_item_t item;

	while (license_string_next(&rest, &item))
		names_add(configured, item.name);
}

/* Slurm would drop a name that it does not know from the job's request. */
static int note_retired(void *item, void *configured)
{
	job_record_t *job = item;
	char *copy = xstrdup(job->licenses), *rest = copy;
	license_item_t licence;

	while (copy && (IS_JOB_PENDING(job) || job_holds_charge(job)) &&
	       license_string_next(&rest, &licence)) {
		if (names_find(configured, licence.name) != NONE ||
		    !*licence.name || strpbrk(licence.name, "@( \t"))
			continue;
		if (request_resource(site.model, licence.name) == NONE)
			names_add(&rows.retired, licence.name);
		names_add(&rows.announced, licence.name);
	}
	xfree(copy);
	return 0;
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
	for (int id = 0; id < site.model->resource_count; id++) {
		const resource_t *resource = &site.model->resources[id];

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
	list_for_each(job_list, note_retired, &configured);
	announce_reserved();
	for (int i = 0; i < rows.announced.count; i++)
		xstrfmtcatat(all, &end, "%s%s:%d", all ? "," : "",
			     rows.announced.at[i], MOST_AMOUNT);
	slurm_conf.licenses = all;
}

static int claim_row(void *item, void *context)
{
	licenses_t *row = item, **announced = context;
	int id = names_find(&rows.announced, row->name);

	if (id != NONE) {
		announced[id] = row;
		row->total = INFINITE;
	}
	return 0;
}

static uint32_t clamp(int64_t amount)
{
	return (uint32_t) MIN(amount, INFINITE);
}

void licenses_install(void)
{
	const model_t *model = site.model;
	bool is_many =
		model->layer_count > MOST_COMPARED &&
		compat_has_option(slurm_conf.sched_params, "bf_licenses");
	licenses_t **announced =
		ARENA_NEW(rows.arena, licenses_t *, rows.announced.count);

	xfree(slurm_conf.licenses);
	slurm_conf.licenses = rows.configured;
	rows.configured = NULL;
	if (cluster_license_list)
		list_for_each(cluster_license_list, claim_row, announced);
	if (model->meter.resource != NONE)
		rows.metered = announced[names_find(
			&rows.announced,
			model->resources[model->meter.resource].name)];
	rows.of_layer = ARENA_NEW(rows.arena, licenses_t *, model->layer_count);
	for (int i = 0; i < model->layer_count; i++) {
		const char *name = row_name(i);
		int known = names_find(&rows.announced, name);
		licenses_t *row = known == NONE ? NULL : announced[known];

		if (!row) {
			row = compat_new_row(name, rows.serial++);
			compat_add_row(row, is_many);
		}
		row->total = clamp(model->layers[i].capacity);
		rows.of_layer[i] = row;
	}
	if (is_many)
		compat_add_unequal_rows(UNEQUAL_NAME, rows.serial++);
}

static int cover_licence(void *item, void *unused)
{
	const licenses_t *reserved = item;
	int layer = license_string_layer(site.model, reserved->name);
	licenses_t *row = layer == NONE ? NULL : rows.of_layer[layer];

	(void) unused;
	if (row && reserved->total > row->total) {
		row->last_deficit += reserved->total - row->total;
		row->total = reserved->total;
		rows.altered = true;
		last_license_update = time(NULL);
	}
	return 0;
}

static int cover_reservation(void *item, void *unused)
{
	const slurmctld_resv_t *reservation = item;

	if (reservation->license_list)
		list_for_each_ro(reservation->license_list, cover_licence,
				 unused);
	return 0;
}

static void apply_limit(const limit_t *limit)
{
	licenses_t *row = rows.of_layer[limit->layer];

	row->total = MIN(row->total, clamp(limit_capacity(site.model, limit)));
	rows.altered = true;
	last_license_update = time(NULL);
}

void licenses_set_totals(void)
{
	const limit_list_t *limits = limits_get();

	for (int i = 0; rows.altered && i < site.model->layer_count; i++) {
		rows.of_layer[i]->total = clamp(site.model->layers[i].capacity);
		rows.of_layer[i]->last_deficit = 0;
		last_license_update = time(NULL);
	}
	rows.altered = false;
	/* Any user may see the rows. */
	for (int i = 0; i < limits->count &&
			!(slurm_conf.private_data & PRIVATE_DATA_RESERVATIONS);
	     i++) {
		if (limit_is_in_force(&limits->at[i], time(NULL)))
			apply_limit(&limits->at[i]);
	}
	if (resv_list)
		list_for_each_ro(resv_list, cover_reservation, NULL);
}

void licenses_show_meter(const meter_t *meter)
{
	for (int i = 0; i < site.model->layer_count; i++) {
		licenses_t *row = rows.of_layer[i];

		row->last_consumed = clamp(meter->tallies[TALLY_MEASURED][i]);
		row->last_update = licence_pack_stray(
			meter->tallies[TALLY_STRAY][i],
			meter->tallies[TALLY_PROVEN_STRAY][i]);
	}
	if (rows.metered)
		rows.metered->last_consumed = meter->unmetered;
	last_license_update = time(NULL);
}

void licenses_show_use(const ledger_t *ledger)
{
	const int64_t *used = ledger_used(ledger);

	for (int i = 0; i < site.model->layer_count; i++) {
		if (rows.of_layer[i]->used == clamp(used[i]))
			continue;
		rows.of_layer[i]->used = clamp(used[i]);
		last_license_update = time(NULL);
	}
}

static int add_choice(void *item, void *choices)
{
	const char *name = ((licenses_t *) item)->name;

	if (name && names_find(&rows.announced, name) == NONE &&
	    strcmp(name, UNEQUAL_NAME) != 0 &&
	    license_string_layer(site.model, name) == NONE &&
	    license_string_total_of(site.model, name) == NONE)
		names_add(choices, name);
	return 0;
}

bool licenses_is_licence(const char *name, names_t *choices)
{
	if (names_find(&rows.retired, name) == NONE &&
	    strcmp(name, UNEQUAL_NAME) != 0 && is_listed(name))
		return true;
	if (cluster_license_list)
		list_for_each_ro(cluster_license_list, add_choice, choices);
	return false;
}

static const char *retired_in(const char *licences)
{
	char *copy = rows.retired.count ? xstrdup(licences) : NULL,
	     *rest = copy;
	int id = NONE;
	license_item_t item;

	while (copy && id == NONE && license_string_next(&rest, &item))
		id = names_find(&rows.retired, item.name);
	xfree(copy);
	return id == NONE ? NULL : rows.retired.at[id];
}

bool licenses_hold_if_unservable(job_record_t *job)
{
	const char *retired = retired_in(job->licenses);
	request_t request;
	char *fault =
		retired ? xstrdup_printf("%s is no longer configured", retired)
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
