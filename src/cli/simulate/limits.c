/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The --limit options of strata simulate, on the replay's own clock. */
#include "cli/simulate/simulate.h"
#include "cli/limit/limit.h"
#include "simulate/clock.h"

static int read_amount(const command_t *command, const limit_terms_t *terms,
		       const model_t *model, limit_t *limit)
{
	char *name = arena_strdup(command->arena, terms->limit),
	     *amount = strrchr(name, ':');
	int status;

	if (!amount)
		return fail(
			STATUS_USAGE,
			"--limit is \"%s\"; write it as in power/hall:600kW",
			terms->limit);
	*amount++ = '\0';
	if ((status = limit_read_layer(model, name, limit)) ||
	    (status = limit_read_count(model, amount, limit)))
		return status;
	return limit_read_shed(model, terms->shed, false, limit);
}

/* Sets the seconds after the epoch. A time of day is the next such. */
static int read_start(const char *text, const scenario_t *scenario,
		      int64_t *start)
{
	struct tm parts = { 0 };
	const char *end = text ? strptime(text, "%H:%M", &parts) : NULL;

	*start = 0;
	if (end && *end)
		end = strptime(end, ":%S", &parts);
	if (end && !*end)
		*start = (parts.tm_hour * 3600 + parts.tm_min * 60 +
			  parts.tm_sec + DAY - scenario->first_step % DAY) %
			 DAY;
	else if (text &&
		 (limit_is_time_of_day(text) || !value_period(text, start)))
		return fail(
			STATUS_USAGE,
			"--from is \"%s\"; give a time of day such as 16:00, or a duration such as 3d, 12h or 1-12:00:00",
			text);
	return STATUS_OK;
}

/* It is widened to whole steps. */
static int read_times(const limit_terms_t *terms, const scenario_t *scenario,
		      limit_t *limit)
{
	time_t step = scenario->step, length;
	int64_t start;

	if (read_start(terms->from, scenario, &start) ||
	    limit_read_duration(terms->duration, &length))
		return STATUS_USAGE;
	limit->start =
		scenario->first_step + MIN(start, LAST_STEP) / step * step;
	limit->end =
		length ? scenario->first_step +
				 divide_up(MIN(start + length, LAST_STEP + 1),
					   step) *
					 step
		       : LIMIT_ENDLESS;
	if (limit_read_repeat(terms, length ? limit->end - limit->start : 0,
			      scenario->first_step, limit))
		return STATUS_USAGE;
	limit->start = MAX(limit->start, scenario->first_step);
	return STATUS_OK;
}

static int add_limit(const command_t *command, const limit_terms_t *terms,
		     scenario_t *scenario)
{
	limit_t *limit = ARENA_PUSH(command->arena, scenario->limits,
				    scenario->limit_count);
	int status;

	*limit = (limit_t) { 0 };
	scenario->limits_shed |= terms->shed;
	status = read_amount(command, terms, scenario->model, limit);
	return status ? status : read_times(terms, scenario, limit);
}

/*
 * With limits, the replay begins on the history's day of the week and at its
 * minute.
 */
int limits_read(const command_t *command, scenario_t *scenario)
{
	const limit_terms_t *last = &command->terms;
	int status = STATUS_OK;

	setenv("TZ", "UTC0", true);
	tzset();
	scenario->first_step =
		CLOCK_START + DAY +
		divide_up(-scenario->history->earliest, DAY) * DAY;
	if (!last->limit)
		return last->from || last->duration || last->shed ||
				       last->repeat
			       ? fail(STATUS_USAGE,
				      "--from, --for, --repeat and --shed are those of a --limit; give one")
			       : STATUS_OK;
	scenario->first_step +=
		((scenario->history->origin - scenario->first_step) % WEEK +
		 WEEK) %
		WEEK / 60 * 60;
	for (int i = 0; !status && i < command->earlier_count; i++)
		status = add_limit(command, &command->earlier_terms[i],
				   scenario);
	return status ? status : add_limit(command, last, scenario);
}
