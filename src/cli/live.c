/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/live.h"

#include <errno.h>

#include "cli/output.h"
#include "compat/client.h"
#include "ledger/licence.h"
#include "ledger/record.h"
#include "ledger/room.h"
#include "model/move.h"
#include "src/common/job_state_reason.h"
#include "src/common/slurm_protocol_defs.h"
#include "src/common/uid.h"
#include "util/number.h"

static bool unreachable(const char *what)
{
	fail(STATUS_FAULT, "cannot get the %s from slurmctld: %s", what,
	     slurm_strerror(errno));
	return false;
}

static bool read_layers(view_t *view)
{
	license_info_msg_t *rows;
	int found = 0;

	if (slurm_load_licenses(0, &rows, SHOW_ALL))
		return unreachable("licences");
	for (uint32_t i = 0; i < rows->num_lic; i++) {
		const slurm_license_info_t *row = &rows->lic_array[i];
		int layer = licence_layer(view->model, row->name);

		if (layer == NONE)
			continue;
		view->layers[layer].capacity =
			row->total == INFINITE ? UNLIMITED
					       : row->total - row->last_deficit;
		view->layers[layer].used = row->in_use;
		found++;
	}
	slurm_free_license_info_msg(rows);
	if (found < view->model->layer_count)
		fail(STATUS_FAULT,
		     "slurmctld lacks %d of the layers in resources.yaml; switch Strata on, or run scontrol reconfigure",
		     view->model->layer_count - found);
	return found == view->model->layer_count;
}

static void read_node(view_t *view, const node_info_t *node)
{
	const char *places = COMPAT_NODE_TOPOLOGY(node);
	bool is_closed =
		IS_NODE_DRAIN(node) || IS_NODE_COMPLETING(node) ||
		IS_NODE_NO_RESPOND(node) ||
		(node->node_state & (NODE_STATE_RES | NODE_STATE_BLOCKED));

	*view_node(view, node->name) = (presence_t) {
		.known = true,
		.busy = !IS_NODE_IDLE(node) || is_closed,
		.is_shared = IS_NODE_MIXED(node) && !is_closed,
		.weight = node->weight,
		.hardware = { node->cpus_efctv, node->boards, node->sockets,
			      node->cores, node->threads,
			      node->gres ? arena_strdup(view->arena, node->gres)
					 : NULL },
		.cpus_used = compat_cpus_used(node),
		.gres_used = node->gres_used ? arena_strdup(view->arena,
							    node->gres_used)
					     : NULL,
	};
	if (places && *places)
		model_move_node(view->model,
				names_find(&view->model->nodes, node->name),
				places);
}

static bool read_nodes(view_t *view)
{
	node_info_msg_t *nodes;

	if (slurm_load_node(0, &nodes, SHOW_DETAIL | SHOW_MIXED)) {
		view->nodes_hidden = errno == ESLURM_ACCESS_DENIED;
		return view->nodes_hidden || unreachable("nodes");
	}
	for (uint32_t i = 0; i < nodes->record_count; i++) {
		if (nodes->node_array[i].name)
			read_node(view, &nodes->node_array[i]);
	}
	slurm_free_node_info_msg(nodes);
	return true;
}

/* Moves a charge into the view's arena. */
static charge_t keep(view_t *view, charge_t *charge)
{
	charge_t kept = { ARENA_NEW(view->arena, debit_t, charge->count),
			  charge->count };

	for (int i = 0; i < charge->count; i++)
		kept.at[i] = charge->at[i];
	charge_clear(charge);
	return kept;
}

/*
 * The record has all that the job pays, but for what follows another resource.
 */
static void read_charge(view_t *view, const slurm_job_info_t *job,
			const int64_t *room, job_t *result)
{
	charge_t charge = { 0 };
	ints_t nodes = { 0 };
	request_t request;
	char *fault = request_parse(view->model, job->licenses, NULL, &request);

	xfree(fault);
	if ((!request.count && !record_is_in(job->system_comment)) ||
	    !job->nodes || !*job->nodes ||
	    !view_expand(view, job->nodes, &nodes))
		return;
	record_recall(view->arena, view->model, job->system_comment, &nodes,
		      &request);
	request_add_followers(view->model, &request);
	charge_compute(view->model, &request, &nodes, room, &charge, NULL);
	result->charge = keep(view, &charge);
	result->price_count =
		view_note_prices(view, &request, nodes.count, &result->prices);
}

static job_t read_job(view_t *view, const slurm_job_info_t *job,
		      const int64_t *room)
{
	char *user = uid_to_string(job->user_id);
	job_t result = {
		.id = COMPAT_JOB_ID(job),
		.name = plain(view->arena, job->name),
		.user = plain(view->arena, user),
		.state = job_state_string(job->job_state),
		.reason = plain(view->arena,
				job->state_desc ? job->state_desc
						: job_state_reason_string(
							  job->state_reason)),
		.comment = plain(view->arena, job->system_comment),
		.pending = IS_JOB_PENDING(job),
		.start = job->start_time,
		.end = job->end_time,
		.reservation = job->resv_name ? arena_strdup(view->arena,
							     job->resv_name)
					      : NULL,
	};

	xfree(user);
	if (IS_JOB_RUNNING(job) || IS_JOB_SUSPENDED(job) ||
	    IS_JOB_COMPLETING(job))
		read_charge(view, job, room, &result);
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
	for (const job_t *job = view->jobs; job < view->jobs + view->job_count;
	     job++) {
		for (int i = 0; i < job->charge.count; i++) {
			layer_use_t *usage =
				&view->layers[job->charge.at[i].layer];

			*ARENA_PUSH(view->arena, usage->holders,
				    usage->holder_count) =
				(holder_t) { job, job->charge.at[i].amount };
		}
	}
	for (int i = 0; i < view->model->layer_count; i++) {
		if (view->layers[i].holder_count)
			qsort(view->layers[i].holders,
			      view->layers[i].holder_count, sizeof(holder_t),
			      largest_first);
	}
}

static bool read_jobs(view_t *view)
{
	int64_t *room =
		ARENA_NEW(view->arena, int64_t, view->model->layer_count);
	job_info_msg_t *jobs;

	if (slurm_load_jobs(0, &jobs, 0))
		return unreachable("jobs");
	room_when_empty(view->model, room);
	view->jobs = ARENA_NEW(view->arena, job_t, jobs->record_count);
	for (uint32_t i = 0; i < jobs->record_count; i++)
		view->jobs[view->job_count++] =
			read_job(view, &jobs->job_array[i], room);
	slurm_free_job_info_msg(jobs);
	find_holders(view);
	return true;
}

static void read_reservation(view_t *view, const reserve_info_t *reservation)
{
	charge_t charge = { 0 };

	charge_add_reserved(view->model, reservation->licenses, &charge);
	for (int i = 0; i < charge.count; i++)
		view->layers[charge.at[i].layer].reserved +=
			charge.at[i].amount;
	*ARENA_PUSH(view->arena, view->reservations, view->reservation_count) =
		(reservation_t) { arena_strdup(view->arena, reservation->name),
				  keep(view, &charge) };
}

static bool read_reservations(view_t *view)
{
	reserve_info_msg_t *all;
	time_t now = time(NULL);

	if (slurm_load_reservations(0, &all))
		return unreachable("reservations");
	for (uint32_t i = 0; i < all->record_count; i++) {
		const reserve_info_t *one = &all->reservation_array[i];

		if (one->start_time <= now && now < one->end_time)
			read_reservation(view, one);
	}
	slurm_free_reservation_info_msg(all);
	return true;
}

bool live_read(view_t *view)
{
	bool complete;

	slurm_init(NULL);
	complete = read_layers(view) && read_nodes(view) && read_jobs(view) &&
		   read_reservations(view);
	slurm_fini();
	return complete;
}
