/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/select/select.h"
#include "cons_tres/sampled/sampled.h"

static uint64_t last_key;
static int last_rc;
static time_t last_start;
static bitstr_t *last_nodes;

uint64_t repeat_key(const job_test_args_t *args)
{
	const job_record_t *job = args->job;
	uint64_t key = hash_add(job->job_id, backfill_cycle());

	if (!(job->bit_flags & BACKFILL_TEST) || !args->window ||
	    job->details->feature_list_use ||
	    (job->details->whole_node & WHOLE_NODE_REQUIRED) ||
	    !sample_applies(args))
		return 0;
	key = hash_add(hash_add(key, backfill_turn()), args->min_nodes);
	key = hash_add(hash_add(key, args->window->start), args->window->end);
	return hash_add_bits(key, args->nodes) | 1;
}

bool repeat_answer(uint64_t key, const job_test_args_t *args, int *rc)
{
	if (!key || key != last_key)
		return false;
	last_key = 0;
	*rc = last_rc;
	args->job->start_time = last_start;
	bit_copybits(args->nodes, last_nodes);
	return true;
}

void repeat_note(uint64_t key, const job_test_args_t *args, int rc)
{
	last_key = args->job->details->share_res ? 0 : key;
	if (!last_key)
		return;
	last_rc = rc;
	last_start = args->job->start_time;
	FREE_NULL_BITMAP(last_nodes);
	last_nodes = bit_copy(args->nodes);
}
