/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/job/job.h"
#include "compat/spank_env.h"
#include "cons_tres/nodes/nodes.h"

#include "src/slurmctld/state_save.h"

#define OPTION_STORED "STRATA_TIGHT_1"
#define SINCE_STORED "STRATA_LOOSE_1"
#define MOST_TIME ((int64_t) 1 << 40)

static char *take(job_desc_msg_t *job, const char *name)
{
	return spank_env_take(&job->spank_job_env, &job->spank_job_env_size,
			      name);
}

char *job_tight_accept(job_desc_msg_t *job)
{
	char *text = take(job, TIGHT_OPTION_VARIABLE), *fault = NULL;
	char *forged[] = { take(job, OPTION_STORED), take(job, SINCE_STORED) };
	tight_option_t option;

	if (!text && job->crontab_entry)
		text = scrontab_option(job->script, "--tight", "--tig");
	if (text && *text && !(fault = tight_option_parse(text, &option)))
		spank_env_add(&job->spank_job_env, &job->spank_job_env_size,
			      xstrdup_printf(OPTION_STORED "=%s", text));
	for (int i = 0; i < COUNT_OF(forged); i++)
		xfree(forged[i]);
	xfree(text);
	return fault;
}

/* Of an array that still wait; so a change shows that one has started. */
static uint32_t tasks_of(const job_record_t *job)
{
	return job->array_recs ? job->array_recs->task_cnt : 0;
}

static void read_since(const job_record_t *job, tight_wait_t *wait)
{
	const char *text = job_variable(job, SINCE_STORED);
	char time[16], tasks[16];
	int64_t since, count;

	if (!text || sscanf(text, "%15[0-9],%15[0-9]", time, tasks) != 2 ||
	    number_parse(time, MOST_TIME, &since) ||
	    number_parse(tasks, UINT32_MAX, &count))
		return;
	wait->since = (time_t) since;
	wait->is_inherited = count != tasks_of(job);
}

static void store_since(job_record_t *job, time_t since)
{
	char text[48];

	snprintf(text, sizeof(text), "%" PRId64 ",%u", (int64_t) since,
		 tasks_of(job));
	job_set_variable(job, SINCE_STORED, text);
	last_job_update = time(NULL);
	schedule_job_save();
}

void job_tight_update(job_record_t *job, const job_desc_msg_t *update)
{
	tight_wait_t wait = { 0 };

	if (!IS_JOB_PENDING(job))
		return;
	if (update->req_switch != NO_VAL)
		job_set_variable(job, OPTION_STORED, tight_kind_name(TIGHT_NO));
	read_since(job, &wait);
	/* A start that was only foreseen may no longer come. */
	if (wait.since > time(NULL))
		job_set_variable(job, SINCE_STORED, NULL);
	if (record_awaits_tight(job->system_comment))
		job_set_waiting(job, NULL);
}

void job_tight_start(job_record_t *job)
{
	job_set_variable(job, SINCE_STORED, NULL);
}

static tight_option_t option_of(const sched_config_t *config,
				const job_record_t *job)
{
	const char *text = job_variable(job, OPTION_STORED);
	tight_option_t option = config->tight;
	char *fault;

	if (!text)
		return option;
	fault = tight_option_parse(text, &option);
	xfree(fault);
	if (option.bound == NONE || option.bound > config->max_switch_wait)
		option.bound = config->max_switch_wait;
	return option;
}

static const topology_t *topology_of(const job_record_t *job)
{
	return site_topology(compat_topology_name(job->part_ptr));
}

/* Slurm meets counted and exclusive features outside the selection, so no
 * measure would hold. */
static bool may_wait(const job_test_args_t *args)
{
	const job_record_t *job = args->job;
	const char *features = job->details->features_use;

	return job->part_ptr && !job->req_switch && topology_of(job) &&
	       !(features && strpbrk(features, "*[")) &&
	       job_options_of(job, args->min_nodes, args->req_nodes,
			      args->max_nodes)
			       .max_nodes > 1;
}

/* A wait must not cost the job its deadline, or its reservation. */
static time_t latest_start(const job_record_t *job, time_t duration,
			   time_t margin)
{
	const slurmctld_resv_t *own = job->resv_ptr;
	time_t latest = job->deadline && job->deadline != NO_VAL
				? job->deadline - duration
				: FOREVER;

	if (own && !(own->flags & RESERVE_FLAG_FLEX)) {
		bool fits = own->end_time - duration - margin >
			    MAX(own->start_time, job->details->submit_time);

		latest = MIN(latest, own->end_time - (fits ? duration : 0));
	}
	return latest == FOREVER ? 0 : MAX(latest - margin, 1);
}

void job_tight_describe(const sched_config_t *config,
			const job_test_args_t *args, sched_job_t *described)
{
	const job_record_t *job = args->job;
	tight_option_t option = option_of(config, job);

	if (!option.kind || !may_wait(args))
		return;
	described->tight = (tight_wait_t) {
		option,
		latest_start(job, described->duration, config->plan_lifetime),
		.has_one_queue = !job->part_ptr_list && !job->qos_list &&
				 !job->resv_list && !job->details->prefer,
	};
	read_since(job, &described->tight);
}

void job_tight_note(job_record_t *job, const sched_job_t *described,
		    const tight_note_t *note, bool is_held)
{
	bool is_said = record_awaits_tight(job->system_comment);

	if (note->since != described->tight.since)
		store_since(job, note->since);
	if (note->until && note->most &&
	    (is_held || is_said || !record_is_in(job->system_comment))) {
		wait_t wait = tight_describe(
			topology_of(job), described->tight.option.kind, note);

		job_set_waiting(job, &wait);
		xfree(wait.text);
	} else if (is_said && !note->until) {
		job_set_waiting(job, NULL);
	}
}
