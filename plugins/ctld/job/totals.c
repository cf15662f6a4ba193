/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/job/job.h"

/* Slurm reserves the two highest 32-bit values. */
#define MOST_TOTAL (UINT32_MAX - 2)

typedef struct {
	arena_t *arena;
	names_t names;
	ints_t resources; /* by name */
} tracked_t;

static tracked_t tracked;

static int64_t capacity_of(int id)
{
	const resource_t *resource = &site.model->resources[id];
	int64_t sum = 0;

	for (int i = resource->first; i < resource->first + resource->count;
	     i++) {
		const layer_t *layer = &site.model->layers[i];

		if (layer->parent == NONE || resource->mode == MODE_1)
			sum = MIN(sum + layer->capacity, MOST_AMOUNT);
	}
	return sum;
}

static bool is_in_accounting(const char *name)
{
	char *rest =
		arena_strdup(tracked.arena, slurm_conf.accounting_storage_tres);

	for (char *tres; (tres = strsep(&rest, ","));) {
		if (!strcasecmp(strsep(&tres, "/"), "license") &&
		    !xstrcasecmp(tres, name))
			return true;
	}
	return false;
}

void totals_announce(names_t *taken, char **licences)
{
	arena_destroy(tracked.arena);
	tracked = (tracked_t) { arena_create() };
	tracked.names.arena = tracked.arena;
	for (int id = 0; id < site.model->resource_count; id++) {
		const char *name =
			arena_printf(tracked.arena, "%s" TOTAL_ENDING,
				     site.model->resources[id].name);

		if (!is_in_accounting(name) ||
		    names_find(taken, name) != NONE ||
		    names_find(&site.model->resource_names, name) != NONE)
			continue;
		names_add(taken, name);
		names_add(&tracked.names, name);
		ints_push(tracked.arena, &tracked.resources, id);
		xstrfmtcat(*licences, "%s%s:%" PRId64, *licences ? "," : "",
			   name, MAX(capacity_of(id), 1));
	}
}

bool totals_are_tracked(void)
{
	return tracked.names.count;
}

char *totals_check_request(const char *text)
{
	int id = license_string_find(text, &tracked.names);

	return id == NONE
		       ? NULL
		       : xstrdup_printf(
				 "%s is worked out for each job, and cannot be asked for; ask for %s",
				 tracked.names.at[id],
				 site.model->resources[tracked.resources.at[id]]
					 .name);
}

static uint32_t total_of(const charge_t *charge, int nth)
{
	int64_t total = charge ? charge_total(site.model, charge,
					      tracked.resources.at[nth])
			       : 0;

	return (uint32_t) MIN(total, MOST_TOTAL);
}

void totals_offer(job_record_t *job, const charge_t *charge)
{
	uint32_t *totals = xcalloc(tracked.names.count, sizeof(*totals));

	for (int i = 0; i < tracked.names.count; i++)
		totals[i] = total_of(charge, i);
	license_offer(job, &tracked.names, totals);
	xfree(totals);
}

void totals_start(job_record_t *job, const charge_t *charge)
{
	if (tracked.names.count)
		compat_settle_licence_choice(job);
	for (int i = 0; i < tracked.names.count; i++)
		license_set_entry(job, tracked.names.at[i], total_of(charge, i),
				  false);
}

void totals_update(job_record_t *job, const charge_t *charge)
{
	for (int i = 0; i < tracked.names.count; i++)
		license_set_entry(job, tracked.names.at[i], total_of(charge, i),
				  true);
}

/* One that is no longer tracked would make Slurm drop the whole string. */
void totals_forget_saved(job_record_t *job)
{
	char **saved = compat_licences_allocated(job), *rest, *kept = NULL;

	if (!saved || !xstrstr(*saved, TOTAL_ENDING ":"))
		return;
	rest = *saved;
	for (char *item; (item = strsep(&rest, ";"));) {
		char *name = xstrndup(item, strcspn(item, ":"));

		if (license_string_total_of(site.model, name) == NONE ||
		    xstrstr(job->licenses, name))
			xstrfmtcat(kept, "%s%s", kept ? ";" : "", item);
		xfree(name);
	}
	xfree(*saved);
	*saved = kept;
}
