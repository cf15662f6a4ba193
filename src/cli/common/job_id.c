/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/common/common.h"
#include "compat/compat.h"

#include "src/common/bitstring.h"

/* Returns the text after it, or NULL. */
static const char *read_number(const char *text, int64_t *number)
{
	char *end;

	if (!isdigit((unsigned char) *text))
		return NULL;
	*number = strtoll(text, &end, 10);
	return *number <= UINT32_MAX ? end : NULL;
}

bool job_name_read(const char *text, job_name_t *name)
{
	int64_t job;

	if (!(text = read_number(text, &job)))
		return false;
	*name = (job_name_t) { (uint32_t) job, NONE, NONE };
	/* squeue cuts a long list short, so its end is not examined. */
	if (!strncmp(text, "_[", 2))
		return (text = read_number(text + 2, &name->task)) &&
		       !text[strspn(text, "0123456789,-:%.]")];
	if (*text == '_')
		text = read_number(text + 1, &name->task);
	else if (*text == '+')
		text = read_number(text + 1, &name->component);
	return text && !*text;
}

/* Tasks that wait together have one record. */
static bool is_named(const slurm_job_info_t *job, const job_name_t *name)
{
	bitstr_t *waiting = job->array_bitmap;

	if (name->component != NONE)
		return job->het_job_id == name->job &&
		       job->het_job_offset == name->component;
	return job->array_job_id == name->job &&
	       (job->array_task_id == name->task ||
		(waiting && name->task < bit_size(waiting) &&
		 bit_test(waiting, name->task)));
}

uint32_t job_name_find(const job_name_t *name)
{
	job_info_msg_t *jobs;
	uint32_t id = 0;

	if (name->task == NONE && name->component == NONE)
		return name->job;
	if (slurm_load_job(&jobs, COMPAT_JOB(name->job), SHOW_ALL))
		return 0;
	for (uint32_t i = 0; i < jobs->record_count; i++) {
		if (is_named(&jobs->job_array[i], name))
			id = COMPAT_JOB_ID(&jobs->job_array[i]);
	}
	slurm_free_job_info_msg(jobs);
	return id;
}
