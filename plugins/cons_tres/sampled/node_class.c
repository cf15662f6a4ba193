/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/sampled/sampled.h"

#define SLOTS (4 * MOST_CLASSES)

typedef struct {
	sample_state_t *samples;
	node_usage_t *usage; /* NULL: as if idle */
	const uint64_t *hashes;
	bitstr_t *required;
	bool planning;
	int16_t classes[SLOTS]; /* plus one */
} sorter_t;

static bool any_partition_shares_or_owns(void)
{
	FOR_LIST (const part_record_t, part, part_list) {
		if ((part->max_share & ~SHARED_FORCE) > 1 ||
		    (part->flags & PART_FLAG_EXCLUSIVE_TOPO))
			return true;
	}
	return false;
}

/* Where cores are shared, cons_tres tries several views of a node in turn. */
bool node_class_applies(const job_test_args_t *call)
{
	const job_record_t *job = call->job;
	const resv_exc_t *reserved = call->reserved;

	return job->part_ptr && call->max_nodes &&
	       !(job->part_ptr->max_share & SHARED_FORCE) &&
	       !job->details->job_size_bitmap && !job->details->arbitrary_tpn &&
	       !(slurm_conf.preempt_mode & PREEMPT_MODE_GANG) &&
	       !IS_JOB_WHOLE_TOPO(job) &&
	       !(reserved && (reserved->exc_cores || reserved->gres_list_exc ||
			      reserved->gres_list_inc)) &&
	       !any_partition_shares_or_owns() &&
	       !node_usage_blocks_are_owned();
}

/* Returns NONE if that would be one class too many. */
static int class_for(sorter_t *sorter, uint64_t key, int index)
{
	sample_state_t *samples = sorter->samples;
	unsigned slot = (key >> 1) % SLOTS;

	while (sorter->classes[slot] &&
	       samples->keys[sorter->classes[slot] - 1] != key)
		slot = (slot + 1) % SLOTS;
	if (!sorter->classes[slot] && samples->class_count < MOST_CLASSES) {
		samples->sample_of[samples->class_count] = index;
		samples->keys[samples->class_count++] = key;
		sorter->classes[slot] = (int16_t) samples->class_count;
	}
	return sorter->classes[slot] - 1;
}

/* Later on, like nodes are still alike if all their jobs stay, or all go. */
static uint64_t key_of(const sorter_t *sorter, int index)
{
	const int *staying = sorter->samples->staying;
	const node_record_t *node = node_record_table_ptr[index];
	uint64_t key;

	if (!sorter->usage || bits_test(sorter->usage->unused, index))
		return sorter->hashes[index];
	key = node_usage_key(sorter->usage, index);
	if (!staying)
		return key;
	if (abs(staying[index]) == node->run_job_cnt + node->sus_job_cnt)
		return hash_add(key, staying[index] > 0);
	return hash_add(key, 2 + index);
}

/* Returns false if its class would be one too many. */
static bool begin_run(sorter_t *sorter, class_run_t run, int index,
		      uint64_t key)
{
	sample_state_t *samples = sorter->samples;

	if (sorter->usage && bits_test(sorter->usage->unused, index) &&
	    !node_usage_verify_unused(sorter->usage, index))
		key = key_of(sorter, index);
	run.class = class_for(sorter, key, index);
	samples->runs[samples->run_count++] = run;
	return run.class != NONE;
}

/* The one pass of a selection that reads every candidate's record. */
static bool find_runs(sorter_t *sorter)
{
	sample_state_t *samples = sorter->samples;
	const ints_t indexes = samples->indexes;
	uint64_t run_key = 0;
	class_run_t *run = NULL;

	for (int i = 0; i < indexes.count; i++) {
		int index = indexes.at[i];
		const node_record_t *node = node_record_table_ptr[index];
		class_run_t own = { .first = i, .count = 1 };
		uint64_t key;

		if (!node)
			return false;
		key = key_of(sorter, index);
		own.weight = weight_of(node, sorter->planning);
		own.required =
			sorter->required && bits_test(sorter->required, index);
		if (samples->free_at)
			own.free_at =
				MAX(samples->free_at[index], samples->earliest);
		if (run && key == run_key && own.weight == run->weight &&
		    own.free_at == run->free_at &&
		    own.required == run->required) {
			run->count++;
			continue;
		}
		if (!begin_run(sorter, own, index, key))
			return false;
		run = &samples->runs[samples->run_count - 1];
		run_key = samples->keys[run->class];
	}
	return true;
}

bool node_class_sort(const job_test_args_t *call, sample_state_t *samples)
{
	sorter_t sorter = {
		.samples = samples,
		.hashes = hardware_get()->hashes,
		.required = call->job->details->req_node_bitmap,
		.planning = call->mode == SELECT_MODE_WILL_RUN,
	};
	node_usage_t usage = { 0 };
	bool sorted;

	if (!samples->as_if_idle) {
		node_usage_open(&usage, call->job);
		sorter.usage = &usage;
	}
	samples->indexes = bits_list(samples->candidates);
	samples->runs =
		xmalloc_nz((samples->indexes.count + 1) * sizeof(class_run_t));
	sorted = find_runs(&sorter);
	node_usage_close(&usage);
	for (int i = 0; sorted && i < samples->class_count; i++)
		sorted = hardware_verify(samples->sample_of[i]);
	return sorted;
}
