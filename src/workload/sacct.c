/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "workload/internal.h"

#define MOST_ENERGY_DIGITS 15
#define MOST_WATTS 1000000 /* of a node */

const field_t sacct_fields[COLUMNS] = {
	[COLUMN_ID] = { "JobID", FIELD_ID },
	[COLUMN_ID_RAW] = { "JobIDRaw", FIELD_ID },
	[COLUMN_SUBMIT] = { "Submit", FIELD_TIME },
	[COLUMN_ELIGIBLE] = { "Eligible", FIELD_TIME },
	[COLUMN_START] = { "Start", FIELD_TIME },
	[COLUMN_END] = { "End", FIELD_TIME },
	[COLUMN_ELAPSED] = { "Elapsed", FIELD_DURATION },
	[COLUMN_ELAPSED_RAW] = { "ElapsedRaw", FIELD_COUNT },
	[COLUMN_SUSPENDED] = { "Suspended", FIELD_DURATION },
	[COLUMN_LIMIT] = { "Timelimit", FIELD_DURATION },
	[COLUMN_LIMIT_RAW] = { "TimelimitRaw", FIELD_COUNT },
	[COLUMN_STATE] = { "State" },
	[COLUMN_NODES] = { "NNodes", FIELD_COUNT },
	[COLUMN_ALLOC_NODES] = { "AllocNodes", FIELD_COUNT },
	[COLUMN_NODE_LIST] = { "NodeList" },
	[COLUMN_CPUS] = { "NCPUS", FIELD_COUNT },
	[COLUMN_ALLOC_CPUS] = { "AllocCPUS", FIELD_COUNT },
	[COLUMN_TRES] = { "AllocTRES" },
	[COLUMN_ASKED_TRES] = { "ReqTRES" },
	[COLUMN_MEMORY] = { "ReqMem" },
	[COLUMN_PARTITION] = { "Partition", FIELD_NAME },
	[COLUMN_LICENCES] = { "Licenses", FIELD_EXPRESSION },
	[COLUMN_SEGMENT] = { "SegmentSize", FIELD_COUNT },
	[COLUMN_ENERGY] = { "ConsumedEnergy" },
	[COLUMN_ENERGY_RAW] = { "ConsumedEnergyRaw" },
	[COLUMN_USER] = { "User", FIELD_NAME },
	[COLUMN_ACCOUNT] = { "Account", FIELD_NAME },
	[COLUMN_ASSOCIATION] = { "AssocID", FIELD_COUNT },
	[COLUMN_QOS] = { "QOS", FIELD_NAME },
	[COLUMN_PRIORITY] = { "Priority", FIELD_COUNT },
	[COLUMN_CONSTRAINTS] = { "Constraints", FIELD_EXPRESSION },
	[COLUMN_RESERVATION] = { "Reservation" },
	[COLUMN_EXCLUSIVE] = { "Exclusive" },
	[COLUMN_SUBMIT_LINE] = { "SubmitLine", FIELD_COMMAND },
};

static bool has(const table_row_t *row, column_t column)
{
	return row->cells[column];
}

static column_t either(const table_row_t *row, column_t one, column_t other)
{
	return has(row, one) ? one : other;
}

static int count_in(const table_row_t *row, column_t column)
{
	int64_t count = row_value(row, column);

	return (int) MIN(count, MOST_UNITS_A_JOB);
}

static const char *kept(const table_row_t *row, column_t column)
{
	return history_keep(row->lines->history, row->cells[column]);
}

static void refuse(const table_row_t *row, column_t column, const char *example)
{
	diag_error(row->lines->diags,
		   (where_t) { row->lines->where.file, row->line },
		   "%s is \"%.40s\"; write it as Slurm does, such as %s",
		   sacct_fields[column].name, row_text(row, column), example);
}

static int limit_of(const table_row_t *row)
{
	static const char *const none[] = { "UNLIMITED", "INVALID",
					    "Partition_Limit" };
	column_t column = either(row, COLUMN_LIMIT_RAW, COLUMN_LIMIT);
	int64_t minutes;

	if (text_among(row_text(row, column), none, COUNT_OF(none)) != NONE)
		return NO_LIMIT;
	minutes = divide_up(row_value(row, column),
			    column == COLUMN_LIMIT ? 60 : 1);
	return minutes < MOST_RUN / 60 ? (int) minutes : NO_LIMIT;
}

static bool has_elapsed(const table_row_t *row)
{
	return has(row, either(row, COLUMN_ELAPSED_RAW, COLUMN_ELAPSED));
}

static bool state_is(const table_row_t *row, const char *word)
{
	return !strncasecmp(row_text(row, COLUMN_STATE), word, strlen(word));
}

/*
 * A hold or a dependency is no wait for the scheduler, and a suspension is no
 * run.
 */
static void read_times(const table_row_t *row, past_job_t *job)
{
	time_t submit = row_value(row, COLUMN_SUBMIT),
	       eligible = row_value(row, COLUMN_ELIGIBLE);
	time_t start = row_value(row, COLUMN_START),
	       end = row_value(row, COLUMN_END);
	column_t elapsed = either(row, COLUMN_ELAPSED_RAW, COLUMN_ELAPSED);

	job->submit = submit ? MAX(submit, eligible) : 0;
	job->start = start ? start : NO_START;
	job->minutes = limit_of(row);
	job->is_unfinished = state_is(row, "RUNNING") ||
			     state_is(row, "SUSPENDED") ||
			     (has(row, COLUMN_END) && !end);
	job->was_requeued =
		state_is(row, "REQUEUED") || state_is(row, "PREEMPTED");
	job->run = row_value(row, elapsed);
	if (!isdigit((unsigned char) *row_text(row, elapsed)) &&
	    !job->is_unfinished)
		job->run =
			start && end
				? end - start - row_value(row, COLUMN_SUSPENDED)
				: NONE;
}

/* Slurm writes a number near 2 to the 64 where a sensor failed. */
static int64_t joules_of(const table_row_t *row)
{
	column_t column = either(row, COLUMN_ENERGY_RAW, COLUMN_ENERGY);
	const char *text = row_text(row, column);
	int64_t joules = 0;

	if (*text && strcasecmp(text, "NaN") != 0 &&
	    strspn(text, DIGITS) <= MOST_ENERGY_DIGITS &&
	    !value_count(text, 1000, &joules))
		refuse(row, column, "1800000");
	return joules;
}

/* What was asked for stands in where the history lacks what was given. */
static void read_sizes(const table_row_t *row, past_job_t *job)
{
	int64_t joules = joules_of(row), listed;

	job->cpus = count_in(row, either(row, COLUMN_CPUS, COLUMN_ALLOC_CPUS));
	job->segment = count_in(row, COLUMN_SEGMENT);
	job->licences = kept(row, COLUMN_LICENCES);
	listed = tres_read(
		row->lines->history,
		row->cells[*row_text(row, COLUMN_TRES) ? COLUMN_TRES
						       : COLUMN_ASKED_TRES],
		job);
	if (!job->megabytes &&
	    !tres_read_memory(row_text(row, COLUMN_MEMORY), job))
		refuse(row, COLUMN_MEMORY, "16G or 4000Mc");
	joules = (joules ? joules : listed) / job->nodes / MAX(job->run, 1);
	job->watts =
		joules <= MOST_WATTS && !job->is_unfinished ? (int) joules : 0;
}

/*
 * A job that had whole nodes is recorded with all their CPUs, so its command
 * need not be read for that.
 */
static exclusive_t exclusive_of(const table_row_t *row)
{
	static const char *const words[] = { "NO", "NODE", "USER", "TOPO" };
	const char *command = row_text(row, COLUMN_SUBMIT_LINE);
	int named = text_among(row->cells[COLUMN_EXCLUSIVE], words,
			       COUNT_OF(words));

	if (named != NONE)
		return named;
	if (strstr(command, " --exclusive=user"))
		return EXCLUSIVE_USER;
	return strstr(command, " --exclusive=topo") ? EXCLUSIVE_TOPO
						    : EXCLUSIVE_NO;
}

static void read_names(const table_row_t *row, past_job_t *job)
{
	job->id =
		arena_strdup(row->lines->history->arena,
			     row->cells[either(row, COLUMN_ID, COLUMN_ID_RAW)]);
	job->partition = kept(row, COLUMN_PARTITION);
	job->user = kept(row, COLUMN_USER);
	job->account = kept(row, COLUMN_ACCOUNT);
	job->qos = kept(row, COLUMN_QOS);
	job->constraints = kept(row, COLUMN_CONSTRAINTS);
	job->reservation = kept(row, COLUMN_RESERVATION);
	job->node_list = kept(row, COLUMN_NODE_LIST);
	job->association = (uint32_t) row_value(row, COLUMN_ASSOCIATION);
	job->priority = (uint32_t) row_value(row, COLUMN_PRIORITY);
	job->exclusive = exclusive_of(row);
}

/* pandas saves job 101 as 101.0, and a spreadsheet saves step 101.0 as 101. */
static bool is_step(const table_row_t *row, step_memory_t *memory)
{
	static const column_t of_jobs[] = { COLUMN_LIMIT, COLUMN_LIMIT_RAW,
					    COLUMN_PARTITION, COLUMN_USER,
					    COLUMN_QOS };
	const char *id = row_text(row, either(row, COLUMN_ID, COLUMN_ID_RAW));
	const char *step = strpbrk(id, ".,");
	bool is_repeat =
		strtoll(id, NULL, 10) == memory->last_id && !strpbrk(id, "_+");
	bool can_tell = false, is_job = false;

	memory->last_id = strtoll(id, NULL, 10);
	if (!*id || strchr(id, '['))
		return false;
	if (step && (strcmp(step + 1, "0") != 0 || strpbrk(id, "_+")))
		return true;
	for (int i = 0; i < COUNT_OF(of_jobs); i++) {
		can_tell |= has(row, of_jobs[i]);
		is_job |= *row_text(row, of_jobs[i]);
	}
	memory->has_whole_ids |= !step;
	return !is_job && (step ? memory->has_whole_ids || is_repeat
				: can_tell && is_repeat);
}

static bool never_ran(const table_row_t *row, const past_job_t *job)
{
	return !job->nodes || strchr(row_text(row, COLUMN_ID), '[') ||
	       state_is(row, "PENDING") ||
	       (has(row, COLUMN_START) && job->start == NO_START) ||
	       !strcasecmp(row_text(row, COLUMN_NODE_LIST), "None assigned") ||
	       (!job->run && state_is(row, "CANCELLED"));
}

void sacct_read_job(const table_row_t *row, step_memory_t *memory)
{
	history_t *history = row->lines->history;
	past_job_t job = { .line = row->line };

	if (is_step(row, memory)) {
		history_skip(row->lines, SKIP_STEP, job.line);
		return;
	}
	read_times(row, &job);
	job.nodes =
		count_in(row, either(row, COLUMN_NODES, COLUMN_ALLOC_NODES));
	if (never_ran(row, &job) || !job.submit || job.run < 0) {
		history_skip(row->lines,
			     never_ran(row, &job) ? SKIP_NEVER_RAN
						  : SKIP_UNKNOWN,
			     job.line);
		return;
	}
	read_sizes(row, &job);
	read_names(row, &job);
	history->components += !!strchr(row_text(row, COLUMN_ID), '+');
	history->parts |= (has(row, COLUMN_ELIGIBLE) ? HAS_ELIGIBLE : 0) |
			  (has_elapsed(row) ? HAS_ELAPSED : 0);
	history_add(row->lines, &job);
}

static column_t missing_column(const table_row_t *row)
{
	if (!has(row, COLUMN_SUBMIT))
		return COLUMN_SUBMIT;
	if (!has(row, either(row, COLUMN_NODES, COLUMN_ALLOC_NODES)))
		return COLUMN_NODES;
	if (has_elapsed(row))
		return COLUMNS;
	if (!has(row, COLUMN_START))
		return COLUMN_START;
	return has(row, COLUMN_END) ? COLUMNS : COLUMN_END;
}

bool sacct_read_table(lines_t *lines, const char *line)
{
	table_reader_t *table = table_open(lines, line, sacct_fields, COLUMNS);
	step_memory_t memory = { NONE };
	column_t missing;

	if (!table)
		return false;
	if ((missing = missing_column(table_row(table))) != COLUMNS)
		diag_error(
			lines->diags, lines->where,
			"the header lacks the field %s; add it to the --format of sacct",
			sacct_fields[missing].name);
	table_list_others(table, &lines->history->unused);
	while (table_next(table))
		sacct_read_job(table_row(table), &memory);
	table_close(table);
	return true;
}
