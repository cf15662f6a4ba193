/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "workload/internal.h"

#define MOST_COLUMNS 256
#define MEGABYTE (1 << 20)
#define MOST_ENERGY_DIGITS 15
#define MOST_WATTS 1000000 /* of a node */
#define GPU "gres/gpu"

typedef enum {
	COLUMN_ID,
	COLUMN_ID_RAW,
	COLUMN_NAME,
	COLUMN_SUBMIT,
	COLUMN_ELIGIBLE,
	COLUMN_START,
	COLUMN_END,
	COLUMN_ELAPSED,
	COLUMN_ELAPSED_RAW,
	COLUMN_LIMIT,
	COLUMN_LIMIT_RAW,
	COLUMN_STATE,
	COLUMN_NODES,
	COLUMN_ALLOC_NODES,
	COLUMN_NODE_LIST,
	COLUMN_CPUS,
	COLUMN_ALLOC_CPUS,
	COLUMN_TRES,
	COLUMN_PARTITION,
	COLUMN_LICENCES,
	COLUMN_SEGMENT,
	COLUMN_ENERGY,
	COLUMNS,
} column_t;

static const char *const column_names[COLUMNS] = {
	"JobID",	"JobIDRaw",
	"JobName",	"Submit",
	"Eligible",	"Start",
	"End",		"Elapsed",
	"ElapsedRaw",	"Timelimit",
	"TimelimitRaw", "State",
	"NNodes",	"AllocNodes",
	"NodeList",	"NCPUS",
	"AllocCPUS",	"AllocTRES",
	"Partition",	"Licenses",
	"SegmentSize",	"ConsumedEnergyRaw",
};

typedef struct {
	lines_t *lines;
	char *header[MOST_COLUMNS];
	int width;
	int position[COLUMNS]; /* or NONE */
	char *fields[MOST_COLUMNS]; /* of the line */
} sacct_t;

static bool has(const sacct_t *sacct, column_t column)
{
	return sacct->position[column] != NONE;
}

static char *text_of(const sacct_t *sacct, column_t column)
{
	return has(sacct, column) ? sacct->fields[sacct->position[column]] : "";
}

static column_t either(const sacct_t *sacct, column_t one, column_t other)
{
	return has(sacct, one) ? one : other;
}

static int split(char *line, char **fields)
{
	int count = 0;

	while (line && count < MOST_COLUMNS)
		fields[count++] = text_trim(strsep(&line, "|"));
	return count;
}

static column_t missing_column(const sacct_t *sacct)
{
	if (!has(sacct, COLUMN_SUBMIT))
		return COLUMN_SUBMIT;
	if (!has(sacct, either(sacct, COLUMN_NODES, COLUMN_ALLOC_NODES)))
		return COLUMN_NODES;
	if (has(sacct, either(sacct, COLUMN_ELAPSED_RAW, COLUMN_ELAPSED)))
		return COLUMNS;
	if (!has(sacct, COLUMN_START))
		return COLUMN_START;
	return has(sacct, COLUMN_END) ? COLUMNS : COLUMN_END;
}

static void read_header(sacct_t *sacct, char *line)
{
	column_t missing;

	sacct->width = split(line, sacct->header);
	for (int column = 0; column < COLUMNS; column++) {
		sacct->position[column] = NONE;
		for (int i = 0; i < sacct->width; i++) {
			if (!strcasecmp(sacct->header[i], column_names[column]))
				sacct->position[column] = i;
		}
	}
	/* With --parsable, every line ends in a bar. */
	sacct->width -= !*sacct->header[sacct->width - 1];
	if (sacct->width < 2 || *sacct->header[0] == '"')
		diag_error(
			sacct->lines->diags, sacct->lines->where,
			"the line is no header of bare fields with | between them; use sacct --parsable2, without --delimiter, and keep its output as it is");
	else if ((missing = missing_column(sacct)) != COLUMNS)
		diag_error(
			sacct->lines->diags, sacct->lines->where,
			"the header lacks the field %s; use sacct --parsable2 with that field, and without --noheader",
			column_names[missing]);
}

/* sacct does not escape a bar in a job's name. */
static bool read_fields(sacct_t *sacct, char *line)
{
	int count = split(line, sacct->fields),
	    name = sacct->position[COLUMN_NAME];
	int surplus = count - sacct->width -
		      (sacct->header[sacct->width % MOST_COLUMNS] &&
		       !*sacct->fields[count - 1]);

	if (count < sacct->width)
		diag_error(
			sacct->lines->diags, sacct->lines->where,
			"the field %.40s is missing; mend or remove the line",
			sacct->header[count]);
	else if (surplus > 0 && name == NONE)
		diag_error(
			sacct->lines->diags, sacct->lines->where,
			"the line has %d fields and the header %d; leave out the fields that may hold a |",
			count, sacct->width);
	else if (surplus > 0)
		memmove(&sacct->fields[name], &sacct->fields[name + surplus],
			(sacct->width - name) * sizeof(char *));
	return !sacct->lines->diags->errors;
}

/* An empty field is 0, and so is one that is reported. */
static int64_t value_of(const sacct_t *sacct, column_t column,
			bool (*read)(const char *, int64_t *),
			const char *example)
{
	const char *text = text_of(sacct, column);
	int64_t value = 0;

	if (!*text || read(text, &value))
		return value;
	diag_error(sacct->lines->diags, sacct->lines->where,
		   "%s is \"%.40s\"; write it as sacct does, such as %s",
		   column_names[column], text, example);
	return 0;
}

static time_t time_in(const sacct_t *sacct, column_t column)
{
	return value_of(sacct, column, value_time,
			"2024-09-08T13:05:00 or 1725800700");
}

static int count_in(const sacct_t *sacct, column_t column)
{
	int64_t count = value_of(sacct, column, value_count, "16");

	return (int) MIN(count, MOST_UNITS_A_JOB);
}

static time_t duration_in(const sacct_t *sacct, column_t column)
{
	return value_of(sacct, column, value_duration, "1-12:00:00");
}

static int limit_of(const sacct_t *sacct)
{
	column_t column = either(sacct, COLUMN_LIMIT_RAW, COLUMN_LIMIT);
	const char *text = text_of(sacct, column);
	int64_t minutes;

	if (!strcasecmp(text, "UNLIMITED") || !strcasecmp(text, "INVALID") ||
	    !strcasecmp(text, "Partition_Limit"))
		return NO_LIMIT;
	minutes = column == COLUMN_LIMIT_RAW
			  ? count_in(sacct, column)
			  : divide_up(duration_in(sacct, column), 60);
	return minutes < MOST_RUN / 60 ? (int) minutes : NO_LIMIT;
}

/* Elapsed leaves out the time that a job was suspended. */
static time_t run_of(const sacct_t *sacct)
{
	if (has(sacct, COLUMN_ELAPSED_RAW))
		return count_in(sacct, COLUMN_ELAPSED_RAW);
	if (has(sacct, COLUMN_ELAPSED))
		return duration_in(sacct, COLUMN_ELAPSED);
	return time_in(sacct, COLUMN_END) - time_in(sacct, COLUMN_START);
}

static const char *kept(const sacct_t *sacct, const char *text)
{
	return *text ? arena_strdup(sacct->lines->history->arena, text) : NULL;
}

/* A type counts only if the job has all its GPUs of that one. */
static void read_tres(const sacct_t *sacct, past_job_t *job)
{
	char *rest = has(sacct, COLUMN_TRES) ? text_of(sacct, COLUMN_TRES)
					     : NULL,
	     *item;
	int types = 0;

	while ((item = strsep(&rest, ","))) {
		const char *name = strsep(&item, "=");
		int64_t count;

		if (!item || !value_count(item, &count))
			continue;
		if (!strcmp(name, "mem"))
			job->megabytes = strpbrk(item, "KMGT")
						 ? count / MEGABYTE
						 : count;
		count = MIN(count, MOST_UNITS_A_JOB);
		if (!strcmp(name, "cpu") && !job->cpus)
			job->cpus = (int) count;
		if (!strncmp(name, GPU ":", strlen(GPU ":")))
			job->gpu_type =
				types++ ? NULL
					: kept(sacct, name + strlen(GPU ":"));
		else if (strcmp(name, GPU) != 0)
			continue;
		job->gpus = MAX(job->gpus, (int) count);
	}
}

/* Slurm writes a number near 2 to the 64 where a sensor failed. */
static int watts_of(const sacct_t *sacct, const past_job_t *job)
{
	const char *text = text_of(sacct, COLUMN_ENERGY);
	int64_t joules = strspn(text, "0123456789") > MOST_ENERGY_DIGITS
				 ? 0
				 : value_of(sacct, COLUMN_ENERGY, value_count,
					    "1800000");
	int64_t watts = joules / MAX(job->nodes, 1) / MAX(job->run, 1);

	return watts <= MOST_WATTS ? (int) watts : 0;
}

static bool state_is(const sacct_t *sacct, const char *word)
{
	return !strncasecmp(text_of(sacct, COLUMN_STATE), word, strlen(word));
}

static bool never_ran(const sacct_t *sacct, const past_job_t *job)
{
	return !job->nodes || strchr(text_of(sacct, COLUMN_ID), '[') ||
	       state_is(sacct, "PENDING") ||
	       (has(sacct, COLUMN_START) && !time_in(sacct, COLUMN_START)) ||
	       !strcasecmp(text_of(sacct, COLUMN_NODE_LIST), "None assigned") ||
	       (!job->run && state_is(sacct, "CANCELLED"));
}

static skip_reason_t reason_to_skip(const sacct_t *sacct, const past_job_t *job)
{
	if (never_ran(sacct, job))
		return SKIP_NEVER_RAN;
	if (state_is(sacct, "RUNNING") || state_is(sacct, "SUSPENDED") ||
	    (has(sacct, COLUMN_END) && !time_in(sacct, COLUMN_END)))
		return SKIP_NOT_ENDED;
	return !job->submit || job->run < 0 ? SKIP_UNKNOWN : SKIP_REASONS;
}

static void read_job(const sacct_t *sacct)
{
	history_t *history = sacct->lines->history;
	time_t eligible = time_in(sacct, COLUMN_ELIGIBLE);
	past_job_t job = {
		.line = sacct->lines->where.line,
		.submit = time_in(sacct, COLUMN_SUBMIT),
		.run = run_of(sacct),
		.minutes = limit_of(sacct),
		.nodes = count_in(
			sacct, either(sacct, COLUMN_NODES, COLUMN_ALLOC_NODES)),
		.cpus = count_in(sacct,
				 either(sacct, COLUMN_CPUS, COLUMN_ALLOC_CPUS)),
		.segment = count_in(sacct, COLUMN_SEGMENT),
		.partition = kept(sacct, text_of(sacct, COLUMN_PARTITION)),
		.licences = kept(sacct, text_of(sacct, COLUMN_LICENCES)),
	};
	skip_reason_t reason = reason_to_skip(sacct, &job);

	if (reason != SKIP_REASONS) {
		history_skip(history, reason, job.line);
		return;
	}
	/* A hold or a dependency is no wait for the scheduler. */
	job.submit = MAX(job.submit, eligible);
	job.watts = watts_of(sacct, &job);
	history->with_energy += job.watts > 0;
	job.run = MIN(job.run, MOST_RUN);
	read_tres(sacct, &job);
	history->components += !!strchr(text_of(sacct, COLUMN_ID), '+');
	history_add(history, &job);
}

void sacct_read(lines_t *lines)
{
	sacct_t sacct = { .lines = lines };
	char *line = lines_next(lines);

	if (line)
		read_header(&sacct, line);
	while ((line = lines_next(lines)) && read_fields(&sacct, line)) {
		if (!strcasecmp(text_of(&sacct, COLUMN_SUBMIT),
				column_names[COLUMN_SUBMIT]))
			history_skip(lines->history, SKIP_HEADER,
				     lines->where.line);
		else if (strchr(text_of(&sacct, either(&sacct, COLUMN_ID,
						       COLUMN_ID_RAW)),
				'.'))
			history_skip(lines->history, SKIP_STEP,
				     lines->where.line);
		else
			read_job(&sacct);
	}
}
