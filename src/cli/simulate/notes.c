/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a reader of a replay's figures must know. */
#include "cli/simulate/simulate.h"

#define LINE 78

static void note_history(const history_t *history, FILE *stream)
{
	for (int reason = 0; reason < SKIP_REASONS; reason++) {
		if (history->skipped[reason])
			fprintf(stream,
				"Skipped %d line%s of %s, the first at line %d.\n",
				history->skipped[reason],
				history->skipped[reason] == 1 ? "" : "s",
				history_skip_name(reason),
				history->first_skipped[reason]);
	}
	if (history->overran)
		fprintf(stream,
			"Jobs that ran past their limits, and end at them here: %d.\n",
			history->overran);
	if (history->components)
		fprintf(stream,
			"Components of heterogeneous jobs, each replayed alone: %d.\n",
			history->components);
}

static void note_run(const replayed_t *run, FILE *stream)
{
	const result_t *result = run->result;
	const char *name = run->scenario.name;

	if (result->rejected)
		fprintf(stream,
			"%s: the first job rejected is at line %d: %s.\n", name,
			result->first_rejected, result->rejection);
	if (result->moved)
		fprintf(stream,
			"%s: jobs sent to the default partition, for want of their own: %d.\n",
			name, result->moved);
	if (result->draw.unrecorded &&
	    (run_has_draw(run) || run->scenario.model->meter.resource != NONE))
		fprintf(stream,
			"%s: jobs with no ConsumedEnergyRaw, which draw their price: %d.\n",
			name, result->draw.unrecorded);
	if (scenario_slows(&run->scenario))
		fprintf(stream,
			"%s: a job below its whole rate runs at the speed of the curve \"%s\".\n",
			name, run->scenario.curve->name);
	if (run->scenario.model->meter.readings)
		fprintf(stream, "%s: the file of readings is not replayed.\n",
			name);
	if (result->unlicensed)
		fprintf(stream,
			"%s: jobs run without a licence that is not configured: %d.\n",
			name, result->unlicensed);
}

static void note_settings(const runs_t *runs, FILE *stream)
{
	names_t keys = { .arena = runs->arena };
	int column = 0;

	for (int i = 0; i < runs->count; i++) {
		const names_t *own = &runs->at[i].allowed->left_out;

		for (int j = 0; j < own->count; j++)
			names_add(&keys, plain(runs->arena, own->at[j]));
	}
	for (int i = 0; i < keys.count; i++) {
		if (!i)
			column = fprintf(stream, "Settings left out:");
		if (column + (int) strlen(keys.at[i]) + 2 > LINE)
			column = fprintf(stream, "\n ");
		column += fprintf(stream, " %s%s", keys.at[i],
				  i + 1 < keys.count ? "," : ".\n");
	}
}

void runs_print_notes(const runs_t *runs, FILE *stream)
{
	note_history(runs->at->scenario.history, stream);
	for (int i = 0; i < runs->count; i++)
		note_run(&runs->at[i], stream);
	fputs("Left out: QOS, fair-share, accounting limits and reservations. Backfill alone\n"
	      "  starts the jobs, by partition tier and then in the order of submission.\n",
	      stream);
	note_settings(runs, stream);
}
