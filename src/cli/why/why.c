/* SPDX-License-Identifier: GPL-2.0-or-later */
/* strata why: the controller's reason for a wait, and who is behind it. */
#include "cli/why/why.h"

#define HOLDERS_SHOWN 10

/* Backfill rounds its times, by default to this. */
#define SLACK_SECONDS 60

typedef struct {
	const job_t *job;
	const price_note_t *prices;
	int price_count;
	ledger_t *ledger;
	wait_t wait; /* with no text if Strata gives none */
	shed_note_t shed;
	time_t start; /* that is expected, or 0 */
	bool has_components;

	/* If it waits at a layer. */
	layer_use_t *usage;
	int64_t unseen; /* held by jobs that the user may not see */
	int64_t set_aside; /* for reservations, and jobs ahead */
	time_t frees; /* when the layer has room for its whole run, or 0 */
} reason_t;

static int soonest_first(const void *left, const void *right)
{
	const job_t *a = ((const holder_t *) left)->job,
		    *b = ((const holder_t *) right)->job;

	return a->end != b->end ? ORDER(a->end, b->end) : ORDER(a->id, b->id);
}

/*
 * The first end of a job or a window that leaves it room in the layer. Other
 * layers and the topology may still hold it, so that counts only if the
 * controller has found a start, and not before that.
 */
static time_t find_frees(const view_t *view, const reason_t *reason)
{
	const layer_use_t *usage = reason->usage;
	const shortfall_t *shortfall = &reason->wait.shortfall;
	int64_t *room =
		ARENA_NEW(view->arena, int64_t, view->model->layer_count);
	time_t first = 0;

	for (int i = 0; i < usage->holder_count + view->window_count; i++) {
		time_t end =
			i < usage->holder_count
				? usage->holders[i].job->end
				: view->windows[i - usage->holder_count].end;

		if (!end || end > reason->start + SLACK_SECONDS ||
		    (first && end >= first))
			continue;
		view_room(view, reason->ledger, reason->job, end,
			  reason->job->time_limit, room);
		if (room[shortfall->layer] >= shortfall->need)
			first = end;
	}
	return first >= reason->start - SLACK_SECONDS ? first : 0;
}

static void study_layer(const view_t *view, reason_t *reason)
{
	layer_use_t *usage = reason->usage;

	if (usage->holder_count)
		qsort(usage->holders, usage->holder_count, sizeof(holder_t),
		      soonest_first);
	reason->set_aside = MAX(
		usage->capacity - usage->used - reason->wait.shortfall.room, 0);
	reason->unseen = usage->used - usage->stray;
	for (int i = 0; i < usage->holder_count; i++)
		reason->unseen -= usage->holders[i].amount;
	reason->unseen = MAX(reason->unseen, 0);
	reason->frees = reason->start ? find_frees(view, reason) : 0;
}

/* Components start together, at the latest of their starts, or not at all. */
static void study_start(const view_t *view, reason_t *reason)
{
	reason->start = reason->job->start;
	for (const job_t *job = view->jobs;
	     reason->job->pending && job < view->jobs + view->job_count;
	     job++) {
		if (job->leader != reason->job->leader || job == reason->job)
			continue;
		reason->has_components = true;
		reason->start = reason->start && job->start
					? MAX(reason->start, job->start)
					: 0;
	}
}

/* A window on its layer that the job would meet, if it started now. */
static bool is_in_the_way(const view_t *view, const reason_t *reason,
			  const layer_window_t *window)
{
	const job_t *job = reason->job;

	return window->layer == reason->wait.shortfall.layer &&
	       xstrcmp(window->reservation, job->reservation) != 0 &&
	       (!job->time_limit ||
		window->start < view->now + job->time_limit);
}

static void print_ahead(const view_t *view, const reason_t *reason)
{
	for (int i = 0, shown = 0;
	     i < view->window_count && shown < HOLDERS_SHOWN; i++) {
		if (!is_in_the_way(view, reason, &view->windows[i]))
			continue;
		printf("%s.\n", window_text(view, &view->windows[i]));
		shown++;
	}
	if (reason->wait.planned_for)
		printf("Job %u, ahead of it, has a plan for some of the layer.\n",
		       reason->wait.planned_for);
}

static void print_layer(const view_t *view, const reason_t *reason)
{
	const layer_use_t *usage = reason->usage;
	const shortfall_t *shortfall = &reason->wait.shortfall;
	const char *unit = view->model->resources[shortfall->resource].unit;

	printf("It is %s short. Jobs hold %s of the layer's %s%s\n",
	       amount_text(shortfall->need - shortfall->room, unit).text,
	       amount_text(usage->used - usage->stray, unit).text,
	       amount_text(usage->capacity, unit).text,
	       usage->used ? ":" : ".");
	for (int i = 0; i < MIN(usage->holder_count, HOLDERS_SHOWN); i++) {
		const job_t *job = usage->holders[i].job;

		printf("  %s by job %u (%s, %s), until %s\n",
		       amount_text(usage->holders[i].amount, unit).text,
		       job->id, job->name, job->user,
		       time_text(view->arena, job->end));
	}
	if (usage->holder_count > HOLDERS_SHOWN)
		printf("  and %d jobs that end later\n",
		       usage->holder_count - HOLDERS_SHOWN);
	if (usage->stray)
		printf("  and nodes draw %s with no job to count it against\n",
		       amount_text(usage->stray, unit).text);
	if (reason->unseen)
		printf("  %s by jobs that you cannot see, or that are ending\n",
		       amount_text(reason->unseen, unit).text);
	if (reason->set_aside)
		printf("Another %s is kept for reservations or for jobs ahead of it.\n",
		       amount_text(reason->set_aside, unit).text);
	print_ahead(view, reason);
	if (reason->frees)
		printf("By their time limits, enough is free at %s.\n",
		       time_text(view->arena, reason->frees));
}

static bool is_for_tight(const wait_t *wait)
{
	return wait->tight.levels || wait->tight.leaves;
}

static void print_bound(const view_t *view, const awaited_t *tight)
{
	if (tight->until)
		printf("From %s it takes any place.\n",
		       time_text(view->arena, tight->until));
	else
		puts("That wait has no bound; scontrol update Switches=0 ends it.");
}

static void put_tight(json_object *object, const awaited_t *tight)
{
	put_number(object, "level",
		   tight->levels ? tight->levels - 1 : UNLIMITED);
	put_number(object, "leaves", tight->leaves ? tight->leaves : UNLIMITED);
	put_time(object, "until", tight->until);
}

static void print_shed(const view_t *view, const shed_note_t *shed)
{
	if (!shed->at)
		return;
	printf("Strata shed it at %s: %s.\n", time_text(view->arena, shed->at),
	       shed->why);
	if (shed->price > 0)
		printf("It was seen to draw %d W on a node, and pays at least that; scontrol update Licenses= clears it.\n",
		       shed->price);
}

static void print_start(const view_t *view, const reason_t *reason)
{
	if (reason->start)
		printf("Slurm expects to start it at %s.\n",
		       time_text(view->arena, reason->start));
	else if (reason->has_components)
		puts("No start has been found at which all its components fit together.");
	else if (reason->wait.at_layer)
		puts("No start has been found for it.");
}

static void print_text(const view_t *view, const reason_t *reason)
{
	const job_t *job = reason->job;

	if (!job->pending) {
		printf("Job %u does not wait: it is %s.\n", job->id,
		       job->state);
		print_charge(view->model, &job->charge);
		print_prices(view, reason->prices, reason->price_count);
		print_share(view, job);
		print_shed(view, &reason->shed);
		return;
	}
	printf("Job %u waits (%s): %s.\n", job->id, job->reason,
	       reason->wait.text
		       ? reason->wait.text
		       : "no switch, block or layer is known to hold it");
	print_prices(view, reason->prices, reason->price_count);
	if (reason->wait.at_layer)
		print_layer(view, reason);
	if (is_for_tight(&reason->wait))
		print_bound(view, &reason->wait.tight);
	print_start(view, reason);
	print_shed(view, &reason->shed);
}

static void print_json(const view_t *view, const reason_t *reason)
{
	const job_t *job = reason->job;
	json_object *report = report_create();

	put_number(report, "job", job->id);
	put_text(report, "state", job->state);
	put_text(report, "reason", job->reason);
	put_text(report, "message", reason->wait.text);
	put_time(report, "start", reason->start);
	if (reason->shed.at) {
		json_object *shed = put_object(report, "shed");

		put_time(shed, "at", reason->shed.at);
		put_text(shed, "message", reason->shed.why);
		put_number(shed, "price",
			   reason->shed.price > 0 ? reason->shed.price
						  : UNLIMITED);
	}
	put_share(report, view, job);
	put_charge(report, view->model, &job->charge);
	put_prices(report, view, reason->prices, reason->price_count);
	if (reason->wait.planned_for)
		put_number(report, "planned_for", reason->wait.planned_for);
	if (is_for_tight(&reason->wait))
		put_tight(put_object(report, "tight"), &reason->wait.tight);
	if (reason->wait.at_layer) {
		json_object *limit =
			put_limit(report, view->model, &reason->wait.shortfall);
		json_object *holders = put_list(limit, "holders");
		json_object *windows = put_list(limit, "windows");

		for (int i = 0; i < reason->usage->holder_count; i++)
			put_holder(holders, &reason->usage->holders[i]);
		put_number(limit, "unseen", reason->unseen);
		put_number(limit, "stray", reason->usage->stray);
		put_number(limit, "set_aside", reason->set_aside);
		put_time(limit, "frees", reason->frees);
		for (int i = 0; i < view->window_count; i++) {
			if (is_in_the_way(view, reason, &view->windows[i]))
				window_put(windows, view, &view->windows[i]);
		}
	}
	report_print(report);
}

static void explain(const command_t *command, const view_t *view,
		    const job_t *job)
{
	reason_t reason = { job, job->prices, job->price_count,
			    ledger_create(view->model) };
	price_note_t note;

	reason.shed = record_read_shed(job->comment);
	/* Hidden jobs may be inside the reservations. */
	view_fill_ledger(view, !view->jobs_hidden, reason.ledger);
	study_start(view, &reason);
	if (job->pending)
		record_read_wait(view->model, job->comment, &reason.wait);
	if (job->pending && !reason.wait.text)
		untried_job_wait(view, reason.ledger, job, &reason.wait);
	if (reason.wait.at_layer) {
		reason.usage = &view->layers[reason.wait.shortfall.layer];
		study_layer(view, &reason);
	}
	if (reason.wait.at_layer && reason.wait.terms) {
		note = (price_note_t) { reason.wait.shortfall.resource,
					reason.wait.price, reason.wait.terms };
		reason.prices = &note;
		reason.price_count = 1;
	}
	if (command->json)
		print_json(view, &reason);
	else
		print_text(view, &reason);
	xfree(reason.wait.text);
	xfree(reason.wait.terms);
	ledger_destroy(reason.ledger);
}

int command_why(const command_t *command)
{
	const job_t *job = NULL;
	view_t *view;
	job_name_t name;
	uint32_t id;

	if (!command->operand_count ||
	    !job_name_read(command->operands[0], &name))
		return fail(
			STATUS_USAGE,
			"why needs a job as squeue prints it, such as 12, 12_3 or 12+1");
	if (!(view = view_open(command, SEE_ALL_NODES)))
		return STATUS_FAULT;
	live_count_at(view, AT_PLANNED);
	id = job_name_find(&name);
	for (int i = 0; i < view->job_count; i++) {
		if (view->jobs[i].id == id)
			job = &view->jobs[i];
	}
	if (job)
		explain(command, view, job);
	view_close(view);
	return job ? STATUS_OK
		   : fail(STATUS_FAULT, "there is no job %s that you can see",
			  command->operands[0]);
}
