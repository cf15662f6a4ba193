/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/power/power.h"
#include "compat/spank_env.h"
#include "ctld/sync/sync.h"

/* Only the devices that the job's range counts on are given a rate. */
static void write_throttle(const throttled_job_t *job, const rate_t *rate,
			   const node_cut_t *cut, char **text)
{
	const names_t *gres = &site.model->gres;

	xstrfmtcat(*text, " minimum=%d planned=%d share=%d rate_cpu=%" PRId64,
		   job->range.minimum, job->range.planned, job->note.share,
		   cut->has_packages ? rate->per_cpu : 0);
	for (int id = 0; id < gres->count; id++) {
		if (reach_is_gpu(site.model, id))
			xstrfmtcat(*text, " rate_%s=%" PRId64, gres->at[id],
				   price_is_throttled(site.model, id)
					   ? rate->per_gres[id]
					   : 0);
	}
}

/* A rate's parts are microwatts. */
static void write_group(const ints_t *nodes, const rate_t *rate, int unpaid,
			char **text)
{
	const names_t *gres = &site.model->gres;
	char *hosts = hosts_format(&site.model->nodes, nodes);

	xstrfmtcat(*text, "%s%s cpu=%" PRId64,
		   *text ? ";" : "SPANK_" CUT_VARIABLE "=", hosts,
		   price_cut(rate->per_cpu, unpaid));
	for (int id = 0; id < gres->count; id++) {
		if (reach_is_gpu(site.model, id))
			xstrfmtcat(*text, " %s=%" PRId64, gres->at[id],
				   price_cut(rate->per_gres[id], unpaid));
	}
	if (rate->reach)
		xstrfmtcat(*text, " reach_cpu=%" PRId64 " reach_gpu=%" PRId64,
			   rate->reach->cpu, rate->reach->gpu);
	xfree(hosts);
}

/* The same for nodes that are to be told the same. */
static int64_t key_of(int64_t entry, const node_cut_t *cut, bool is_throttled)
{
	return (entry * (EXACT_ONE + 1) + cut->unpaid) * 3 +
	       (is_throttled ? 1 + cut->has_packages : 0);
}

/* NULL if no node has anything to take off. throttled may be NULL. */
static char *write_cuts(const job_price_t *price, const node_cut_t *cuts,
			const throttled_job_t *throttled)
{
	const resource_t *resource =
		&site.model->resources[site.model->enforced];
	entry_t *sorted = ARENA_NEW(price->arena, entry_t, price->nodes.count);
	ints_t group = { 0 };
	char *text = NULL;
	int count = 0;

	for (int i = 0; i < price->nodes.count; i++) {
		const rate_t *rate = rates_of(resource, price->nodes.at[i]);
		bool is_throttled = throttled && price->range.swing[i];

		if (rate && (cuts[i].unpaid || is_throttled))
			sorted[count++] =
				(entry_t) { key_of(rate - resource->rates,
						   &cuts[i], is_throttled),
					    i };
	}
	sort_entries(sorted, count);
	for (int i = 0; i < count; i++) {
		int nth = sorted[i].item;
		const rate_t *rate = rates_of(resource, price->nodes.at[nth]);

		ints_push(price->arena, &group, price->nodes.at[nth]);
		if (i + 1 < count && sorted[i + 1].key == sorted[i].key)
			continue;
		write_group(&group, rate, cuts[nth].unpaid, &text);
		if (throttled && price->range.swing[nth])
			write_throttle(throttled, rate, &cuts[nth], &text);
		group = (ints_t) { 0 };
	}
	return text;
}

void enforce_require_prologs(void)
{
	if (site.model->enforced == NONE)
		return;
	slurm_conf.prolog_flags |= PROLOG_FLAG_DEFER_BATCH;
	slurm_conf.prolog_flags &= ~PROLOG_FLAG_NOHOLD;
}

void enforce_start(job_record_t *job)
{
	char *text;
	request_t request;
	job_price_t price;
	const node_cut_t *cuts;

	job_set_variable(job, CUT_VARIABLE, NULL);
	deferred_launch_mark(job);
	if (site.model->enforced == NONE)
		return;
	price = job_price_held(
		job, job_price_record(job, job_sync_sched()->ledger), &request);
	cuts = job_price_cuts(job, &price);
	if (cuts &&
	    (text = write_cuts(&price, cuts,
			       throttle_find(throttling_get(), job->job_id))))
		spank_env_add(&job->spank_job_env, &job->spank_job_env_size,
			      text);
	job_price_clear(&price);
}

void enforce_drop_foreign_cut(job_record_t *job)
{
	if (!record_has_charges(job->system_comment))
		job_set_variable(job, CUT_VARIABLE, NULL);
}

static bool has_slice(const char *list)
{
	char *copy = xstrdup(list), *rest = copy;
	bool found = false;

	for (char *item; (item = strsep(&rest, ","));) {
		item[strcspn(item, "=")] = '\0';
		found |= !strncmp(item, "gres/", strlen("gres/")) &&
			 rates_is_slice(item + strlen("gres/"));
	}
	xfree(copy);
	return found;
}

char *enforce_check_request(const request_t *request, tres_lists_t tres)
{
	const demand_t *demand = request_find(request, site.model->enforced);

	for (int i = 0; demand && demand->share && demand->share < 100 &&
			i < COUNT_OF(tres.lists);
	     i++) {
		if (has_slice(tres.lists[i]))
			return xstrdup_printf(
				"a MIG slice or a shard cannot be held to %d%% of its %s, since others share its GPU; leave the share out",
				demand->share,
				site.model->resources[demand->resource].name);
	}
	return NULL;
}
