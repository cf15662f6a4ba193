/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a reader of a replay's figures must know. */
#include "cli/simulate/simulate.h"

/* Jobs vary, and a price is no bound. Beyond this it is wrong. */
#define FAR_ABOVE_PRICE 1.25

#define NOTE(notes, ...)                                                       \
	names_add(notes, arena_printf((notes)->arena, __VA_ARGS__))

static void note_names(names_t *notes, const char *title, const names_t *names)
{
	char *text = NULL;

	for (int i = 0; i < names->count; i++)
		xstrfmtcat(text, "%s%s", i ? ", " : "",
			   plain(notes->arena, names->at[i]));
	if (text)
		NOTE(notes, "%s: %s.", title, text);
	xfree(text);
}

static void note_fidelity(names_t *notes, const runs_t *runs)
{
	names_t causes = runs_list_causes(runs);

	if (runs_are_far_apart(runs))
		NOTE(notes,
		     "The replay of %s is far from what was recorded: a mean wait of %.0f s for %.0f s, and a utilisation of %.1f%% for %.1f%%. Compare replays only with each other. The cause may be that these are not the files of that time, or anything that is left out below.",
		     runs->at[1].scenario.name, runs->at[1].result->waits.mean,
		     runs->at[0].result->waits.mean,
		     100 * runs->at[1].result->utilisation,
		     100 * runs->at[0].result->utilisation);
	for (int i = 0; i < causes.count; i++)
		NOTE(notes, "Left out: %s.", causes.at[i]);
}

static void note_history(names_t *notes, const history_t *history)
{
	int running = 0, waiting = 0;

	FOR_EACH (const past_job_t, job, history->jobs, history->count) {
		running += job->start <= 0;
		waiting += job->start > 0 && job->submit <= 0;
	}
	if (running)
		NOTE(notes,
		     "The figures begin just before the first job ends, with %d running and %d waiting.",
		     running, waiting);
	for (int reason = 0; reason < SKIP_REASONS; reason++) {
		if (history->skipped[reason])
			NOTE(notes,
			     "Skipped %d line%s of %s, the first at line %d.",
			     history->skipped[reason],
			     history->skipped[reason] == 1 ? "" : "s",
			     history_skip_name(reason),
			     history->first_skipped[reason]);
	}
	if (history->unfinished)
		NOTE(notes,
		     "Jobs that had not ended, and end with the history here: %d.",
		     history->unfinished);
	if (history->overran)
		NOTE(notes,
		     "Jobs that ran past their limits, and end at them here: %d.",
		     history->overran);
	if (history->components)
		NOTE(notes,
		     "Components of heterogeneous jobs, each replayed alone: %d.",
		     history->components);
	note_names(notes, "Fields of the history that are not used",
		   &history->unused);
}

static void note_jobs(names_t *notes, const char *name, const result_t *result)
{
	if (result->rejected)
		NOTE(notes, "%s: the first job rejected is at line %d: %s.",
		     name, result->first_rejected, result->rejection);
	if (result->moved)
		NOTE(notes,
		     "%s: jobs sent to the default partition, for want of their own: %d.",
		     name, result->moved);
	if (result->unlicensed)
		NOTE(notes,
		     "%s: jobs run without a licence that is not configured: %d.",
		     name, result->unlicensed);
	for (int i = 0; i < DROPS; i++) {
		if (result->dropped[i].jobs)
			NOTE(notes,
			     "%s: jobs that could be submitted only without their %s: %d, the first at line %d.",
			     name, drop_name(i), result->dropped[i].jobs,
			     result->dropped[i].first);
	}
	if (result->beyond_limits.jobs)
		NOTE(notes,
		     "%s: jobs let past their partition's limits, since they really ran: %d, the first at line %d.",
		     name, result->beyond_limits.jobs,
		     result->beyond_limits.first);
	if (result->unplaced)
		NOTE(notes,
		     "%s: jobs with no NodeList of known nodes, so that no figure is given by layer: %d.",
		     name, result->unplaced);
	if (result->outages_lost)
		NOTE(notes,
		     "%s: reservations and events that could not be made on these nodes: %d.",
		     name, result->outages_lost);
}

static void note_power(names_t *notes, const replayed_t *run)
{
	const draw_result_t *draw = &run->result->draw;
	const char *name = run->scenario.name;

	if (draw->resource != NONE && !run->scenario.stock &&
	    draw->recorded_joules > FAR_ABOVE_PRICE * draw->priced_joules)
		NOTE(notes,
		     "Warning: in %s, the jobs' prices come to only %.0f%% of what they drew, so a cap may be passed. strata fit finds rates from the history.",
		     name, 100 * draw->priced_joules / draw->recorded_joules);
	if (draw->unrecorded &&
	    (run_has_draw(run) || run->scenario.model->meter.resource != NONE))
		NOTE(notes,
		     "%s: jobs with no ConsumedEnergyRaw, which draw %s: %d.",
		     name,
		     draw->resource == NONE ? "the mean of the others"
					    : "their price",
		     draw->unrecorded);
	if (draw->guessed)
		NOTE(notes,
		     "%s: jobs on part of a node that draw only that part, since there is no NodeList to show whether they were alone: %d.",
		     name, draw->guessed);
	if (run_has_draw(run) && !run->scenario.power_model)
		NOTE(notes,
		     "No folder has a resource in watts, so idle nodes and fixed loads count as nothing.");
	if (scenario_slows(&run->scenario))
		NOTE(notes,
		     "%s: a job below its whole rate runs at the speed of the curve \"%s\".",
		     name, run->scenario.curve->name);
	if (run->scenario.model->meter.readings && !run->scenario.stock)
		NOTE(notes, "%s: the file of readings is not replayed.", name);
}

names_t runs_list_notes(const runs_t *runs)
{
	names_t notes = { runs->arena }, keys = { runs->arena };

	note_fidelity(&notes, runs);
	note_history(&notes, runs->at->scenario.history);
	FOR_EACH (const replayed_t, run, runs->at, runs->count) {
		note_jobs(&notes, run->scenario.name, run->result);
		note_power(&notes, run);
		for (int i = 0; i < run->allowed->left_out.count; i++)
			names_add(&keys, run->allowed->left_out.at[i]);
	}
	note_names(&notes, "Settings left out", &keys);
	return notes;
}

void runs_print_notes(const runs_t *runs, FILE *stream)
{
	names_t notes = runs_list_notes(runs);

	for (int i = 0; i < notes.count; i++)
		fprintf(stream, "%s\n", notes.at[i]);
}
