/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "simulate/controller/internal.h"

/* Above any that Slurm gives, and below its special values. */
#define TOP_PRIORITY 0xfffffff0

#define BIT(drop) (1U << (drop))

request_t past_job_request(const model_t *model, const past_job_t *job)
{
	request_t request;

	request_read(model, job->licences, &request);
	request_complete(model, NULL, &request);
	request_plan_in_full(&request);
	return request;
}

/* Stock Slurm knows no defaults, so for it they are written out. */
static char *licences_of(controller_t *controller, const past_job_t *job)
{
	const model_t *model = controller->scenario->model;
	request_t request = past_job_request(model, job);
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

/* A user who asks for a share asks for the time that it takes. */
static uint32_t time_limit_of(const scenario_t *scenario, const past_job_t *job,
			      const partition_info_t *partition)
{
	request_t request = past_job_request(scenario->model, job);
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

/* A job with several types of GPU may have had them on different nodes. */
static void describe_gres(const past_job_t *job, bool is_plain,
			  job_desc_msg_t *desc)
{
	char *copy = is_plain ? xstrdup_printf("gpu=%d", job->gpus)
			      : xstrdup(job->gres),
	     *rest = copy, *item;

	while ((item = strsep(&rest, ","))) {
		const char *name = strsep(&item, "=");
		int count = item ? (int) strtol(item, NULL, 10) : 0;
		bool is_even = count % job->nodes == 0 &&
			       (job->nodes == 1 || job->gpu_type ||
				strncmp(name, "gpu:", strlen("gpu:")) != 0);
		char **list =
			is_even ? &desc->tres_per_node : &desc->tres_per_job;

		if (count)
			xstrfmtcat(*list, "%sgres/%s:%d", *list ? "," : "",
				   name, is_even ? count / job->nodes : count);
	}
	xfree(copy);
}

/* A job whose CPUs were spread unevenly had its memory by CPU. */
static void describe_size(const past_job_t *job, unsigned drops,
			  job_desc_msg_t *desc)
{
	static const uint16_t sharing[] = { [EXCLUSIVE_NO] = NO_VAL16,
					    [EXCLUSIVE_NODE] = JOB_SHARED_NONE,
					    [EXCLUSIVE_USER] = JOB_SHARED_USER,
					    [EXCLUSIVE_TOPO] =
						    JOB_SHARED_TOPO };
	int cpus = drops & BIT(DROP_CPUS) ? 0 : job->cpus;
	int64_t megabytes = drops & BIT(DROP_MEMORY) ? 0 : job->megabytes;

	desc->min_nodes = desc->max_nodes = job->nodes;
	desc->min_cpus = MAX(cpus, job->nodes);
	desc->shared = cpus || job->exclusive == EXCLUSIVE_TOPO
			       ? sharing[job->exclusive]
			       : JOB_SHARED_NONE;
	if (cpus) {
		desc->num_tasks = desc->min_cpus;
		desc->bitflags |= JOB_NTASKS_SET;
	}
	if (cpus % job->nodes && megabytes >= cpus)
		desc->pn_min_memory = megabytes / cpus | MEM_PER_CPU;
	else if (megabytes >= job->nodes || (drops & BIT(DROP_MEMORY)))
		desc->pn_min_memory = MAX(megabytes / job->nodes, 1);
	if (job->segment)
		desc->segment_size = MIN(job->segment, NO_VAL16 - 1);
	describe_gres(job, drops & BIT(DROP_GRES), desc);
}

/* With accounting, root's is the one association that is sure to be there. */
static void describe_owner(const scenario_t *scenario, const past_job_t *job,
			   unsigned drops, job_desc_msg_t *desc)
{
	bool is_known = job->user && !(drops & BIT(DROP_ACCOUNT));

	desc->user_id = replay_uid(is_known	     ? job->user
				   : scenario->state ? "root"
						     : "replay");
	desc->group_id = getgid();
	if (job->start <= 0)
		desc->priority = TOP_PRIORITY;
	else if (job->priority && !scenario->state)
		desc->priority = MIN(job->priority, TOP_PRIORITY - 1);
	if (scenario->state && is_known)
		desc->account = (char *) job->account;
	if (scenario->state && !(drops & BIT(DROP_QOS)))
		desc->qos = (char *) job->qos;
}

/* Returns 0 or Slurm's error. The common part has what no drop changes. */
static int try_submission(const controller_t *controller, const past_job_t *job,
			  const job_desc_msg_t *common, unsigned drops,
			  uint32_t *id)
{
	submit_response_msg_t *reply = NULL;
	job_desc_msg_t desc = *common;
	int error = 0;

	describe_size(job, drops, &desc);
	describe_owner(controller->scenario, job, drops, &desc);
	if (controller->scenario->has_whole_nodes)
		desc.shared = JOB_SHARED_NONE;
	if (!(drops & BIT(DROP_CONSTRAINTS)))
		desc.features = (char *) job->constraints;
	if (drops & BIT(DROP_RESERVATION))
		desc.reservation = NULL;
	if (!slurm_submit_batch_job(&desc, &reply) && reply)
		*id = COMPAT_JOB_ID(reply);
	else
		error = errno ? errno : SLURM_UNEXPECTED_MSG_ERROR;
	slurm_free_submit_response_response_msg(reply);
	xfree(desc.tres_per_node);
	xfree(desc.tres_per_job);
	return error;
}

static unsigned possible_drops(const scenario_t *scenario,
			       const past_job_t *job)
{
	const bool has[DROPS] = {
		[DROP_RESERVATION] = job->reservation,
		[DROP_CONSTRAINTS] = job->constraints,
		[DROP_QOS] = scenario->state && job->qos,
		[DROP_ACCOUNT] = scenario->state && job->user,
		[DROP_GRES] = job->gres,
		[DROP_MEMORY] = job->start != NO_START,
		[DROP_CPUS] = job->start != NO_START && job->cpus,
	};
	unsigned drops = 0;

	for (int i = 0; i < DROPS; i++)
		drops |= has[i] ? BIT(i) : 0;
	return drops;
}

static bool is_final(int error)
{
	return !error || is_no_answer(error) ||
	       error == ESLURM_INVALID_LICENSES ||
	       error == ESLURM_LICENSES_UNAVAILABLE ||
	       error == ESLURM_INVALID_NODE_COUNT;
}

/*
 * Features, accounts and the like change, and a job that ran must not be lost
 * to that. So it is tried without one such part, then two, and so on. Returns
 * the error of the job as it was recorded, if none helps.
 */
static int submit_with_fewest_drops(const controller_t *controller,
				    const past_job_t *job,
				    const job_desc_msg_t *common,
				    unsigned *drops, uint32_t *id)
{
	unsigned sure = *drops,
		 possible = possible_drops(controller->scenario, job) & ~sure;
	int first = try_submission(controller, job, common, sure, id),
	    error = first;

	for (int count = 1; count <= DROPS; count++) {
		for (unsigned more = 1; !is_final(error) && more <= possible;
		     more++) {
			if (!(more & ~possible) &&
			    __builtin_popcount(more) == count)
				error = try_submission(controller, job, common,
						       *drops = sure | more,
						       id);
		}
	}
	return !error || is_no_answer(error) ? error : first;
}

static void count_job(job_count_t *count, const past_job_t *job)
{
	if (!count->jobs++)
		count->first = job->line;
}

static void note_changes(result_t *result, const past_job_t *job,
			 const partition_info_t *partition, unsigned drops)
{
	for (int i = 0; i < DROPS; i++) {
		if (drops & BIT(i))
			count_job(&result->dropped[i], job);
	}
	if ((uint32_t) job->minutes > partition->max_time ||
	    (uint32_t) job->nodes > partition->max_nodes ||
	    (uint32_t) job->nodes < partition->min_nodes)
		count_job(&result->beyond_limits, job);
}

bool controller_submit(controller_t *controller, const past_job_t *job,
		       uint32_t *id)
{
	static char *environment[] = { "REPLAY=1" };
	const partition_info_t *partition =
		controller_partition(controller, job->partition);
	job_desc_msg_t desc;
	unsigned drops;
	int error;

	slurm_init_job_desc_msg(&desc);
	desc.name = "replay";
	desc.script = "#!/bin/sh\n";
	desc.work_dir = "/";
	desc.environment = environment;
	desc.env_size = COUNT_OF(environment);
	desc.partition = partition->name;
	desc.time_limit = time_limit_of(controller->scenario, job, partition);
	desc.licenses = licences_of(controller, job);
	desc.reservation = job->reservation
				   ? controller_reservation_of(controller, job)
				   : NULL;
	desc.requeue = job->was_requeued ? 0 : desc.requeue;
	drops = job->reservation && !desc.reservation ? BIT(DROP_RESERVATION)
						      : 0;
	*id = 0;
	error = submit_with_fewest_drops(controller, job, &desc, &drops, id);
	xfree(desc.licenses);
	xfree(desc.reservation);
	controller->result->moved +=
		job->partition && strcmp(job->partition, partition->name) != 0;
	if (is_no_answer(errno = error))
		return controller_lost(controller, "answer a submission");
	if (error)
		note_rejection(controller->result, job);
	else
		note_changes(controller->result, job, partition, drops);
	return true;
}
