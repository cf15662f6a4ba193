/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/power/power.h"
#include "ctld/sync/sync.h"

/* Between its signal and its end, for a job that could have no more notice. */
#define SHORT_NOTICE 5

/* After its time, a job that was warned and still runs counts as spared. */
#define SPARED_AFTER 30

typedef struct {
	uint32_t job_id;
	time_t start;
	time_t may_go;
	time_t lapses;
} warning_t;

typedef struct {
	warning_t *at;
	int count;
} warnings_t;

static warnings_t warnings;

static void for_each_component(job_record_t *job, ListForF each, void *context)
{
	if (job->het_job_list)
		list_for_each_ro(job->het_job_list, each, context);
	else
		each(job, context);
}

static int note_notice(void *item, void *longest)
{
	const job_record_t *job = item;

	if (job->warn_signal && !(job->warn_flags & WARN_SENT) &&
	    IS_JOB_RUNNING(job) && !IS_JOB_CONFIGURING(job))
		*(time_t *) longest =
			MAX(*(time_t *) longest, MAX(job->warn_time, 1));
	return 0;
}

time_t victim_notice(job_record_t *job)
{
	time_t longest = 0;

	for_each_component(job, note_notice, &longest);
	return longest;
}

typedef struct {
	time_t due;
	time_t now;
	bool may_go;
} warning_round_t;

static int warn_component(void *item, void *context)
{
	job_record_t *job = item;
	warning_round_t *round = context;
	time_t notice = 0;

	note_notice(job, &notice);
	if (notice && round->now + notice >= round->due) {
		info("Strata: sending %pJ its signal, since it is to be shed",
		     job);
		send_job_warn_signal(job, true);
		xrecalloc(warnings.at, warnings.count + 1, sizeof(warning_t));
		warnings.at[warnings.count++] = (warning_t) {
			job->job_id, job->start_time,
			round->now + MIN(notice + 1, SHORT_NOTICE),
			MAX(round->due, round->now) + SPARED_AFTER
		};
	}
	for (int i = 0; i < warnings.count; i++)
		round->may_go &= warnings.at[i].job_id != job->job_id ||
				 warnings.at[i].may_go <= round->now;
	return 0;
}

bool victim_warn(job_record_t *job, time_t due, time_t now)
{
	warning_round_t round = { due, now, true };

	for_each_component(job, warn_component, &round);
	return round.may_go;
}

bool victim_warning_has_lapsed(void)
{
	for (int i = 0; i < warnings.count; i++) {
		if (warnings.at[i].lapses <= time(NULL))
			return true;
	}
	return false;
}

void victim_forget_warnings(void)
{
	int kept = 0;

	for (int i = 0; i < warnings.count; i++) {
		job_record_t *job = find_job_record(warnings.at[i].job_id);

		if (warnings.at[i].lapses > time(NULL))
			warnings.at[kept++] = warnings.at[i];
		else if (job && job->start_time == warnings.at[i].start)
			job->warn_flags &= ~WARN_SENT;
	}
	warnings.count = kept;
}

static int sentence_component(void *item, void *context)
{
	const job_record_t *job = item;
	const metered_job_t *metered = meter_find(metering_get(), job->job_id);
	int overdraw = metered ? meter_sum(metered).overdraw : 0;
	shed_entry_t entry = { job->job_id, job->start_time,
			       *(const shed_note_t *) context };

	if (overdraw)
		entry.note.price = overdraw;
	entry.note.price = MAX(entry.note.price,
			       record_read_shed(job->system_comment).price);
	shed_log_add(&entry);
	return 0;
}

void victim_sentence(job_record_t *job, const char *why, bool by_meter,
		     time_t now)
{
	shed_note_t note = { now, by_meter ? 0 : NONE };

	snprintf(note.why, sizeof(note.why), "%s", why);
	for_each_component(job, sentence_component, &note);
}

/* Accounting gets AdminComment at a job's end, and never SystemComment. */
static int lend_admin_comment(void *item, void *note)
{
	job_record_t *job = item;

	xstrfmtcat(job->admin_comment, "%s%s", job->admin_comment ? " | " : "",
		   (const char *) note);
	return 0;
}

static int return_admin_comment(void *item, void *note)
{
	job_record_t *job = item;
	size_t length = job->admin_comment ? strlen(job->admin_comment) : 0;

	if (length >= strlen(note) + strlen(" | "))
		job->admin_comment[length - strlen(note) - strlen(" | ")] =
			'\0';
	else
		xfree(job->admin_comment);
	return 0;
}

/* After a crash, the job may have ended of the signal that it had been sent. */
static void stop(job_record_t *job, const char *why)
{
	char *note = xstrdup_printf("Strata shed it: %s", why);
	const char *outcome = "requeued";
	int rc;

	for_each_component(job, lend_admin_comment, note);
	if ((rc = compat_requeue(job))) {
		outcome = "cancelled";
		rc = IS_JOB_FINISHED(job) ? 0 : compat_cancel(job);
	}
	for_each_component(job, return_admin_comment, note);
	if (rc)
		error("Strata: cannot shed %pJ: %s", job, slurm_strerror(rc));
	else
		info("Strata: shed %pJ, which is %s: %s", job, outcome, why);
	xfree(note);
}

/* Returns the job, unless it is another run or has the note already. */
static job_record_t *mark(const shed_entry_t *entry)
{
	job_record_t *job = find_job_record(entry->job_id);
	char *comment;

	if (!job || IS_JOB_PENDING(job) || job->start_time != entry->start ||
	    record_read_shed(job->system_comment).at >= entry->note.at)
		return NULL;
	comment = record_with_shed(job->system_comment, &entry->note);
	SWAP(comment, job->system_comment);
	xfree(comment);
	return job;
}

/* Every component has its note before its leader goes. */
void victim_stop_all(void)
{
	const shed_entry_t *entries;
	int count = shed_log_entries(&entries);
	job_record_t **jobs = xcalloc(count + 1, sizeof(job_record_t *));

	shed_log_flush();
	for (int i = 0; i < count; i++)
		jobs[i] = mark(&entries[i]);
	for (int i = 0; i < count; i++) {
		if (jobs[i] && (!jobs[i]->het_job_id ||
				jobs[i]->het_job_id == jobs[i]->job_id))
			stop(jobs[i], entries[i].note.why);
	}
	shed_log_await_save(time(NULL));
	xfree(jobs);
}
