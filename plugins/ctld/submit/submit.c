/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Validates requests, resolves their variables, and guards updates. */
#include "ctld/submit/submit.h"
#include "compat/spank_env.h"
#include "cons_tres/eval/eval.h"
#include "ctld/power/power.h"
#include "ctld/sync/sync.h"

/* A job_submit plugin that fails stops slurmctld; a select plugin does not. */
int strata_submit_init(void)
{
	if (!site.select_loaded)
		fatal("Strata: its select plugin did not load, so no cap would hold; set SelectType=select/cons_tres, put Strata's folder first in PluginDir (%s), and rebuild Strata if Slurm has changed",
		      slurm_conf.plugindir);
	site.submit_loaded = true;
	return SLURM_SUCCESS;
}

/* Slurm adds these to the request only after this plugin has seen it. */
static char *check_per_task(const char *per_task)
{
	for (const char *at = per_task; (at = xstrcasestr(at, "license"));
	     at++) {
		const char *start = at + strlen("license");
		char *name =
			xstrndup(start + (*start != '\0'),
				 strcspn(start + (*start != '\0'), ":=,;/"));
		char *fault = NULL;

		if (request_resource(site.model, name) != NONE)
			fault = xstrdup_printf(
				"%s cannot be asked for per task; use --resources",
				name);
		else
			fault = totals_check_request(name);
		xfree(name);
		if (fault)
			return fault;
	}
	return NULL;
}

/* xfrees the text. */
static void tell(char *text, char **message)
{
	if (text && message)
		xstrfmtcat(*message, "%sStrata: %s", *message ? "\n" : "",
			   text);
	xfree(text);
}

static char *check_fit(const submit_spec_t *spec, const request_t *named,
		       char **message)
{
	request_t request = *named;
	submit_verdict_t verdict;
	quote_t quote;

	request_complete(site.model, NULL, &request);
	request_add_waking(site.model, &request);
	request_drop_unbinding(site.model, &request);
	request_take_as_asked(&request);
	if (request_varies(site.model, &request)) {
		submit_spec_quote(spec, &quote);
		request.quote = &quote;
	}
	verdict = submit_check(spec, &request);
	tell(verdict.warning, message);
	return verdict.fault;
}

/* Checks a licence string, and puts counts in place of its variables. */
static char *accept_request(char **licences, request_t *request)
{
	char *fault = request_parse(site.model, *licences, licenses_is_licence,
				    request);

	if (!fault)
		fault = totals_check_request(*licences);
	if (!fault)
		fault = request_check_minimums(site.model, request);
	if (!fault && request->count) {
		char *text = request_rewrite(site.model, *licences, request);

		xfree(*licences);
		*licences = text;
	}
	return fault;
}

static void merge_option(job_desc_msg_t *job)
{
	char *option = spank_env_take(
		&job->spank_job_env, &job->spank_job_env_size, OPTION_VARIABLE);
	char *forged = spank_env_take(
		&job->spank_job_env, &job->spank_job_env_size, PARKED_VARIABLE);

	if (!option && job->crontab_entry && COMPAT_NEEDS_SPANK)
		option = scrontab_option(job->script, "--resources", "--reso");
	if (option && *option)
		xstrfmtcat(job->licenses, "%s%s",
			   job->licenses && *job->licenses ? "," : "", option);
	xfree(option);
	xfree(forged);
}

/* Slurm lets only the leader of a heterogeneous job have licences. */
static void park_request(job_desc_msg_t *job, const request_t *request)
{
	static const request_t nothing;
	char *layered = request_rewrite(site.model, NULL, request);
	char *others = request_rewrite(site.model, job->licenses, &nothing);

	xfree(job->licenses);
	job->licenses = others;
	spank_env_add(&job->spank_job_env, &job->spank_job_env_size,
		      xstrdup_printf(PARKED_VARIABLE "=%s", layered));
	xfree(layered);
}

static int conclude(char *fault, int error, char **message)
{
	if (!fault)
		return SLURM_SUCCESS;
	tell(fault, message);
	return error;
}

static char *check_request(job_desc_msg_t *job, char **message)
{
	submit_spec_t spec = submit_spec_of_submission(job);
	request_t request = { 0 };
	char *fault;

	site_lock();
	thread_note_submission(time(NULL));
	merge_option(job);
	fault = check_per_task(job->tres_per_task);
	if (!fault)
		fault = accept_request(&job->licenses, &request);
	if (!fault)
		fault = enforce_check_request(&request, TRES_LISTS_OF(job));
	if (!fault)
		fault = check_fit(&spec, &request, message);
	if (!fault && request.count && job->het_job_offset &&
	    job->het_job_offset != NO_VAL)
		park_request(job, &request);
	site_unlock();
	return fault;
}

int strata_submit_job(job_desc_msg_t *job, char **message)
{
	char *fault = job_tight_accept(job);
	int error = fault ? ESLURM_NOT_SUPPORTED : ESLURM_INVALID_LICENSES;

	if (!fault)
		fault = check_request(job, message);
	/* scrontab prints a plugin's message only if it accepts the job. */
	if (fault && job->crontab_entry)
		info("Strata: rejected a scrontab entry of user %u: %s",
		     job->user_id, fault);
	return conclude(fault, error, message);
}

static bool same_demands(request_t *a, const request_t *b)
{
	for (int i = 0; i < b->count; i++) {
		const demand_t *other = request_find(a, b->at[i].resource);

		if (!other || other->amount != b->at[i].amount ||
		    other->share != b->at[i].share)
			return false;
	}
	return a->count == b->count;
}

static bool changes_fit(const job_desc_msg_t *update)
{
	return update->licenses || update->partition || update->req_nodes ||
	       update->exc_nodes || update->min_nodes != NO_VAL ||
	       update->max_nodes != NO_VAL || update->min_cpus != NO_VAL;
}

static char *check_update(job_desc_msg_t *update, job_record_t *job)
{
	request_t current, wanted;
	char *fault;

	job_restore_request(job);
	job_named_request(job, &current);
	wanted = current;
	fault = check_per_task(update->tres_per_task);
	if (!fault && update->licenses)
		fault = accept_request(&update->licenses, &wanted);
	if (!fault && update->licenses)
		fault = enforce_check_request(&wanted, TRES_LISTS_OF(job));
	if (!fault)
		fault = enforce_check_request(&wanted, TRES_LISTS_OF(update));
	if (fault)
		return fault;
	/* Slurm rebuilds the licence string when the per-task list changes. */
	if (job_holds_charge(job) &&
	    (!same_demands(&current, &wanted) ||
	     (current.count &&
	      (update->tres_per_task ||
	       (job->tres_per_task && update->num_tasks != NO_VAL)))))
		return xstrdup(
			"a job's layered resources cannot change once it has started");
	if (IS_JOB_PENDING(job) && job->details && changes_fit(update)) {
		submit_spec_t spec = submit_spec_of_update(update, job);

		return check_fit(&spec, &wanted, NULL);
	}
	return NULL;
}

int strata_submit_update(job_desc_msg_t *update, job_record_t *job,
			 char **message)
{
	char *fault;

	site_lock();
	thread_end_submission();
	fault = check_update(update, job);
	free_times_forget();
	class_cache_doubt(job);
	time_limit_forget(job->job_id);
	if (!fault) {
		job_sync_expect_update(job);
		job_tight_update(job, update);
	}
	if (!fault && update->licenses && IS_JOB_PENDING(job))
		job_set_shed_price(job, NONE);
	site_unlock();
	return conclude(fault, ESLURM_INVALID_LICENSES, message);
}
