/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/power/power.h"
#include "ctld/job/job.h"

#include <sys/random.h>

/*
 * A job that began without DeferBatch has been launched, prolog or not. Under
 * stock Slurm a user can set any variable, so the mark has a secret key.
 */
#define MARK_VARIABLE "STRATA_DEFERRED_1"
#define KEY_FILE "strata_launch"
#define KEY_HEADING "strata/1 launch key="
#define KEY_BYTES 16

typedef struct {
	uint32_t job_id;
	uint16_t restart_cnt;
} lost_launch_t;

static char *key;
static lost_launch_t *lost;
static int lost_count;

/* NULL if there is no whole one. */
static char *read_key(void)
{
	const size_t start = strlen(KEY_HEADING), digits = 2UL * KEY_BYTES;
	size_t size;
	char *text = state_file_read(KEY_FILE, &size), *found = NULL;

	if (!xstrncmp(text, KEY_HEADING, start) &&
	    strspn(text + start, "0123456789abcdef") == digits)
		found = xstrndup(text + start, digits);
	xfree(text);
	return found;
}

static char *make_key(void)
{
	unsigned char bytes[KEY_BYTES];
	char *made, *text;

	if (getrandom(bytes, sizeof(bytes), 0) != sizeof(bytes)) {
		error("Strata: no key for %s could be made, so a restart will lose the launches that wait for prologs: %m",
		      KEY_FILE);
		return NULL;
	}
	made = xstring_bytes2hex(bytes, sizeof(bytes), NULL);
	text = xstrdup_printf(KEY_HEADING "%s\n", made);
	state_file_write(KEY_FILE, text, strlen(text));
	xfree(text);
	return made;
}

/* It holds for one run, since stock Slurm may start the next. */
static char *mark_of(const job_record_t *job)
{
	return xstrdup_printf("%s,%u", key, job->restart_cnt);
}

static bool is_marked(const job_record_t *job)
{
	char *mark = mark_of(job);
	bool is_same = !xstrcmp(job_variable(job, MARK_VARIABLE), mark);

	xfree(mark);
	return is_same;
}

void deferred_launch_mark(job_record_t *job)
{
	bool is_deferred = job->batch_flag && site.model->enforced != NONE;
	char *mark = is_deferred && key ? mark_of(job) : NULL;

	job_set_variable(job, MARK_VARIABLE, mark);
	xfree(mark);
}

void deferred_launch_open(void)
{
	xfree(key);
	key = read_key();
	if (!key && site.model->enforced != NONE)
		key = make_key();
	xfree(lost);
	lost_count = 0;
	FOR_LIST (job_record_t, job, job_list) {
		if (!key || !compat_launch_awaits_prolog(job) ||
		    !is_marked(job))
			continue;
		xrecalloc(lost, lost_count + 1, sizeof(*lost));
		lost[lost_count++] =
			(lost_launch_t) { job->job_id, job->restart_cnt };
	}
}

bool deferred_launch_is_due(void)
{
	return lost_count;
}

/*
 * After a crash the saved state may be older than a launch, and a second one
 * would drain the node. But a node reports the end of a prolog only once, so
 * if this controller hears the last report, no earlier one has launched.
 */
void deferred_launch_resend(void)
{
	int kept = 0;

	for (int i = 0; i < lost_count; i++) {
		job_record_t *job = find_job_record(lost[i].job_id);

		if (!job || job->restart_cnt != lost[i].restart_cnt ||
		    !(IS_JOB_RUNNING(job) || IS_JOB_SUSPENDED(job)))
			continue;
		if (compat_prologs_have_ended(job))
			compat_launch_again(job);
		else
			lost[kept++] = lost[i];
	}
	lost_count = kept;
}
