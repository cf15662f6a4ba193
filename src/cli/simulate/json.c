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

static void put_texts(json_object *list, const names_t *texts)
{
	for (int i = 0; i < texts->count; i++)
		json_object_array_add(
			list, json_object_new_string(
				      plain(texts->arena, texts->at[i])));
}

static void put_curve(json_object *object, const char *key, const double *curve,
		      int places)
{
	json_object *list = put_list(object, key);
	char text[40];

	for (int i = 0; i < POINTS; i++) {
		snprintf(text, sizeof(text), "%.*f", places, curve[i]);
		json_object_array_add(list,
				      json_object_new_double_s(curve[i], text));
	}
}

static void put_series(json_object *object, const replayed_t *run)
{
	const model_t *model = run->scenario.model;
	const result_t *result = run->result;
	json_object *prices;

	put_real(object, "seconds_a_point", (double) result->span / POINTS,
		 true);
	put_curve(object, "utilisation", result->curve, 4);
	if (run_has_draw(run))
		put_curve(object, "measured", result->draw.curve, 0);
	if (result->draw.count != UNLIMITED)
		put_curve(object, "cap", result->draw.cap, 0);
	prices = put_object(object, "prices");
	for (int i = 0; i < model->resource_count; i++)
		put_curve(prices, model->resources[i].name,
			  result->resources[i].curve, 0);
}

static void put_groups(json_object *list, const wait_groups_t *groups, int run)
{
	for (int i = 0; i < groups->names.count; i++) {
		json_object *group = append_object(list);

		put_text(group, "name",
			 plain(groups->names.arena, groups->names.at[i]));
		put_waits(group, &groups->waits[run][i]);
	}
}

static void put_jobs(json_object *list, const replayed_t *run, arena_t *arena)
{
	const history_t *history = run->scenario.history;
	const time_t *waits = result_waits(run->result, &run->scenario);

	for (int i = 0; i < history->count; i++) {
		json_object *job = append_object(list);

		put_text(job, "id",
			 history->jobs[i].id ? plain(arena, history->jobs[i].id)
					     : NULL);
		put_number(job, "line", history->jobs[i].line);
		put_number(job, "submit", history->jobs[i].submit);
		put_known(job, "wait", waits[i]);
	}
}

static void put_dropped(json_object *list, const result_t *result)
{
	for (int i = 0; i < DROPS; i++) {
		json_object *entry;

		if (!result->dropped[i].jobs)
			continue;
		entry = append_object(list);
		put_text(entry, "part", drop_name(i));
		put_number(entry, "jobs", result->dropped[i].jobs);
		put_number(entry, "first_line", result->dropped[i].first);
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
		if (own->fullest == NONE || result->unplaced)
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
	bool by_layer = draw->resource != NONE && run_has_places(run);

	put_text(object, "resource",
		 draw->resource == NONE
			 ? NULL
			 : run->scenario.model->resources[draw->resource].name);
	put_number(object, "peak", draw->peak);
	put_number(object, "watt_hours", (int64_t) (draw->joules / 3600 + 0.5));
	put_number(object, "count", draw->count);
	put_known(object, "seconds_over", by_layer ? draw->seconds_over : NONE);
	put_known(object, "most_over", by_layer ? draw->most_over : NONE);
	put_number(object, "unrecorded", draw->unrecorded);
}

static void put_run(json_object *object, const replayed_t *run)
{
	const result_t *result = run->result;

	put_text(object, "name", run->scenario.name);
	put_flag(object, "stock",
		 run->scenario.stock && !run->scenario.is_recorded);
	put_number(object, "nodes", result->nodes);
	put_number(object, "seconds", result->span);
	put_number(object, "jobs", result->jobs);
	put_number(object, "rejected", result->rejected);
	put_number(object, "not_started", result->never_started);
	put_number(object, "finished", result->finished);
	put_number(object, "preemptions", result->preemptions);
	put_number(object, "unknown_partition", result->moved);
	put_number(object, "unknown_licence", result->unlicensed);
	put_number(object, "beyond_partition_limits",
		   result->beyond_limits.jobs);
	put_dropped(put_list(object, "dropped"), result);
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
		 result->leaves > 0 && run_has_places(run));
	put_real(object, "below_top_switch",
		 (double) result->below_top / MAX(result->spanning, 1),
		 result->spanning && run_has_places(run));
	put_number(object, "longest_tight_wait",
		   run->scenario.is_tight ? result->longest_tight_wait
					  : UNLIMITED);
	put_resources(put_list(object, "resources"), run->scenario.model,
		      result);
	put_number(object, "cycles", result->cycles);
	put_real(object, "scheduler_cpu", result->scheduler_cpu, true);
	put_texts(put_list(object, "left_out"), &run->allowed->left_out);
	put_series(put_object(object, "series"), run);
}

static void put_history(json_object *object, const history_t *history)
{
	json_object *skipped = put_list(object, "skipped");

	put_number(object, "jobs", history->count);
	put_number(object, "epoch", history->epoch);
	put_number(object, "unfinished", history->unfinished);
	put_texts(put_list(object, "unused"), &history->unused);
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

void runs_print_json(const runs_t *runs, bool with_jobs)
{
	wait_groups_t partitions = runs_group_waits(runs, false),
		      accounts = runs_group_waits(runs, true);
	names_t notes = runs_list_notes(runs);
	json_object *report = report_create(), *list;

	put_history(put_object(report, "history"), runs->at->scenario.history);
	put_flag(report, "far_from_recorded", runs_are_far_apart(runs));
	put_texts(put_list(report, "notes"), &notes);
	list = put_list(report, "runs");
	for (int i = 0; i < runs->count; i++) {
		json_object *run = runs->at[i].scenario.is_recorded
					   ? put_object(report, "recorded")
					   : append_object(list);

		put_run(run, &runs->at[i]);
		put_groups(put_list(run, "partitions"), &partitions, i);
		put_groups(put_list(run, "accounts"), &accounts, i);
		if (with_jobs)
			put_jobs(put_list(run, "each_job"), &runs->at[i],
				 runs->arena);
	}
	report_print(report);
}
