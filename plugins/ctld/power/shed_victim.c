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

static time_t notice_of(const job_record_t *job)
{
	bool is_owed = job->warn_signal && !(job->warn_flags & WARN_SENT) &&
		       IS_JOB_RUNNING(job) && !IS_JOB_CONFIGURING(job);

	return is_owed ? MAX(job->warn_time, 1) : 0;
}

time_t victim_notice(job_record_t *job)
{
	time_t longest = 0;

	FOR_COMPONENTS (component, job)
		longest = MAX(longest, notice_of(component));
	return longest;
}

static void send_signal(job_record_t *job, time_t due, time_t now)
{
	time_t notice = notice_of(job);

	if (!notice || now + notice < due)
		return;
	info("Strata: sending %pJ its signal, since it is to be shed", job);
	send_job_warn_signal(job, true);
	*XPUSH(warnings.at, warnings.count) =
		(warning_t) { job->job_id, job->start_time,
			      now + MIN(notice + 1, SHORT_NOTICE),
			      MAX(due, now) + SPARED_AFTER };
}

bool victim_warn(job_record_t *job, time_t due, time_t now)
{
	bool may_go = true;

	FOR_COMPONENTS (component, job) {
		send_signal(component, due, now);
		for (int i = 0; i < warnings.count; i++)
			may_go &= warnings.at[i].job_id != component->job_id ||
				  warnings.at[i].may_go <= now;
	}
	return may_go;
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

void victim_sentence(job_record_t *job, const char *why, bool by_meter,
		     time_t now)
{
	FOR_COMPONENTS (part, job) {
		const metered_job_t *metered =
			meter_find(metering_get(), part->job_id);
		int overdraw = metered ? meter_sum(metered).overdraw : 0;
		shed_entry_t entry = { part->job_id,
				       part->start_time,
				       { now, overdraw || by_meter ? overdraw
								   : NONE } };

		entry.note.price =
			MAX(entry.note.price,
			    record_read_shed(part->system_comment).price);
		snprintf(entry.note.why, sizeof(entry.note.why), "%s", why);
		shed_log_add(&entry);
	}
}

static void restore_admin_comment(job_record_t *job, const char *note)
{
	size_t length = job->admin_comment ? strlen(job->admin_comment) : 0;

	if (length >= strlen(note) + strlen(" | "))
		job->admin_comment[length - strlen(note) - strlen(" | ")] =
			'\0';
	else
		xfree(job->admin_comment);
}

/* After a crash, the job may have ended of the signal that it had been sent. */
static void stop(job_record_t *job, const char *why)
{
	char *note = xstrdup_printf("Strata shed it: %s", why);
	const char *outcome = "requeued";
	int rc;

	/* Accounting gets AdminComment at a job's end, not SystemComment. */
	FOR_COMPONENTS (part, job)
		xstrfmtcat(part->admin_comment, "%s%s",
			   part->admin_comment ? " | " : "", note);
	if ((rc = compat_requeue(job))) {
		outcome = "cancelled";
		rc = IS_JOB_FINISHED(job) ? 0 : compat_cancel(job);
	}
	FOR_COMPONENTS (part, job)
		restore_admin_comment(part, note);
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

	if (!job || IS_JOB_PENDING(job) || job->start_time != entry->start ||
	    record_read_shed(job->system_comment).at >= entry->note.at)
		return NULL;
	job_set_comment(job,
			record_with_shed(job->system_comment, &entry->note));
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
