/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compat/ctld/ctld.h"

#include <signal.h>

#include "src/common/assoc_mgr.h"
#include "src/plugins/topology/common/common_topo.h"

#define LONGEST_RECONFIGURE 300 /* seconds */

long compat_option_value(const char *options, const char *word, long otherwise)
{
	const char *option = xstrcasestr(options, word);

	return option ? strtol(option + strlen(word), NULL, 10) : otherwise;
}

/*
 * After a failed reconfigure, Slurm clears shutdown_time, frees its accounting
 * records and loads them again. Only then does it start saving state.
 */
bool compat_controller_is_up(void)
{
	return !slurmctld_config.shutdown_time &&
	       slurmctld_config.thread_id_save;
}

/* The variable is never unset, so a backup still has it at a later takeover. */
bool compat_start_is_reconfigure(void)
{
	return getenv("SLURMCTLD_RECONF") &&
	       time(NULL) - slurmctld_config.boot_time < LONGEST_RECONFIGURE;
}

/* Slurm lists only the jobs in the partition, or with a licence in common. */
list_t *compat_preemptable_anywhere(job_record_t *job)
{
	part_record_t *own = job->part_ptr, everywhere = *own;
	list_t *jobs;

	everywhere.node_bitmap = bit_alloc(node_record_count);
	bit_set_all(everywhere.node_bitmap);
	job->part_ptr = &everywhere;
	jobs = slurm_find_preemptable_jobs(job);
	job->part_ptr = own;
	FREE_NULL_BITMAP(everywhere.node_bitmap);
	return jobs;
}

static bool is_outranked(const job_record_t *job)
{
	FOR_LIST (const part_record_t, part, part_list) {
		if (part->priority_tier > job->part_ptr->priority_tier &&
		    part->node_bitmap &&
		    bit_overlap_any(part->node_bitmap, job->node_bitmap))
			return true;
	}
	return false;
}

bool compat_is_preemptable(job_record_t *job)
{
	assoc_mgr_lock_t locks = { .qos = READ_LOCK };
	bool is_target;

	if (slurm_conf.preempt_mode == PREEMPT_MODE_OFF ||
	    slurm_job_preempt_mode(job) == PREEMPT_MODE_OFF ||
	    preempt_priority_is_exempt(&slurm_conf, job->priority))
		return false;
	if (!preempt_is_by_qos(&slurm_conf))
		return job->part_ptr && job->node_bitmap && is_outranked(job);
	assoc_mgr_lock(&locks);
	is_target = preempt_qos_is_target(&slurm_conf, assoc_mgr_qos_list,
					  job->qos_ptr);
	assoc_mgr_unlock(&locks);
	return is_target;
}

bool compat_preemption_ends(job_record_t *job)
{
	uint16_t mode = slurm_job_preempt_mode(job);

	return mode == PREEMPT_MODE_CANCEL || mode == PREEMPT_MODE_REQUEUE;
}

int compat_requeue(job_record_t *job)
{
#if SLURM_SINCE(25, 11)
	return job_requeue_internal(0, job, false, 0);
#else
	return job_requeue(0, job->job_id, NULL, false, 0);
#endif
}

int compat_cancel(job_record_t *job)
{
	return job->het_job_list
		       ? het_job_signal(job, SIGKILL, KILL_CRON, 0, false)
		       : job_signal(job, SIGKILL, KILL_CRON, 0, false);
}

void compat_delay_launch(job_record_t *job)
{
	job->details->prolog_running++;
	job_state_set_flag(job, JOB_CONFIGURING);
}

void compat_launch(job_record_t *job)
{
	prolog_running_decr(job);
}

void compat_drop_launch(job_record_t *job)
{
	job->details->prolog_running -= job->details->prolog_running > 0;
}

static step_record_t *find_batch_step(const job_record_t *job)
{
	FOR_LIST (step_record_t, step, job->step_list) {
		if (step->step_id.step_id == SLURM_BATCH_SCRIPT)
			return step;
	}
	return NULL;
}

bool compat_launch_awaits_prolog(const job_record_t *job)
{
	return job->state_reason == WAIT_PROLOG && find_batch_step(job);
}

bool compat_prologs_have_ended(const job_record_t *job)
{
	return job->node_bitmap_pr && bit_ffs(job->node_bitmap_pr) < 0;
}

void compat_launch_again(job_record_t *job)
{
	step_record_t *step = find_batch_step(job);

	/* The launch makes it anew. */
	if (step)
		delete_step_record(job, step);
	launch_job(job);
}

/* Only the library that a replay preloads has this. */
extern const bool strata_is_replayed __attribute__((weak));

bool compat_is_replay(void)
{
	return &strata_is_replayed;
}

int strata_topology_test_node(topology_eval_t *eval, int index)
{
#if SLURM_SINCE(26, 5)
	return common_test_node(eval, index);
#else
	(void) eval;
	(void) index;
	return SLURM_ERROR;
#endif
}

const char *compat_topology_name(const part_record_t *part)
{
#if SLURM_SINCE(25, 5)
	if (part && part->topology_name && *part->topology_name)
		return part->topology_name;
#else
	(void) part;
#endif
	return NULL;
}

void compat_segment_options(uint64_t flags, shape_t *shape)
{
#if SLURM_SINCE(25, 11)
	shape->spread_segments = flags & SPREAD_SEGMENTS;
	shape->consolidate_segments = flags & CONSOLIDATE_SEGMENTS;
#else
	(void) flags;
	(void) shape;
#endif
#if SLURM_SINCE(26, 5)
	/* sbatch(1): the option has no effect on a job within one segment. */
	if (shape->segment > shape->max_nodes)
		shape->segment = 0;
#endif
}

void compat_record_segments(job_record_t *job, const ints_t *indexes,
			    int segment)
{
#if SLURM_SINCE(25, 11)
	list_t **segments;
	bitstr_t *nodes;

	if (!xstrstr(job->network, "unique-channel-per-segment"))
		return;
	segments = xmalloc(sizeof(*segments));
	*segments = list_create(xfree_ptr);
	nodes = bit_alloc(node_record_count);
	for (int i = 0; i < indexes->count; i++) {
		bit_set(nodes, indexes->at[i]);
		if ((i + 1) % segment)
			continue;
		list_append(*segments, bitmap2node_name(nodes));
		bit_clear_all(nodes);
	}
	FREE_NULL_BITMAP(nodes);
	topology_g_jobinfo_free(job->topo_jobinfo);
	job->topo_jobinfo = xmalloc(sizeof(*job->topo_jobinfo));
	job->topo_jobinfo->plugin_id = TOPOLOGY_PLUGIN_BLOCK;
	job->topo_jobinfo->data = segments;
#else
	(void) job;
	(void) indexes;
	(void) segment;
#endif
}

int compat_no_fit_error(const job_record_t *job)
{
#if SLURM_SINCE(26, 5)
	return job->details->segment_size ? ESLURM_TOPO_SEGMENT_NO_FIT
					  : ESLURM_TOPO_NO_FIT;
#else
	(void) job;
	return SLURM_ERROR;
#endif
}

bool compat_spread_is_unsafe(bool gres_per_job)
{
	return gres_per_job && !SLURM_SINCE(25, 5);
}

bool compat_leaves_as_written(void)
{
	return !SLURM_SINCE(25, 5);
}

bool compat_rows_have_size(uint16_t protocol)
{
#if SLURM_SINCE(26, 5)
	(void) protocol;
	return true;
#else
	return protocol >= SLURM_24_11_PROTOCOL_VERSION;
#endif
}
