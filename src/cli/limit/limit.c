/* SPDX-License-Identifier: GPL-2.0-or-later */
/* strata limit: lowers a layer's count for a time. */

#include "cli/limit/limit.h"
#include "workload/workload.h"
#include "src/common/parse_time.h"

#define NAME_TRIES 20
#define SETTLE_TRIES 50
#define SETTLE_MICROSECONDS 100000

static int check_usage(const command_t *command)
{
	bool has_terms = command->from || command->duration || command->until ||
			 command->shed;

	if (command->list && (command->clear || has_terms || command->dry_run ||
			      command->operand_count))
		return fail(STATUS_USAGE, "--list takes nothing but --json");
	if (command->clear && (has_terms || command->operand_count != 1))
		return fail(
			STATUS_USAGE,
			"--clear takes one RESOURCE/LAYER, and lifts all its limits");
	if (!command->list && !command->clear && command->operand_count < 2)
		return fail(
			STATUS_USAGE,
			"limit needs RESOURCE/LAYER and an amount; see --help");
	if (command->duration && command->until)
		return fail(STATUS_USAGE,
			    "give --for or --until, and not both");
	return STATUS_OK;
}

static int read_time(const char *option, const char *text, time_t *time)
{
	if (!text ||
	    ((*time = parse_time(text, 0)) > 0 && *time < LIMIT_ENDLESS - 1))
		return STATUS_OK;
	return fail(
		STATUS_USAGE,
		"%s is \"%.40s\"; give a time as for scontrol, such as 18:00, now+1hour or 2030-07-01T16:00",
		option, text);
}

static int read_times(const command_t *command, time_t now, limit_t *limit)
{
	int64_t seconds;

	limit->start = now;
	limit->end = LIMIT_ENDLESS;
	if (read_time("--from", command->from, &limit->start) ||
	    read_time("--until", command->until, &limit->end))
		return STATUS_USAGE;
	if (command->duration &&
	    (!value_period(command->duration, &seconds) || !seconds ||
	     seconds >= LIMIT_ENDLESS - 1 - limit->start))
		return fail(
			STATUS_USAGE,
			"--for is \"%.40s\"; give a duration, such as 90, which is minutes, 2h or 1-12:00:00",
			command->duration);
	if (command->duration)
		limit->end = limit->start + seconds;
	limit->start = MAX(limit->start, now);
	if (limit->end <= limit->start)
		return fail(
			STATUS_USAGE,
			"the limit would end at %s, which is not after its start, %s",
			time_text(command->arena, limit->end),
			time_text(command->arena, limit->start));
	return STATUS_OK;
}

static int refused(const char *verb, int error)
{
	if (error == ESLURM_USER_ID_MISSING || error == ESLURM_ACCESS_DENIED)
		return fail(STATUS_FAULT, "only an operator may %s a limit",
			    verb);
	return fail(STATUS_FAULT, "slurmctld did not %s the limit: %s", verb,
		    slurm_strerror(error));
}

static int reserve(const view_t *view, const limit_t *limit)
{
	int error = ESLURM_RESERVATION_NAME_DUP, number = 0;

	for (int i = 0; i < view->limit_count; i++) {
		const char *name = view->limits[i].reservation;

		if (!strncmp(name, LIMIT_PREFIX, strlen(LIMIT_PREFIX)))
			number = (int) MAX(
				number, MIN(strtol(name + strlen(LIMIT_PREFIX),
						   NULL, 10),
					    INT_MAX / 2));
	}
	for (int i = 1; i <= NAME_TRIES && error == ESLURM_RESERVATION_NAME_DUP;
	     i++)
		error = limit_reserve(view->model, limit, number + i);
	return error ? refused("set", error) : STATUS_OK;
}

/* A limit binds at once, but its row follows a moment later; the next command
 * should see it. */
static void await_row(const view_t *view, int layer, const limit_t *added)
{
	int64_t capacity = view->model->layers[layer].capacity;

	if (!view->rows_have_limits ||
	    (added && !limit_is_in_force(added, time(NULL))))
		return;
	if (added)
		capacity = MIN(view->layers[layer].capacity,
			       limit_capacity(view->model, added));
	for (int i = 0;
	     i < SETTLE_TRIES && live_capacity(view->model, layer) != capacity;
	     i++)
		usleep(SETTLE_MICROSECONDS);
}

/* An amount may have a space before its unit. */
static int set_limit(const command_t *command, view_t *view)
{
	const char *amount = command->operand_count > 2
				     ? arena_printf(command->arena, "%s %s",
						    command->operands[1],
						    command->operands[2])
				     : command->operands[1];
	time_t now = time(NULL);
	limit_t limit;
	int status;

	if ((status = limit_read_layer(view->model, command->operands[0],
				       &limit)) ||
	    (status = limit_read_count(view->model, amount, command->shed,
				       &limit)) ||
	    (status = read_times(command, now, &limit)))
		return status;
	if (!command->dry_run && (status = reserve(view, &limit)))
		return status;
	if (!command->dry_run)
		await_row(view, limit.layer, &limit);
	limit_report_new(command, view, &limit, now);
	return STATUS_OK;
}

/* By name, since the files may no longer have the layer. */
static int clear_limits(const command_t *command, view_t *view)
{
	const char *name = command->operands[0];
	limit_t limit;
	int kept = 0;

	for (int i = 0; i < view->limit_count; i++) {
		reservation_name_msg_t which = {
			(char *) view->limits[i].reservation
		};

		if (strcmp(view->limits[i].name, name) != 0)
			continue;
		if (!command->dry_run && slurm_delete_reservation(&which) &&
		    errno != ESLURM_RESERVATION_INVALID)
			return refused("clear", errno);
		view->limits[kept++] = view->limits[i];
	}
	if (!kept && view->limits_hidden)
		return fail(
			STATUS_FAULT,
			"the limits are private, and you can see none to clear");
	if (!kept && limit_read_layer(view->model, name, &limit))
		return STATUS_FAULT;
	if (kept && !command->dry_run && view->limits->layer != NONE)
		await_row(view, view->limits->layer, NULL);
	view->limit_count = kept;
	limit_report_list(command, view);
	return STATUS_OK;
}

int command_limit(const command_t *command)
{
	int status = check_usage(command);
	view_t *view;

	if (status)
		return status;
	if (!(view = view_open(command, SEE_ALL_NODES)))
		return STATUS_FAULT;
	if (view->resources_hidden)
		status = view_refuse_private();
	else if (command->list)
		limit_report_list(command, view);
	else
		status = command->clear ? clear_limits(command, view)
					: set_limit(command, view);
	view_close(view);
	return status;
}
