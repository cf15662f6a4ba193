/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_WORKLOAD_INTERNAL_H
#define STRATA_WORKLOAD_INTERNAL_H

#include "workload/workload.h"

/* Bounds that keep sums of times and sizes far from overflow. */
#define MOST_SECONDS ((int64_t) 1 << 33)
#define MOST_RUN ((time_t) 365 * 24 * 3600)
#define MOST_UNITS_A_JOB 100000000

#define BLANKS " \t"
#define DIGITS "0123456789"

/* lines.c: A file, line by line, so that its size does not matter. */

typedef struct {
	FILE *file;
	where_t where; /* of the last line */
	history_t *history;
	diags_t *diags;
	char *buffer; /* the caller frees it */
	size_t size;
	char *rest;
} lines_t;

/*
 * The next line that has content, until the next call; NULL at the end, or
 * after an error.
 */
char *lines_next(lines_t *lines);

/* history.c */

/* Cuts the run to the limit. Adds an error if memory runs out. */
void history_add(const lines_t *lines, const past_job_t *job);
void history_skip(const lines_t *lines, skip_reason_t reason, int line);

/* The history's own copy; NULL for an empty text. */
const char *history_keep(history_t *history, const char *text);

/*
 * neighbours.c: What shared each job's nodes, since Slurm records a whole
 * node's energy.
 */

void neighbours_find(history_t *history);

/* sacct.c: A job, from the fields of sacct. */

typedef enum {
	COLUMN_ID,
	COLUMN_ID_RAW,
	COLUMN_SUBMIT,
	COLUMN_ELIGIBLE,
	COLUMN_START,
	COLUMN_END,
	COLUMN_ELAPSED,
	COLUMN_ELAPSED_RAW,
	COLUMN_SUSPENDED,
	COLUMN_LIMIT,
	COLUMN_LIMIT_RAW,
	COLUMN_STATE,
	COLUMN_NODES,
	COLUMN_ALLOC_NODES,
	COLUMN_NODE_LIST,
	COLUMN_CPUS,
	COLUMN_ALLOC_CPUS,
	COLUMN_TRES,
	COLUMN_ASKED_TRES,
	COLUMN_MEMORY,
	COLUMN_PARTITION,
	COLUMN_LICENCES,
	COLUMN_SEGMENT,
	COLUMN_ENERGY,
	COLUMN_ENERGY_RAW,
	COLUMN_USER,
	COLUMN_ACCOUNT,
	COLUMN_ASSOCIATION,
	COLUMN_QOS,
	COLUMN_PRIORITY,
	COLUMN_CONSTRAINTS,
	COLUMN_RESERVATION,
	COLUMN_EXCLUSIVE,
	COLUMN_SUBMIT_LINE,
	COLUMNS,
} column_t;

typedef enum {
	FIELD_WORD,
	FIELD_NAME, /* has no space */
	FIELD_ID,
	FIELD_TIME,
	FIELD_DURATION,
	FIELD_COUNT,

	/* Slurm does not escape the delimiter in these. */
	FIELD_EXPRESSION,
	FIELD_COMMAND,
	FIELD_TEXT,
} field_kind_t;

typedef struct {
	const char *name;
	field_kind_t kind;
} field_t;

extern const field_t sacct_fields[COLUMNS];

typedef struct {
	lines_t *lines;
	int line;
	const field_t *fields;
	char *cells[COLUMNS]; /* by those; NULL for one that the file lacks */
} table_row_t;

/* What tells a job's step 0 from a job whose id was saved as a real number. */
typedef struct {
	int64_t last_id;
	bool has_whole_ids;
} step_memory_t;

/* Adds the job to the history, or skips it, or adds an error. */
void sacct_read_job(const table_row_t *row, step_memory_t *memory);

/*
 * Returns false if the line is no header. Otherwise reads the rest, up to the
 * first error.
 */
bool sacct_read_table(lines_t *lines, const char *line);

/* sacct_json.c: The output of sacct --json, one job at a time. */

void sacct_read_json(lines_t *lines);

/* swf.c: The Standard Workload Format. */

/* The same as sacct_read_table(). */
bool swf_read(lines_t *lines, char *line);

/*
 * table.c: Slurm's parsable tables, also as a spreadsheet or pandas saves them.
 */

typedef struct table_reader table_reader_t;

/* In the history's arena. NULL if the line does not name two of the fields. */
table_reader_t *table_open(lines_t *lines, const char *line,
			   const field_t *fields, int count);

/* Its cells are empty at first, and then those of the last record. */
const table_row_t *table_row(const table_reader_t *table);

/* Returns false at the end, or after an error. */
bool table_next(table_reader_t *table);

/* Adds the names of the columns that are none of the fields. */
void table_list_others(const table_reader_t *table, names_t *names);

void table_close(table_reader_t *table);

static inline char *row_text(const table_row_t *row, int field)
{
	return row->cells[field] ? row->cells[field] : "";
}

/*
 * Reads it by its kind. An empty field is 0, and so is one that adds an error.
 */
int64_t row_value(const table_row_t *row, int field);

/* tres.c: A list such as cpu=8,mem=16G,gres/gpu:h100=2. */

/*
 * Sets what the job does not have yet, and cuts up the text. Returns its
 * joules.
 */
int64_t tres_read(history_t *history, char *text, past_job_t *job);

/* Reads ReqMem, for a job that has its nodes and CPUs. False for other text. */
bool tres_read_memory(const char *text, past_job_t *job);

#endif
