/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/limit/limit.h"

static bool is_target(const slurm_conf_t *conf, list_t *all, const char *name)
{
	FOR_LIST (const slurmdb_qos_rec_t, qos, all) {
		if (!xstrcmp(qos->name, name))
			return preempt_qos_is_target(conf, all, qos);
	}
	return false;
}

static void narrow_by_qos(const view_t *view, const slurm_conf_t *conf,
			  bool *may_be)
{
	assoc_mgr_info_request_msg_t request = {
		.flags = ASSOC_MGR_INFO_FLAG_QOS
	};
	assoc_mgr_info_msg_t *info = NULL;

	if (slurm_load_assoc_mgr_info(&request, &info) || !info)
		return;
	for (int i = 0; info->qos_list && i < view->job_count; i++)
		may_be[i] = may_be[i] &&
			    is_target(conf, info->qos_list, view->jobs[i].qos);
	slurm_free_assoc_mgr_info_msg(info);
}

/* By the model's node: the highest tier among its partitions. */
static const int *find_tiers(view_t *view, const partition_info_msg_t *parts)
{
	int count = view->node_count,
	    *tiers = ARENA_NEW(view->arena, int, count);

	FOR_EACH (const partition_info_t, part, parts->partition_array,
		  parts->record_count) {
		ints_t ids = { 0 };

		if (part->nodes && *part->nodes)
			view_expand(view, part->nodes, &ids);
		for (int i = 0; i < ids.count; i++) {
			if (ids.at[i] < count)
				tiers[ids.at[i]] = MAX(tiers[ids.at[i]],
						       part->priority_tier);
		}
	}
	return tiers;
}

static bool is_outranked(const job_t *job, const partition_info_msg_t *parts,
			 const int *tiers)
{
	int own = INT_MAX;

	for (uint32_t i = 0; i < parts->record_count; i++) {
		if (!xstrcmp(parts->partition_array[i].name, job->partition))
			own = parts->partition_array[i].priority_tier;
	}
	for (int i = 0; i < job->node_ids.count; i++) {
		if (tiers[job->node_ids.at[i]] > own)
			return true;
	}
	return false;
}

static void narrow_by_tier(view_t *view, bool *may_be)
{
	partition_info_msg_t *parts;
	const int *tiers;

	if (slurm_load_partitions(0, &parts, SHOW_ALL))
		return;
	tiers = find_tiers(view, parts);
	for (int i = 0; i < view->job_count; i++)
		may_be[i] =
			may_be[i] && is_outranked(&view->jobs[i], parts, tiers);
	slurm_free_partition_info_msg(parts);
}

const bool *preemptable_find(view_t *view)
{
	bool *may_be = ARENA_NEW(view->arena, bool, view->job_count),
	     any = false;
	slurm_conf_t *conf;

	for (int i = 0; i < view->job_count; i++)
		any |= may_be[i] = view->jobs[i].has_preempt_mode;
	if (!any || slurm_load_ctl_conf(0, &conf))
		return may_be;
	for (int i = 0; i < view->job_count; i++)
		may_be[i] &= !preempt_priority_is_exempt(
			conf, view->jobs[i].priority);
	if (preempt_is_by_qos(conf))
		narrow_by_qos(view, conf, may_be);
	else
		narrow_by_tier(view, may_be);
	COMPAT_FREE_CONF(conf);
	return may_be;
}
