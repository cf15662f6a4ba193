/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/eval/eval.h"

#define MEMORIES 4096
#define VERIFIED 32768

struct guess {
	method_t method;
	node_tres_t tres[];
};

typedef struct {
	uint64_t key;
	traits_t traits;
} memory_t;

static memory_t memories[MEMORIES];
static uint64_t verified[VERIFIED];
static uint32_t updates[VERIFIED]; /* by job id */

/* What a job asks of each node. An omission here only costs a wrong guess. */
static uint64_t kind_of(const node_avail_t *avail)
{
	const job_record_t *job = avail->eval->job_ptr;
	const job_details_t *details = job->details;
	const multi_core_data_t *layout = details->mc_ptr;
	bool counts_tasks = job->gres_list_req || details->max_nodes == 1;
	const uint64_t fields[] = {
		(uintptr_t) job->part_ptr,
		avail->samples->as_if_idle,
		avail->method.eval_method,
		details->whole_node,
		details->overcommit,
		details->cpus_per_task,
		details->ntasks_per_node,
		details->pn_min_cpus,
		details->pn_min_memory,
		layout ? layout->threads_per_core : 0,
		counts_tasks ? details->num_tasks : 0,
	};
	uint64_t kind = 1;

	for (int i = 0; i < COUNT_OF(fields); i++)
		kind = hash_add(kind, fields[i]);
	kind = hash_add_text(hash_add_text(kind, job->tres_per_job),
			     job->tres_per_node);
	return hash_add_text(kind, job->tres_per_task);
}

bool class_cache_recall(node_avail_t *avail)
{
	const sample_state_t *samples = avail->samples;
	uint64_t kind = kind_of(avail);

	for (int i = 0; i < samples->class_count; i++) {
		uint64_t key = hash_add(kind, samples->keys[i]);
		const memory_t *memory = &memories[key % MEMORIES];

		if (memory->key != key)
			return false;
		avail->tres[i] =
			(node_tres_t) { memory->traits, samples->sample_of[i] };
	}
	avail->count = samples->class_count;
	return true;
}

void class_cache_store(const node_avail_t *avail)
{
	const sample_state_t *samples = avail->samples;
	uint64_t kind = kind_of(avail);

	for (int i = 0; i < samples->class_count; i++) {
		uint64_t key = hash_add(kind, samples->keys[i]);

		memories[key % MEMORIES] =
			(memory_t) { key, avail->tres[i].traits };
	}
}

static uint64_t verified_key(const node_avail_t *avail, uint64_t kind,
			     int class)
{
	const job_record_t *job = avail->eval->job_ptr;
	const shape_t *shape = &avail->method.shape;
	const traits_t *traits = &avail->tres[class].traits;
	const uint64_t fields[] = {
		job->job_id,
		job->details->submit_time,
		updates[job->job_id % VERIFIED],
		last_part_update,
		shape->min_nodes,
		shape->max_nodes,
		avail->samples->keys[class],
		(uint32_t) traits->order,
	};

	for (int i = 0; i < COUNT_OF(fields); i++)
		kind = hash_add(kind, fields[i]);
	for (int tres = 0; tres < PLACE_TRES; tres++)
		kind = hash_add(kind, traits->tres_avail[tres]);
	return kind;
}

void class_cache_mark_verified(const node_avail_t *avail)
{
	uint64_t kind = kind_of(avail);

	for (int i = 0; i < avail->count; i++) {
		uint64_t key = verified_key(avail, kind, i);

		verified[key % VERIFIED] = key;
	}
}

bool class_cache_is_verified(const node_avail_t *avail)
{
	uint64_t kind = kind_of(avail);

	for (int i = 0; i < avail->count; i++) {
		uint64_t key = verified_key(avail, kind, i);

		if (verified[key % VERIFIED] != key)
			return false;
	}
	return true;
}

void class_cache_doubt(const job_record_t *job)
{
	updates[job->job_id % VERIFIED]++;
}

guess_t *guess_create(const node_avail_t *avail)
{
	size_t size = avail->count * sizeof(node_tres_t);
	guess_t *guess = xmalloc_nz(sizeof(*guess) + size);

	guess->method = avail->method;
	memcpy(guess->tres, avail->tres, size);
	return guess;
}

bool guess_was_right(const guess_t *guess, const node_avail_t *avail)
{
	for (int i = 0; i < avail->count; i++) {
		if (memcmp(&guess->tres[i].traits, &avail->tres[i].traits,
			   sizeof(traits_t)) != 0)
			return false;
	}
	return method_equal(&guess->method, &avail->method);
}

void guess_drop(handover_t *context)
{
	sample_state_t *samples = context->samples;

	if (!samples || !samples->guess)
		return;
	xfree(samples->guess);
	xfree(samples->chosen.at);
	samples->chosen.count = 0;
	context->refused = false;
}
