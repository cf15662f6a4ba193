/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "topology/guess.h"

#include "common/hash.h"

#define MEMORIES 4096

struct guess {
	method_t method;
	finding_t findings[];
};

typedef struct {
	uint64_t key;
	traits_t traits;
} memory_t;

static memory_t memories[MEMORIES];

/* What a job asks of each node. An omission here only costs a wrong guess. */
static uint64_t kind_of(const candidates_t *candidates)
{
	const job_record_t *job = candidates->eval->job_ptr;
	const job_details_t *details = job->details;
	const multi_core_data_t *layout = details->mc_ptr;
	bool counts_tasks = job->gres_list_req || details->max_nodes == 1;
	const uint64_t fields[] = {
		(uintptr_t) job->part_ptr,
		candidates->survey->as_if_idle,
		candidates->method.selector,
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

bool guess_findings(candidates_t *candidates)
{
	const survey_t *survey = candidates->survey;
	uint64_t kind = kind_of(candidates);

	for (int i = 0; i < survey->class_count; i++) {
		uint64_t key = hash_add(kind, survey->keys[i]);
		const memory_t *memory = &memories[key % MEMORIES];

		if (memory->key != key)
			return false;
		candidates->findings[i] =
			(finding_t) { memory->traits, survey->samples[i] };
	}
	candidates->count = survey->class_count;
	return true;
}

void guess_learn(const candidates_t *candidates)
{
	const survey_t *survey = candidates->survey;
	uint64_t kind = kind_of(candidates);

	for (int i = 0; i < survey->class_count; i++) {
		uint64_t key = hash_add(kind, survey->keys[i]);

		memories[key % MEMORIES] =
			(memory_t) { key, candidates->findings[i].traits };
	}
}

guess_t *guess_create(const candidates_t *candidates)
{
	size_t size = candidates->count * sizeof(finding_t);
	guess_t *guess = xmalloc_nz(sizeof(*guess) + size);

	guess->method = candidates->method;
	memcpy(guess->findings, candidates->findings, size);
	return guess;
}

bool guess_was_right(const guess_t *guess, const candidates_t *candidates)
{
	for (int i = 0; i < candidates->count; i++) {
		if (memcmp(&guess->findings[i].traits,
			   &candidates->findings[i].traits,
			   sizeof(traits_t)) != 0)
			return false;
	}
	return method_equal(&guess->method, &candidates->method);
}

void guess_drop(trial_t *trial)
{
	survey_t *survey = trial->survey;

	if (!survey || !survey->guess)
		return;
	xfree(survey->guess);
	xfree(survey->chosen.at);
	survey->chosen.count = 0;
	trial->refused = false;
}
