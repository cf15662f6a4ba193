/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "simulate/internal.h"
#include "compat/client/client.h"
#include "format/format.h"

#include <signal.h>

#include "src/common/hostlist.h"
#include "src/common/slurm_protocol_defs.h"

struct controller {
	const scenario_t *scenario;
	result_t *result;
	node_info_msg_t *nodes;
	partition_info_msg_t *partitions;
	int *node_ids; /* the model's, by Slurm's index */
	names_t licences;
	kinds_t *kinds;
};

static bool lost(controller_t *controller, const char *what)
{
	result_fail(controller->result, "the private slurmctld did not %s: %s",
		    what, slurm_strerror(errno));
	return false;
}

static bool read_nodes(controller_t *controller, arena_t *arena)
{
	const node_info_msg_t *nodes;

	if (slurm_load_node(0, &controller->nodes, SHOW_ALL))
		return lost(controller, "list its nodes");
	nodes = controller->nodes;
	controller->node_ids = ARENA_NEW(arena, int, nodes->record_count);
	controller->kinds = kinds_create(arena, controller->scenario->model);
	for (uint32_t i = 0; i < nodes->record_count; i++) {
		const node_info_t *node = &nodes->node_array[i];
		node_kind_t kind = { node->cpus_efctv, node->threads };

		controller->node_ids[i] =
			node->name
				? names_find(
					  &controller->scenario->model->nodes,
					  node->name)
				: NONE;
		kind_add_gres(controller->scenario->model, node->gres, &kind);
		kinds_set(controller->kinds, controller->node_ids[i], &kind);
		controller->result->nodes +=
			node->name && !IS_NODE_FUTURE(node);
	}
	return true;
}

static bool read_partitions(controller_t *controller)
{
	if (slurm_load_partitions(0, &controller->partitions, SHOW_ALL))
		return lost(controller, "list its partitions");
	if (!controller->partitions->record_count)
		result_fail(controller->result,
			    "slurm.conf has no partition; add one");
	return controller->partitions->record_count;
}

static bool read_licences(controller_t *controller)
{
	license_info_msg_t *rows;

	if (slurm_load_licenses(0, &rows, SHOW_ALL))
		return lost(controller, "list its licences");
	for (uint32_t i = 0; i < rows->num_lic; i++)
		names_add(&controller->licences, rows->lic_array[i].name);
	slurm_free_license_info_msg(rows);
	return true;
}

controller_t *controller_open(arena_t *arena, const scenario_t *scenario,
			      result_t *result)
{
	controller_t *controller = ARENA_NEW(arena, controller_t, 1);

	*controller =
		(controller_t) { scenario, result, .licences.arena = arena };
	slurm_init(NULL);
	return read_nodes(controller, arena) && read_partitions(controller) &&
			       read_licences(controller)
		       ? controller
		       : NULL;
}

/* The one of that name, which may be NULL; else the default, or the first. */
static const partition_info_t *partition_for(const controller_t *controller,
					     const char *name)
{
	const partition_info_t *all = controller->partitions->partition_array,
			       *otherwise = all;

	for (uint32_t i = 0; i < controller->partitions->record_count; i++) {
		if (!xstrcmp(all[i].name, name))
			return &all[i];
		if (all[i].flags & PART_FLAG_DEFAULT)
			otherwise = &all[i];
	}
	return otherwise;
}

/* Stock Slurm knows no defaults, so for it they are written out. */
static char *licences_of(controller_t *controller, const past_job_t *job)
{
	const model_t *model = controller->scenario->model;
	request_t request = tally_request(model, job);
	char *copy = xstrdup(job->licences), *rest = copy, *text = NULL;
	bool unknown = false;
	license_item_t item;

	while (license_string_next(&rest, &item)) {
		if (names_find(&controller->licences, item.name) == NONE)
			unknown |= names_find(&model->resource_names,
					      item.name) == NONE &&
				   license_string_total_of(model, item.name) ==
					   NONE;
		else
			xstrfmtcat(text, "%s%s:%s", text ? "," : "", item.name,
				   item.value ? item.value : "1");
	}
	for (int i = 0; controller->scenario->stock && i < request.count; i++) {
		const char *name =
			model->resources[request.at[i].resource].name;

		if (request.at[i].implied && request.at[i].amount &&
		    names_find(&controller->licences, name) != NONE)
			xstrfmtcat(text, "%s%s:%d", text ? "," : "", name,
				   request.at[i].amount);
	}
	controller->result->unlicensed += unknown;
	xfree(copy);
	return text;
}

static void describe_size(const past_job_t *job, job_desc_msg_t *desc)
{
	bool even = job->gpus % job->nodes == 0;

	desc->min_nodes = desc->max_nodes = job->nodes;
	desc->min_cpus = MAX(job->cpus, job->nodes);
	if (job->cpus) {
		desc->num_tasks = desc->min_cpus;
		desc->bitflags |= JOB_NTASKS_SET;
	} else {
		desc->shared = JOB_SHARED_NONE;
	}
	if (job->megabytes >= job->nodes)
		desc->pn_min_memory = job->megabytes / job->nodes;
	if (job->segment)
		desc->segment_size = MIN(job->segment, NO_VAL16 - 1);
	if (job->gpus)
		xstrfmtcat(*(even ? &desc->tres_per_node : &desc->tres_per_job),
			   "gres/gpu%s%s:%d", job->gpu_type ? ":" : "",
			   job->gpu_type ? job->gpu_type : "",
			   even ? job->gpus / job->nodes : job->gpus);
}

/* A user who asks for a share asks for the time that it takes. */
static uint32_t time_limit_of(const scenario_t *scenario, const past_job_t *job,
			      const partition_info_t *partition)
{
	request_t request = tally_request(scenario->model, job);
	const demand_t *demand =
		request_find(&request, scenario->model->enforced);
	double minutes = job->minutes;

	if (!job->minutes)
		return partition->max_time;
	if (!scenario_slows(scenario) || !demand || demand->amount ||
	    !demand->share)
		return (uint32_t) job->minutes;
	minutes = MIN(minutes / scenario->curve->speeds[demand->share] + 0.5,
		      YEAR_MINUTES);
	return MAX(MIN((uint32_t) minutes, partition->max_time),
		   (uint32_t) job->minutes);
}

static bool is_no_answer(int error)
{
	return (error >= SLURM_UNEXPECTED_MSG_ERROR &&
		error < ESLURM_INVALID_PARTITION_NAME) ||
	       error == SLURM_PROTOCOL_SOCKET_IMPL_TIMEOUT ||
	       error == SLURM_PROTOCOL_SOCKET_ZERO_BYTES_SENT;
}

static void note_rejection(result_t *result, const past_job_t *job)
{
	if (result->rejected++)
		return;
	result->first_rejected = job->line;
	snprintf(result->rejection, sizeof(result->rejection), "%s",
		 slurm_strerror(errno));
}

bool controller_submit(controller_t *controller, const past_job_t *job,
		       uint32_t *id)
{
	static char *environment[] = { "REPLAY=1" };
	const partition_info_t *partition =
		partition_for(controller, job->partition);
	submit_response_msg_t *reply = NULL;
	job_desc_msg_t desc;
	bool answered = true;

	slurm_init_job_desc_msg(&desc);
	desc.name = "replay";
	desc.script = "#!/bin/sh\n";
	desc.work_dir = "/";
	desc.environment = environment;
	desc.env_size = COUNT_OF(environment);
	desc.user_id = getuid();
	desc.group_id = getgid();
	desc.partition = partition->name;
	desc.time_limit = time_limit_of(controller->scenario, job, partition);
	desc.licenses = licences_of(controller, job);
	describe_size(job, &desc);
	controller->result->moved +=
		job->partition && strcmp(job->partition, partition->name) != 0;
	*id = 0;
	if (!slurm_submit_batch_job(&desc, &reply) && reply)
		*id = COMPAT_JOB_ID(reply);
	else if (is_no_answer(errno))
		answered = lost(controller, "answer a submission");
	else
		note_rejection(controller->result, job);
	slurm_free_submit_response_response_msg(reply);
	xfree(desc.licenses);
	xfree(desc.tres_per_node);
	xfree(desc.tres_per_job);
	return answered;
}

/* node_inx has pairs of a first and a last index, and ends with -1. */
static void read_grant(const controller_t *controller,
		       const slurm_job_info_t *job, grant_t *grant)
{
	const partition_info_t *partition =
		partition_for(controller, job->partition);
	ints_t nodes = { xcalloc(controller->nodes->record_count, sizeof(int)),
			 0 };
	int64_t cpus = 0;

	for (const int32_t *range = job->node_inx; range && *range >= 0;
	     range += 2) {
		for (int i = range[0]; i <= range[1]; i++) {
			nodes.at[nodes.count++] = controller->node_ids[i];
			cpus += controller->nodes->node_array[i].cpus_efctv;
		}
	}
	*grant = (grant_t) {
		.nodes = nodes,
		.share = nodes.count *
			 MIN((double) job->num_cpus / (double) MAX(cpus, 1), 1),
		.topology =
			model_topology(controller->scenario->model,
				       COMPAT_PARTITION_TOPOLOGY(partition)),
		.kinds = controller->kinds,
		.comment = xstrdup(job->system_comment),
		.most_seconds = partition->max_time == INFINITE
					? 0
					: 60 * (time_t) partition->max_time,
	};
}

bool controller_grant(controller_t *controller, uint32_t id, grant_t *grant)
{
	job_info_msg_t *jobs;

	if (slurm_load_job(&jobs, COMPAT_JOB(id), SHOW_ALL) ||
	    !jobs->record_count)
		return lost(controller, "show a job");
	read_grant(controller, jobs->job_array, grant);
	slurm_free_job_info_msg(jobs);
	return true;
}

bool controller_comments(controller_t *controller,
			 void (*each)(void *context, uint32_t id,
				      const char *comment),
			 void *context)
{
	job_info_msg_t *jobs;

	if (slurm_load_jobs(0, &jobs, SHOW_ALL))
		return lost(controller, "show its jobs");
	FOR_EACH (const slurm_job_info_t, job, jobs->job_array,
		  jobs->record_count)
		each(context, COMPAT_JOB_ID(job), job->system_comment);
	slurm_free_job_info_msg(jobs);
	return true;
}

bool controller_limit(controller_t *controller, const limit_t *limit,
		      int number)
{
	return !(errno = limit_reserve(controller->scenario->model, limit,
				       number)) ||
	       lost(controller, "take the limit");
}

void controller_list_watts(const controller_t *controller, const draw_t *draw,
			   uint32_t *watts, uint32_t most)
{
	for (uint32_t i = 0; i < MIN(controller->nodes->record_count, most);
	     i++)
		watts[i] = draw_of_node(draw, controller->node_ids[i]);
}

bool controller_end(controller_t *controller, uint32_t id)
{
	return !slurm_kill_job(COMPAT_JOB(id), SIGKILL, 0) ||
	       lost(controller, "end a job");
}

bool controller_states(controller_t *controller,
		       void (*each)(void *context, uint32_t id,
				    run_state_t state),
		       void *context)
{
	job_state_response_msg_t *states = NULL;

	if ((errno = slurm_load_job_state(0, NULL, &states)) || !states)
		return lost(controller, "list its jobs");
	for (uint32_t i = 0; i < states->jobs_count; i++) {
		uint32_t base = states->jobs[i].state & JOB_STATE_BASE;

		each(context, states->jobs[i].job_id,
		     base == JOB_PENDING   ? STATE_PENDING
		     : base == JOB_RUNNING ? STATE_RUNNING
					   : STATE_GONE);
	}
	slurm_free_job_state_response_msg(states);
	return true;
}
