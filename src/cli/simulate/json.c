/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A replay's figures as JSON; strata(1) lists the keys. */
#include "cli/simulate/simulate.h"

static void put_waits(json_object *object, const waits_t *waits)
{
	put_number(object, "started", waits->jobs);
	put_real(object, "wait_mean", waits->mean, waits->jobs);
	put_real(object, "wait_p95", waits->p95, waits->jobs);
}

static void put_sizes(json_object *list, const result_t *result)
{
	for (int i = 0; i < SIZE_CLASSES; i++) {
		json_object *size;

		if (!result->by_size[i].jobs)
			continue;
		size = append_object(list);
		put_number(size, "min_nodes", size_class_least(i));
		put_number(size, "max_nodes",
			   i + 1 < SIZE_CLASSES ? size_class_least(i + 1) - 1
						: UNLIMITED);
		put_waits(size, &result->by_size[i]);
	}
}

static void put_resources(json_object *list, const model_t *model,
			  const result_t *result)
{
	for (int i = 0; i < model->resource_count; i++) {
		const resource_result_t *own = &result->resources[i];
		json_object *resource = append_object(list), *fullest;

		put_text(resource, "name", model->resources[i].name);
		put_number(resource, "peak", own->peak);
		put_number(resource, "capacity", own->capacity);
		if (own->fullest == NONE)
			continue;
		fullest = put_object(resource, "fullest");
		put_text(fullest, "layer", model->layers[own->fullest].name);
		put_number(fullest, "peak", own->fullest_peak);
		put_number(fullest, "capacity",
			   model->layers[own->fullest].capacity);
	}
}

static void put_draw(json_object *object, const replayed_t *run)
{
	const draw_result_t *draw = &run->result->draw;

	put_text(object, "resource",
		 run->scenario.model->resources[draw->resource].name);
	put_number(object, "peak", draw->peak);
	put_number(object, "count", draw->count);
	put_number(object, "seconds_over", draw->seconds_over);
	put_number(object, "most_over", draw->most_over);
	put_number(object, "unrecorded", draw->unrecorded);
}

static void put_run(json_object *object, const replayed_t *run, arena_t *arena)
{
	const result_t *result = run->result;
	const names_t *keys = &run->allowed->left_out;
	json_object *left_out;

	put_text(object, "name", run->scenario.name);
	put_flag(object, "stock", run->scenario.stock);
	put_number(object, "nodes", result->nodes);
	put_number(object, "seconds", result->span);
	put_number(object, "jobs", result->jobs);
	put_number(object, "rejected", result->rejected);
	put_number(object, "not_started", result->never_started);
	put_number(object, "finished", result->finished);
	put_number(object, "preemptions", result->preemptions);
	put_number(object, "unknown_partition", result->moved);
	put_number(object, "unknown_licence", result->unlicensed);
	put_real(object, "utilisation", result->utilisation, true);
	put_real(object, "node_hours", result->node_hours, true);
	put_real(object, "node_hours_running", result->node_hours_running,
		 true);
	put_text(object, "speed",
		 scenario_slows(&run->scenario) ? run->scenario.curve->name
						: NULL);
	put_real(object, "slowdown_mean", result->mean_slowdown,
		 result->finished);
	put_real(object, "slowdown_worst", result->worst_slowdown,
		 result->finished);
	put_number(object, "shed", result->shed);
	put_real(object, "node_hours_lost", result->node_hours_lost, true);
	if (run_has_draw(run))
		put_draw(put_object(object, "measured"), run);
	put_waits(object, &result->waits);
	put_sizes(put_list(object, "sizes"), result);
	put_real(object, "leaves_over_minimum", result->leaves,
		 result->leaves > 0);
	put_real(object, "below_top_switch",
		 (double) result->below_top / MAX(result->spanning, 1),
		 result->spanning);
	put_number(object, "longest_tight_wait",
		   run->scenario.is_tight ? result->longest_tight_wait
					  : UNLIMITED);
	put_resources(put_list(object, "resources"), run->scenario.model,
		      result);
	put_number(object, "cycles", result->cycles);
	put_real(object, "scheduler_cpu", result->scheduler_cpu, true);
	left_out = put_list(object, "left_out");
	for (int i = 0; i < keys->count; i++)
		json_object_array_add(left_out, json_object_new_string(plain(
							arena, keys->at[i])));
}

static void put_history(json_object *object, const history_t *history)
{
	json_object *skipped = put_list(object, "skipped");

	put_number(object, "jobs", history->count);
	put_number(object, "overran", history->overran);
	put_number(object, "components", history->components);
	for (int reason = 0; reason < SKIP_REASONS; reason++) {
		json_object *entry;

		if (!history->skipped[reason])
			continue;
		entry = append_object(skipped);
		put_text(entry, "reason", history_skip_name(reason));
		put_number(entry, "lines", history->skipped[reason]);
		put_number(entry, "first_line", history->first_skipped[reason]);
	}
}

void runs_print_json(const runs_t *runs)
{
	json_object *report = report_create(), *list;

	put_history(put_object(report, "history"), runs->at->scenario.history);
	list = put_list(report, "runs");
	for (int i = 0; i < runs->count; i++)
		put_run(append_object(list), &runs->at[i], runs->arena);
	report_print(report);
}
