/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/select/select.h"

full_layers_t full_layers_find(arena_t *arena, job_test_t *test,
			       const viewpoint_t *view)
{
	const sched_job_t *job = test->job;
	full_layers_t full_layers = { 0 };

	/* Which plans bind a job that yields depends on its start. */
	for (int i = 0; !job->yields && i < job->request.count; i++) {
		const demand_t *demand = &job->request.at[i];
		const resource_t *resource =
			&test->sched->model->resources[demand->resource];
		debit_t need = { resource->first + resource->count - 1,
				 demand->amount };

		if (resource->mode == MODE_1 || !resource->count ||
		    !job_test_is_within(test, need.layer))
			continue;
		if (resource->mode == MODE_3)
			need.amount = job_test_least_total(test, demand);
		if (!need.amount)
			continue;
		*ARENA_PUSH(arena, full_layers.at, full_layers.count) =
			starts_full_spans(arena, test->sched->ledger, view,
					  need);
	}
	return full_layers;
}

time_t full_layers_first_clear(const full_layers_t *full_layers, time_t start)
{
	for (int i = 0; start && i < full_layers->count; i++)
		start = starts_first_clear(&full_layers->at[i], start);
	return start;
}
