/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "simulate/simulate.h"

size_t result_size(const scenario_t *scenario)
{
	return sizeof(result_t) +
	       scenario->model->resource_count * sizeof(resource_result_t) +
	       scenario->history->count * sizeof(time_t);
}

time_t *result_waits(const result_t *result, const scenario_t *scenario)
{
	return (time_t *) &result->resources[scenario->model->resource_count];
}

void result_group_waits(const result_t *result, const scenario_t *scenario,
			const int *groups, int count, waits_t *summaries)
{
	const time_t *waits = result_waits(result, scenario);
	entry_t *sorted = xcalloc(scenario->history->count, sizeof(*sorted));
	int *ranks = xcalloc(count, sizeof(*ranks)), started = 0;

	memset(summaries, 0, count * sizeof(*summaries));
	for (int i = 0; i < scenario->history->count; i++) {
		if (waits[i] == NONE)
			continue;
		sorted[started] =
			(entry_t) { waits[i], groups ? groups[i] : 0 };
		summaries[sorted[started++].item].jobs++;
	}
	sort_entries(sorted, started);
	for (int i = 0; i < started; i++) {
		waits_t *group = &summaries[sorted[i].item];

		group->mean += (double) sorted[i].key;
		if (++ranks[sorted[i].item] ==
		    divide_up(95LL * group->jobs, 100))
			group->p95 = (double) sorted[i].key;
	}
	for (int i = 0; i < count; i++)
		summaries[i].mean /= MAX(summaries[i].jobs, 1);
	xfree(sorted);
	xfree(ranks);
}

const char *drop_name(drop_t drop)
{
	static const char *const names[] = {
		[DROP_RESERVATION] = "reservation",
		[DROP_CONSTRAINTS] = "constraints",
		[DROP_QOS] = "QOS",
		[DROP_ACCOUNT] = "user and account",
		[DROP_GRES] = "GRES other than a count of GPUs",
		[DROP_MEMORY] = "memory",
		[DROP_CPUS] = "count of CPUs",
	};

	return names[drop];
}

void result_fail(result_t *result, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	if (!*result->fault)
		vsnprintf(result->fault, sizeof(result->fault), format,
			  arguments);
	va_end(arguments);
}

int size_class_least(int class)
{
	return class ? 1 << (2 * class - 1) : 1;
}

int resource_in_watts(const model_t *model)
{
	int found;

	if (!model)
		return NONE;
	found = model->meter.resource != NONE ? model->meter.resource
					      : model->enforced;
	for (int id = 0; found == NONE && id < model->resource_count; id++) {
		const resource_t *resource = &model->resources[id];

		if (resource->mode == MODE_3 && resource->leader == id &&
		    (resource->unit ? !strcmp(resource->unit, "W")
				    : !strcmp(resource->name, "power")))
			found = id;
	}
	return found;
}
