/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/job/job.h"

/* slurmctld puts this before the names at some point of a submission. */
#define SPANK_PREFIX "SPANK_"

/* NULL if the entry is not that variable's. */
static const char *value_in(const char *entry, const char *name)
{
	size_t length = strlen(name);
	const char *text = entry ? entry : "";

	while (!strncmp(text, SPANK_PREFIX, strlen(SPANK_PREFIX)))
		text += strlen(SPANK_PREFIX);
	return !strncmp(text, name, length) && text[length] == '='
		       ? text + length + 1
		       : NULL;
}

const char *job_variable(const job_record_t *job, const char *name)
{
	const char *value = NULL;

	for (uint32_t i = 0; !value && i < job->spank_job_env_size; i++)
		value = value_in(job->spank_job_env[i], name);
	return value;
}

void job_set_variable(job_record_t *job, const char *name, const char *value)
{
	char *old = spank_env_take(&job->spank_job_env,
				   &job->spank_job_env_size, name);

	xfree(old);
	if (value)
		spank_env_add(
			&job->spank_job_env, &job->spank_job_env_size,
			xstrdup_printf(SPANK_PREFIX "%s=%s", name, value));
}

char *spank_env_take(char ***env, uint32_t *count, const char *name)
{
	uint32_t kept = 0;
	char *value = NULL;

	for (uint32_t i = 0; i < *count; i++) {
		char *entry = (*env)[i];
		const char *text = value_in(entry, name);

		(*env)[i] = NULL;
		if (!text) {
			(*env)[kept++] = entry;
			continue;
		}
		xfree(value);
		value = xstrdup(text);
		xfree(entry);
	}
	/* Slurm copies it for an array's task only if it has entries, and frees
	 * it for each. */
	if (!(*count = kept))
		xfree(*env);
	return value;
}

void spank_env_add(char ***env, uint32_t *count, char *entry)
{
	xrecalloc(*env, *count + 2, sizeof(char *));
	(*env)[(*count)++] = entry;
	(*env)[*count] = NULL;
}

static void adopt_parked(job_record_t *job)
{
	char *parked = spank_env_take(
		&job->spank_job_env, &job->spank_job_env_size, PARKED_VARIABLE);

	if (parked && !job->licenses) {
		job->licenses = xstrdup(parked);
		xfree(job->lic_req);
		job->lic_req = xstrdup(parked);
	}
	xfree(parked);
}

/* Slurm keeps the string as it was submitted in lic_req. */
void job_add_zeros(const job_record_t *job, request_t *request)
{
	request_t asked;

	if (!xstrstr(job->lic_req, ":0") && !xstrstr(job->lic_req, "=0"))
		return;
	request_read(site.model, job->lic_req, &asked);
	for (int i = 0; i < asked.count && request->count < MOST_NAMED; i++) {
		if (!asked.at[i].amount && !asked.at[i].share &&
		    !request_find(request, asked.at[i].resource))
			request->at[request->count++] = asked.at[i];
	}
}

void job_named_request(const job_record_t *job, request_t *request)
{
	request_read(site.model, job->licenses, request);
	job_add_zeros(job, request);
}

static void restore_zeros(job_record_t *job)
{
	request_t kept;
	int count;

	request_read(site.model, job->licenses, &kept);
	count = kept.count;
	job_add_zeros(job, &kept);
	for (int i = count; i < kept.count; i++)
		xstrfmtcat(job->licenses, "%s%s:0", job->licenses ? "," : "",
			   site.model->resources[kept.at[i].resource].name);
}

void job_restore_request(job_record_t *job)
{
	adopt_parked(job);
	restore_zeros(job);
}

void job_restore_erased(job_record_t *job)
{
	request_t kept, asked;

	request_read(site.model, job->licenses, &kept);
	request_read(site.model, job->lic_req, &asked);
	for (int i = 0; i < asked.count; i++) {
		char *text;

		if (request_find(&kept, asked.at[i].resource))
			continue;
		text = request_rewrite(
			site.model, NULL,
			&(request_t) { 1, .at = { asked.at[i] } });
		xstrfmtcat(job->licenses, "%s%s",
			   job->licenses && *job->licenses ? "," : "", text);
		xfree(text);
	}
}

bool job_is_exempt(const job_record_t *job)
{
	return site.model->throttle.exempt_qos.count && job->qos_ptr &&
	       names_find(&site.model->throttle.exempt_qos,
			  job->qos_ptr->name) != NONE;
}

void job_complete_request(const job_record_t *job, const char *comment,
			  request_t *request)
{
	request_complete(site.model, comment, request);
	if (job_is_exempt(job))
		request_plan_in_full(request);
}

void job_request(const job_record_t *job, request_t *request)
{
	request->count = 0;
	request->quote = NULL;
	/* A reservation picks its nodes through a job record with no id. */
	if (!job->job_id || !site.model->resource_count)
		return;
	job_named_request(job, request);
	job_complete_request(job, job->system_comment, request);
	request_add_waking(site.model, request);
	request_drop_unbinding(site.model, request);
}

bool job_holds_charge(const job_record_t *job)
{
	return IS_JOB_RUNNING(job) || IS_JOB_SUSPENDED(job) ||
	       IS_JOB_COMPLETING(job);
}

void job_set_comment(job_record_t *job, char *comment)
{
	if (xstrcmp(comment, job->system_comment)) {
		SWAP(comment, job->system_comment);
		last_job_update = time(NULL);
	}
	xfree(comment);
}

void job_set_record(job_record_t *job, char *record)
{
	job_set_comment(job, record_splice(job->system_comment, record));
	xfree(record);
}

void job_set_shed_price(job_record_t *job, int price)
{
	shed_note_t note = record_read_shed(job->system_comment);

	note.price = price;
	if (note.at)
		job_set_comment(job,
				record_with_shed(job->system_comment, &note));
}

void job_set_waiting(job_record_t *job, const wait_t *wait)
{
	if (!job_holds_charge(job))
		job_set_record(job,
			       wait ? record_waiting(site.model, wait) : NULL);
}
