/* SPDX-License-Identifier: GPL-2.0-or-later */
/* strata limit: lowers a layer's count for a time. */

#include "cli/limit/limit.h"
#include "src/common/parse_time.h"

#define NAME_TRIES 20
#define SETTLE_TRIES 50
#define SETTLE_MICROSECONDS 100000

static int check_usage(const command_t *command)
{
	const limit_terms_t *terms = &command->terms;
	bool has_terms = terms->from || terms->duration || command->until ||
			 terms->shed || terms->repeat || command->name;

	if (command->list && (command->clear || has_terms || command->dry_run ||
			      command->operand_count))
		return fail(STATUS_USAGE, "--list takes nothing but --json");
	if (command->clear && (has_terms || command->operand_count != 1))
		return fail(
			STATUS_USAGE,
			"--clear takes one RESOURCE/LAYER, or the name of a limit");
	if (command->all && !command->clear)
		return fail(STATUS_USAGE, "--all goes with --clear");
	if (!command->list && !command->clear && command->operand_count < 2)
		return fail(
			STATUS_USAGE,
			"limit needs RESOURCE/LAYER and an amount; see --help");
	if (terms->duration && command->until)
		return fail(STATUS_USAGE,
			    "give --for or --until, and not both");
	return STATUS_OK;
}

static int read_name(const char *name, limit_t *limit)
{
	bool is_plain = !name || (isalnum((unsigned char) *name) &&
				  strlen(name) < sizeof(limit->label));

	for (const char *c = name; c && *c; c++)
		is_plain &= isalnum((unsigned char) *c) || strchr("_.-", *c);
	if (!is_plain)
		return fail(
			STATUS_USAGE,
			"--name is \"%.80s\"; give up to %zu letters, digits and marks among _.-, with a letter or digit first",
			name, sizeof(limit->label) - 1);
	snprintf(limit->label, sizeof(limit->label), "%s", name ? name : "");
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
	time_t length;

	limit->start = now;
	limit->end = LIMIT_ENDLESS;
	if (read_time("--from", command->terms.from, &limit->start) ||
	    read_time("--until", command->until, &limit->end) ||
	    limit_read_duration(command->terms.duration, &length))
		return STATUS_USAGE;
	if (length >= LIMIT_ENDLESS - 1 - limit->start)
		return fail(
			STATUS_USAGE,
			"--for is \"%.40s\", which is too long; give a duration of years at most",
			command->terms.duration);
	if (length)
		limit->end = limit->start + length;
	else if (command->until)
		length = clock_local(limit->end) - clock_local(limit->start);
	if (length <= 0 && limit_is_time_of_day(command->until))
		length = length % DAY + DAY;
	if (limit_read_repeat(&command->terms, length, now, limit))
		return STATUS_USAGE;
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

	for (int i = 0; i < view->stored_count; i++) {
		const char *name = view->stored[i].reservation;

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

static int64_t capacity_now(const view_t *view, int layer)
{
	int64_t capacity = view->model->layers[layer].capacity;
	time_t now = time(NULL);
	limit_t window;

	FOR_EACH (const limit_t, limit, view->stored, view->stored_count) {
		if (limit->layer == layer &&
		    limit_next_window(limit, now, &window) &&
		    limit_is_in_force(&window, now))
			capacity = MIN(capacity,
				       limit_capacity(view->model, limit));
	}
	return capacity;
}

/*
 * A limit binds at once, but its row follows a moment later; the next command
 * should see it.
 */
static void await_row(const command_t *command, const view_t *view, int layer)
{
	for (int i = 0;
	     !command->dry_run && view->rows_have_limits && layer != NONE &&
	     i < SETTLE_TRIES &&
	     live_capacity(view->model, layer) != capacity_now(view, layer);
	     i++)
		usleep(SETTLE_MICROSECONDS);
}

typedef bool (*limit_test_fn)(const limit_t *stored, const void *context);

/*
 * Deletes the stored limits that pass the test, and moves them to the end of
 * the view's.
 */
static int lift(const command_t *command, view_t *view, limit_test_fn goes,
		const void *context)
{
	for (int i = view->stored_count - 1; i >= 0; i--) {
		reservation_name_msg_t which = {
			(char *) view->stored[i].reservation
		};

		if (!goes(&view->stored[i], context))
			continue;
		if (!command->dry_run && slurm_delete_reservation(&which) &&
		    errno != ESLURM_RESERVATION_INVALID)
			return refused("clear", errno);
		view->stored_count--;
		SWAP(view->stored[i], view->stored[view->stored_count]);
	}
	return STATUS_OK;
}

/* It has the same name; or neither has one, and they come to the same. */
static bool is_replaced(const limit_t *stored, const void *context)
{
	const limit_t *added = context;
	time_t now = time(NULL);
	limit_t old, new;

	if (*added->label || *stored->label)
		return !strcmp(added->label, stored->label);
	return limit_next_window(stored, now, &old) &&
	       limit_next_window(added, now, &new) &&
	       old.layer == new.layer &&old.count == new.count &&old.repeat ==
		       new.repeat &&
	       !old.shed == !new.shed &&MAX(old.start, now) ==
		       MAX(new.start, now) &&
	       old.end == new.end;
}

/*
 * An amount may have a space before its unit. The new limit holds before the
 * old one goes.
 */
static int set_limit(const command_t *command, view_t *view)
{
	const char *amount = command->operand_count > 2
				     ? arena_printf(command->arena, "%s %s",
						    command->operands[1],
						    command->operands[2])
				     : command->operands[1];
	time_t now = time(NULL);
	limit_t limit = { 0 };
	int status;

	if ((status = limit_read_layer(view->model, command->operands[0],
				       &limit)) ||
	    (status = limit_read_count(view->model, amount, &limit)) ||
	    (status = limit_read_shed(view->model, command->terms.shed,
				      command->dry_run, &limit)) ||
	    (status = read_name(command->name, &limit)) ||
	    (status = read_times(command, now, &limit)) ||
	    (!command->dry_run && (status = reserve(view, &limit))) ||
	    (status = lift(command, view, is_replaced, &limit)))
		return status;
	*ARENA_PUSH(view->arena, view->stored, view->stored_count) = limit;
	await_row(command, view, limit.layer);
	windows_of_limits(view, now);
	limit_next_window(&view->stored[view->stored_count - 1], now, &limit);
	limit_report_new(command, view, &limit, now);
	return STATUS_OK;
}

/* By name, since the files may no longer have the layer. */
static bool is_cleared(const limit_t *stored, const void *context)
{
	const command_t *command = context;
	const char *name = command->operands[0];

	if (!strcmp(name, stored->name))
		return command->all || stored->layer == NONE ||
		       !(*stored->label || stored->repeat);
	return (*name && !strcmp(name, stored->label)) ||
	       !strcmp(name, stored->reservation);
}

static int clear_limits(const command_t *command, view_t *view)
{
	const char *name = command->operands[0];
	int all = view->stored_count, staying = 0;
	limit_t limit;

	if (lift(command, view, is_cleared, command))
		return STATUS_FAULT;
	if (all == view->stored_count && view->limits_hidden)
		return fail(
			STATUS_FAULT,
			"the limits are private, and you can see none to clear");
	if (all == view->stored_count && !strchr(name, LAYER_SEPARATOR))
		return fail(
			STATUS_FAULT,
			"there is no limit named \"%.80s\"; see --list, or give a RESOURCE/LAYER",
			name);
	FOR_EACH (const limit_t, stored, view->stored, view->stored_count)
		staying += !strcmp(name, stored->name);
	if (all == view->stored_count &&
	    limit_read_layer(view->model, name, &limit))
		return STATUS_FAULT;
	if (all > view->stored_count)
		await_row(command, view,
			  view->stored[view->stored_count].layer);
	if (all)
		view->stored += view->stored_count;
	view->stored_count = all - view->stored_count;
	limit_report_list(command, view, staying);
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
		limit_report_list(command, view, 0);
	else
		status = command->clear ? clear_limits(command, view)
					: set_limit(command, view);
	view_close(view);
	return status;
}
