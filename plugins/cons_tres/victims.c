/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/victims.h"

#include "compat/bitstr.h"
#include "cons_tres/free_times.h"
#include "cons_tres/sample.h"

/* Below this, cons_tres's own search takes milliseconds. */
#define FEWEST_VICTIMS 256

/* As in cons_tres, the last victim moves to the front, where it may spare
 * others. */
#define PASSES 3

typedef struct {
	job_record_t *job;
	ints_t nodes; /* of all its components, with repeats */
} victim_t;

typedef struct {
	arena_t *arena;
	victim_t *at; /* the first to go first */
	int count;
	time_t *free_at; /* by node: now, plus the victims that must go for it
			  */
	time_t now;
} victims_t;

bool victims_are_many(const job_test_args_t *call)
{
	return call->mode == SELECT_MODE_RUN_NOW && call->victims &&
	       call->preemptable &&
	       list_count(call->preemptable) >= FEWEST_VICTIMS &&
	       sample_can_wait_for_nodes(call);
}

static int add_nodes(void *item, void *context)
{
	const job_record_t *job = item;
	victims_t *victims = context;
	ints_t nodes = IS_JOB_RUNNING(job) && job->node_bitmap
			       ? bits_list(job->node_bitmap)
			       : (ints_t) { 0 };

	for (int i = 0; i < nodes.count; i++)
		ints_push(victims->arena,
			  &victims->at[victims->count - 1].nodes, nodes.at[i]);
	xfree(nodes.at);
	return 0;
}

static int add_victim(void *item, void *context)
{
	job_record_t *job = item;
	victims_t *victims = context;
	uint16_t mode = slurm_job_preempt_mode(job);

	if (mode != PREEMPT_MODE_CANCEL && mode != PREEMPT_MODE_REQUEUE)
		return 0;
	*ARENA_PUSH(victims->arena, victims->at, victims->count) =
		(victim_t) { job };
	if (job->het_job_list)
		list_for_each_ro(job->het_job_list, add_nodes, victims);
	else
		add_nodes(job, victims);
	return 0;
}

/* The search for a future start then finds the fewest victims from the front.
 */
static void rank_nodes(const victims_t *victims)
{
	int *leaving = xcalloc(node_record_count, sizeof(int));
	const node_record_t *node;

	for (int rank = 0; rank < victims->count; rank++) {
		const ints_t *nodes = &victims->at[rank].nodes;

		for (int i = 0; i < nodes->count; i++) {
			victims->free_at[nodes->at[i]] =
				victims->now + 1 + rank;
			leaving[nodes->at[i]]++;
		}
	}
	for (int i = 0; (node = next_node(&i)); i++) {
		if (leaving[i] < node->run_job_cnt + node->sus_job_cnt)
			victims->free_at[i] = NEVER_FREE;
	}
	xfree(leaving);
}

static bool choose_nodes(const job_test_args_t *call, pick_context_t *context,
			 victims_t *victims, int *rc)
{
	job_test_args_t plain = *call;
	bitstr_t *offered = bit_copy(call->nodes);
	bool answered = true;

	plain.preemptable = NULL;
	plain.window = &(will_run_data_t) { 0, victims->now + victims->count };
	context->foresight = (foresight_t) { victims->free_at, true };
	context->start = victims->now;
	for (int pass = 0, last = 1; pass < PASSES && last > 0; pass++) {
		rank_nodes(victims);
		bit_copybits(call->nodes, offered);
		if (!(answered = sample_test(&plain, context, rc)) ||
		    *rc != SLURM_SUCCESS)
			break;
		last = (int) MIN(call->job->start_time - victims->now,
				 victims->count) -
		       1;
		for (int i = last; i > 0; i--)
			SWAP(victims->at[i], victims->at[i - 1]);
	}
	context->foresight = (foresight_t) { 0 };
	FREE_NULL_BITMAP(offered);
	return answered;
}

static list_t *victims_on(const victims_t *victims, bitstr_t *nodes)
{
	list_t *jobs = list_create(NULL);

	for (const victim_t *victim = victims->at;
	     victim < victims->at + victims->count; victim++) {
		int i = 0;

		while (i < victim->nodes.count &&
		       !bits_test(nodes, victim->nodes.at[i]))
			i++;
		if (i < victim->nodes.count)
			list_append(jobs, victim->job);
	}
	return jobs;
}

/* cons_tres has the last word, in one test with all of those victims gone. */
static bool confirm(const job_test_args_t *call, const victims_t *victims,
		    int *rc)
{
	job_test_args_t last = *call;

	last.mode = SELECT_MODE_WILL_RUN;
	last.preemptable = victims_on(victims, call->nodes);
	last.victims = NULL;
	last.window = &(will_run_data_t) { 0, 1 };
	/* With no victim, the job waits only for nodes that are being vacated.
	 */
	*rc = list_count(last.preemptable) ? stock_test(&last)
					   : ESLURM_NODES_BUSY;
	if (*rc == SLURM_SUCCESS) {
		FREE_NULL_LIST(*call->victims);
		*call->victims = last.preemptable;
		return true;
	}
	FREE_NULL_LIST(last.preemptable);
	return *rc == ESLURM_NODES_BUSY;
}

bool victims_test(const job_test_args_t *call, pick_context_t *context, int *rc)
{
	victims_t victims = { arena_create(), .now = time(NULL) };
	time_t start = call->job->start_time;
	bool answered;

	victims.free_at = ARENA_NEW(victims.arena, time_t, node_record_count);
	list_for_each_ro(call->preemptable, add_victim, &victims);
	answered = choose_nodes(call, context, &victims, rc) &&
		   (*rc != SLURM_SUCCESS || confirm(call, &victims, rc));
	call->job->start_time = start;
	arena_destroy(victims.arena);
	return answered;
}
