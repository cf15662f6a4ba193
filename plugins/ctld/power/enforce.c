/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/power/power.h"
#include "compat/spank_env.h"
#include "ctld/job/job.h"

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

/* Groups nodes by their rates and what is unpaid. NULL if all is paid. */
static char *write_cuts(const job_price_t *price, const int *unpaid)
{
	const resource_t *resource =
		&site.model->resources[site.model->enforced];
	entry_t *sorted = ARENA_NEW(price->arena, entry_t, price->nodes.count);
	ints_t group = { 0 };
	char *text = NULL;
	int count = 0;

	for (int i = 0; i < price->nodes.count; i++) {
		const rate_t *rate = rates_of(resource, price->nodes.at[i]);

		if (rate && unpaid[i])
			sorted[count++] =
				(entry_t) { (rate - resource->rates) *
							    (EXACT_ONE + 1) +
						    unpaid[i],
					    i };
	}
	sort_entries(sorted, count);
	for (int i = 0; i < count; i++) {
		int node = price->nodes.at[sorted[i].item];

		ints_push(price->arena, &group, node);
		if (i + 1 < count && sorted[i + 1].key == sorted[i].key)
			continue;
		write_group(&group, rates_of(resource, node),
			    unpaid[sorted[i].item], &text);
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
	const int *unpaid;

	job_set_variable(job, CUT_VARIABLE, NULL);
	if (site.model->enforced == NONE)
		return;
	price = job_price_unpaid(job, &request, &unpaid);
	if (unpaid && (text = write_cuts(&price, unpaid)))
		spank_env_add(&job->spank_job_env, &job->spank_job_env_size,
			      text);
	job_price_clear(&price);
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
