/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/view/view.h"

#include "src/common/job_state_reason.h"
#include "src/common/slurm_protocol_defs.h"
#include "src/common/uid.h"

static charge_t charge_of(view_t *view, const request_t *request,
			  const ints_t *nodes)
{
	charge_t charge;

	charge_compute(view->model, request, nodes, NULL, &charge, NULL);
	return view_keep(view, &charge);
}

/* By node: what the meter's claims add to the prices. */
static const int *overdraws_of(const view_t *view, const request_t *request,
			       const job_t *job)
{
	const demand_t *demand = request_find(request, view->model->enforced);
	int *over = ARENA_NEW(view->arena, int, job->node_ids.count);

	if (!job->meter.claims || !demand || !demand->prices ||
	    view->model->meter.resource != view->model->enforced)
		return NULL;
	for (int i = 0; i < job->node_ids.count; i++)
		over[i] = MAX(job->meter.claims[i] - demand->prices[i], 0);
	return over;
}

/* What the job counts as, where its nodes or the meter have changed that. */
static void read_claim(view_t *view, const char *comment, request_t *request,
		       const ints_t *nodes, job_t *job)
{
	const model_t *model = view->model;
	const int *unheld =
		record_read_unheld(view->arena, model, comment, nodes);

	job->is_metered = model->meter.resource != NONE &&
			  record_read_meter(view->arena, model, comment, nodes,
					    &job->meter) &&
			  job->meter.claim != NONE;
	request_add_unheld(view->arena, model, request, unheld, nodes->count);
	job->unheld = unheld;
	job->overdraws = overdraws_of(view, request, job);
	for (int i = 0; unheld && i < nodes->count; i++)
		view->nodes[nodes->at[i]].is_unheld |= unheld[i] > 0;
	for (int i = 0; job->meter.claims && i < request->count; i++) {
		if (model_is_metered(model, request->at[i].resource))
			request->at[i].prices = job->meter.claims;
	}
	job->held = unheld || job->meter.claims
			    ? charge_of(view, request, nodes)
			    : job->charge;
}

static void read_charge(view_t *view, const slurm_job_info_t *job,
			job_t *result)
{
	ints_t nodes = { 0 };
	request_t request;

	request_read(view->model, job->licenses, &request);
	if ((!request.count && !record_is_in(job->system_comment)) ||
	    !job->nodes || !*job->nodes ||
	    !view_expand(view, job->nodes, &nodes))
		return;
	result->node_ids = nodes;
	record_recall(view->arena, view->model, job->system_comment, &nodes,
		      &request);
	request_complete(view->model, job->system_comment, &request);
	request_add_metered(view->arena, view->model, &request, nodes.count);
	result->charge = charge_of(view, &request, &nodes);
	result->price_count =
		view_note_prices(view, &request, nodes.count, &result->prices);
	read_claim(view, job->system_comment, &request, &nodes, result);
}

static job_t read_job(view_t *view, const slurm_job_info_t *job)
{
	job_t result = {
		.id = COMPAT_JOB_ID(job),
		.name = plain(view->arena, job->name),
		.user = plain(
			view->arena,
			arena_adopt(view->arena, uid_to_string(job->user_id))),
		.state = job_state_string(job->job_state),
		.reason = plain(view->arena,
				job->state_desc ? job->state_desc
						: job_state_reason_string(
							  job->state_reason)),
		.comment = plain(view->arena, job->system_comment),
		.pending = IS_JOB_PENDING(job),
		.has_nodes = IS_JOB_RUNNING(job) || IS_JOB_SUSPENDED(job) ||
			     IS_JOB_COMPLETING(job),
		.is_completing = IS_JOB_COMPLETING(job),
		.is_suspended = IS_JOB_SUSPENDED(job),
		.has_preempt_mode = job->preemptable_time,
		.may_requeue = job->batch_flag && job->requeue,
		.qos = plain(view->arena, job->qos),
		.partition = plain(view->arena, job->partition),
		.leader =
			job->het_job_id ? job->het_job_id : COMPAT_JOB_ID(job),
		.priority = job->priority,
		.cpus = job->num_cpus,
		.nodes = job->num_nodes,
		.time_limit = job->time_limit < NO_VAL
				      ? 60 * (time_t) job->time_limit
				      : 0,
		.licences = IS_JOB_PENDING(job) && job->licenses
				    ? arena_strdup(view->arena, job->licenses)
				    : NULL,
		.start = job->start_time,
		.end = job->end_time,
		.reservation = arena_strdup(view->arena, job->resv_name),
	};

	if (result.has_nodes)
		read_charge(view, job, &result);
	result.range = record_read_range(view->arena, view->model,
					 job->system_comment, &result.node_ids);
	if (result.range.asked)
		result.throttle = record_read_throttle(job->system_comment);
	return result;
}

static int largest_first(const void *left, const void *right)
{
	const holder_t *a = left, *b = right;

	return a->amount != b->amount ? ORDER(b->amount, a->amount)
				      : ORDER(a->job->id, b->job->id);
}

static void find_holders(view_t *view)
{
	FOR_EACH (layer_use_t, usage, view->layers, view->model->layer_count)
		usage->charged = usage->overrun = usage->holder_count = 0;
	FOR_EACH (const job_t, job, view->jobs, view->job_count) {
		for (int i = 0; i < job->charge.count; i++) {
			layer_use_t *usage =
				&view->layers[job->charge.at[i].layer];

			usage->charged += job->charge.at[i].amount +
					  job->held.at[i].amount -
					  job->held_at[AT_PLANNED].at[i].amount;
			if (job->end < view->now && !job->is_completing &&
			    !job->is_suspended)
				usage->overrun += job->held.at[i].amount;
			*ARENA_PUSH(view->arena, usage->holders,
				    usage->holder_count) =
				(holder_t) { job, job->held.at[i].amount };
		}
	}
	for (int i = 0; i < view->model->layer_count; i++) {
		if (view->layers[i].holder_count)
			qsort(view->layers[i].holders,
			      view->layers[i].holder_count, sizeof(holder_t),
			      largest_first);
	}
}

/* A job that is held is not waiting for the layer, whatever it last met. */
static void count_waiting(view_t *view, const job_t *job)
{
	wait_t wait;

	if (!job->pending || !job->priority ||
	    !record_read_wait(view->model, job->comment, &wait))
		return;
	if (wait.at_layer) {
		view->layers[wait.shortfall.layer].waiting_jobs++;
		view->layers[wait.shortfall.layer].waiting_demand +=
			wait.shortfall.need;
	}
	xfree(wait.text);
	xfree(wait.terms);
}

void live_add_jobs(view_t *view, const job_info_msg_t *jobs)
{
	view->jobs = ARENA_NEW(view->arena, job_t, jobs->record_count);
	for (uint32_t i = 0; i < jobs->record_count; i++)
		view->jobs[view->job_count++] =
			read_job(view, &jobs->job_array[i]);
	shares_find_claims(view);
	find_holders(view);
	for (int i = 0; i < view->job_count; i++)
		count_waiting(view, &view->jobs[i]);
}

void live_count_at(view_t *view, share_basis_t basis)
{
	FOR_EACH (job_t, job, view->jobs, view->job_count) {
		for (int i = 0; i < job->held.count; i++)
			view->layers[job->held.at[i].layer].used +=
				job->held_at[basis].at[i].amount -
				job->held.at[i].amount;
		job->held = job->held_at[basis];
	}
	find_holders(view);
}
