/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/power/power.h"

#include "src/slurmctld/state_save.h"

#define FILE_NAME "strata_shed"
#define HEADING "strata/1 shed\n"

typedef struct {
	shed_entry_t *at;
	int count;
	int written;
	time_t acted;
} shed_log_t;

static shed_log_t entries;

void shed_log_add(const shed_entry_t *entry)
{
	*XPUSH(entries.at, entries.count) = *entry;
}

void shed_log_flush(void)
{
	char *text = NULL, *end = NULL;

	if (entries.written == entries.count)
		return;
	xstrcatat(text, &end, HEADING);
	for (int i = 0; i < entries.count; i++) {
		char *note = record_with_shed(NULL, &entries.at[i].note);

		xstrfmtcatat(text, &end, "%u %" PRId64 " %s\n",
			     entries.at[i].job_id,
			     (int64_t) entries.at[i].start, note);
		xfree(note);
	}
	state_file_write(FILE_NAME, text, strlen(text));
	entries.written = entries.count;
	xfree(text);
}

void shed_log_load(void)
{
	size_t size;
	char *text = state_file_read(FILE_NAME, &size);
	char *rest = xstrncmp(text, HEADING, strlen(HEADING))
			     ? NULL
			     : text + strlen(HEADING);

	entries.count = 0;
	for (char *line; (line = strsep(&rest, "\n")) && *line;) {
		shed_entry_t entry = { (uint32_t) strtoul(line, &line, 10) };

		entry.start = strtoll(line, &line, 10);
		entry.note = record_read_shed(line);
		shed_log_add(&entry);
	}
	entries.written = entries.count;
	xfree(text);
}

int shed_log_entries(const shed_entry_t **all)
{
	*all = entries.at;
	return entries.count;
}

void shed_log_await_save(time_t now)
{
	entries.acted = now;
	schedule_job_save();
}

/* A save that began in the same second may have begun before. */
bool shed_log_settle(void)
{
	if (entries.count && state_file_jobs_saved() <= entries.acted) {
		schedule_job_save();
		return false;
	}
	entries.count = 0;
	shed_log_flush();
	return true;
}
