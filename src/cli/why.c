/* SPDX-License-Identifier: GPL-2.0-or-later */
/* strata why: the controller's reason for a wait, and who is behind it. */
#include "cli/charges.h"
#include "ledger/record.h"
#include "util/number.h"

#define HOLDERS_SHOWN 10

typedef struct {
	const job_t *job;
	char *reason; /* Strata's, or NULL */
	bool at_layer; /* if so, the rest is set */
	shortfall_t shortfall;
	usage_t *usage;
	int64_t unseen; /* held by jobs that the user may not see */
	int64_t set_aside; /* for reservations, and jobs ahead */
	time_t frees; /* when visible holders free enough, or 0 */
} finding_t;

static int soonest_first(const void *left, const void *right)
{
	const job_t *a = ((const holder_t *) left)->job,
		    *b = ((const holder_t *) right)->job;

	return a->end != b->end ? ORDER(a->end, b->end) : ORDER(a->id, b->id);
}

static void study_layer(finding_t *finding)
{
	usage_t *usage = finding->usage;
	int64_t free = usage->capacity - usage->used;
	int64_t lacking =
		finding->shortfall.need - MIN(finding->shortfall.room, free);

	if (usage->holder_count)
		qsort(usage->holders, usage->holder_count, sizeof(holder_t),
		      soonest_first);
	finding->set_aside = MAX(free - finding->shortfall.room, 0);
	finding->unseen = usage->used;
	for (int i = 0; i < usage->holder_count; i++) {
		finding->unseen -= usage->holders[i].amount;
		lacking -= usage->holders[i].amount;
		if (lacking <= 0 && !finding->frees)
			finding->frees = usage->holders[i].job->end;
	}
	finding->unseen = MAX(finding->unseen, 0);
}

static void print_layer(const view_t *view, const finding_t *finding)
{
	const usage_t *usage = finding->usage;

	printf("It is %" PRId64 " short. Jobs hold %" PRId64
	       " of the layer's %" PRId64 "%s\n",
	       finding->shortfall.need - finding->shortfall.room, usage->used,
	       usage->capacity, usage->used ? ":" : ".");
	for (int i = 0; i < MIN(usage->holder_count, HOLDERS_SHOWN); i++) {
		const job_t *job = usage->holders[i].job;

		printf("  %" PRId64 " by job %u (%s, %s), until %s\n",
		       usage->holders[i].amount, job->id, job->name, job->user,
		       time_text(view->arena, job->end));
	}
	if (usage->holder_count > HOLDERS_SHOWN)
		printf("  and %d jobs that end later\n",
		       usage->holder_count - HOLDERS_SHOWN);
	if (finding->unseen)
		printf("  %" PRId64
		       " by jobs that you cannot see, or that are ending\n",
		       finding->unseen);
	if (finding->set_aside)
		printf("Another %" PRId64
		       " is kept for reservations or for jobs ahead of it.\n",
		       finding->set_aside);
	if (finding->frees)
		printf("By their time limits, enough is free at %s.\n",
		       time_text(view->arena, finding->frees));
}

static void print_text(const view_t *view, const finding_t *finding)
{
	const job_t *job = finding->job;

	if (!job->pending) {
		printf("Job %u does not wait: it is %s.\n", job->id,
		       job->state);
		print_charge(view->model, &job->charge);
		return;
	}
	printf("Job %u waits (%s): %s.\n", job->id, job->reason,
	       finding->reason ? finding->reason
			       : "no switch, block or layer holds it");
	if (finding->at_layer)
		print_layer(view, finding);
	if (job->start)
		printf("Slurm expects to start it at %s.\n",
		       time_text(view->arena, job->start));
}

static void print_json(const view_t *view, const finding_t *finding)
{
	const job_t *job = finding->job;
	json_object *report = report_create();

	put_number(report, "job", job->id);
	put_text(report, "state", job->state);
	put_text(report, "reason", job->reason);
	put_text(report, "message", finding->reason);
	put_time(report, "start", job->start);
	put_charge(report, view->model, &job->charge);
	if (finding->at_layer) {
		json_object *limit =
			put_limit(report, view->model, &finding->shortfall);
		json_object *holders = put_list(limit, "holders");

		for (int i = 0; i < finding->usage->holder_count; i++)
			put_holder(holders, &finding->usage->holders[i]);
		put_number(limit, "unseen", finding->unseen);
		put_number(limit, "set_aside", finding->set_aside);
		put_time(limit, "frees", finding->frees);
	}
	report_print(report);
}

static void explain(const command_t *command, const view_t *view,
		    const job_t *job)
{
	finding_t finding = { job, job->pending ? record_reason(job->comment)
						: NULL };

	finding.at_layer =
		finding.reason && shortfall_parse(view->model, finding.reason,
						  &finding.shortfall);
	if (finding.at_layer) {
		finding.usage = &view->layers[finding.shortfall.layer];
		study_layer(&finding);
	}
	if (command->json)
		print_json(view, &finding);
	else
		print_text(view, &finding);
	xfree(finding.reason);
}

int command_why(const command_t *command)
{
	const job_t *job = NULL;
	view_t *view;
	int64_t id;

	if (!command->operand_count ||
	    number_parse(command->operands[0], UINT32_MAX, &id))
		return fail(STATUS_USAGE,
			    "why needs a job's number, as in squeue -O JobID");
	if (!(view = view_open(command)))
		return STATUS_FAULT;
	for (int i = 0; i < view->job_count; i++) {
		if (view->jobs[i].id == id)
			job = &view->jobs[i];
	}
	if (job)
		explain(command, view, job);
	view_close(view);
	return job ? STATUS_OK
		   : fail(STATUS_FAULT,
			  "there is no job %" PRId64 " that you can see", id);
}
