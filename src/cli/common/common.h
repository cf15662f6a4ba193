/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_CLI_COMMON_COMMON_H
#define STRATA_CLI_COMMON_COMMON_H

#include "config/config.h"

#include <json.h>

/* The subcommands of strata, and their options. */

/* Exit codes; scripts rely on them. */
enum {
	STATUS_OK,
	STATUS_FAULT,
	STATUS_USAGE,
	STATUS_NO_FIT,
};

/* A limit's options, as they were typed. */
typedef struct {
	const char *limit; /* of strata simulate: the layer and the amount */
	const char *from;
	const char *duration;
	const char *repeat;
	bool shed;
} limit_terms_t;

typedef struct {
	arena_t *arena; /* lasts as long as the command */
	bool json;
	bool strict;
	bool svg;
	bool prometheus;
	bool stock;
	bool by_jobs;
	bool dry_run;
	bool list;
	bool clear;
	bool all;
	bool each_job;
	limit_terms_t terms; /* the last that were given */
	limit_terms_t *earlier_terms; /* of each --limit before that */
	int earlier_count;
	const char *name;
	const char *ramp;
	const char *speed;
	const char *jobs;
	const char *state;
	const char *reservations;
	const char *events;
	const char *step;
	const char *until;
	const char *config;
	const char *busy;
	const char *nodes;
	const char *resources;
	const char *resource;
	const char *layer;
	const char *depth;
	const char *fullest;
	const char *segment;
	const char *switches;
	const char *tight;
	const char *topology;
	const char *cpus;
	const char *gpus;
	char **operands; /* a NULL follows them */
	int operand_count;
} command_t;

int command_check(const command_t *command);
int command_show(const command_t *command);
int command_why(const command_t *command);
int command_place(const command_t *command);
int command_limit(const command_t *command);
int command_simulate(const command_t *command);
int command_fit(const command_t *command);

/* output.c: Text and JSON that stay plain whatever names users have chosen. */

#define RED "31"
#define GREEN "32"
#define YELLOW "33"
#define BOLD "1"

/* Valid UTF-8, with ? for each character that could steer a terminal. */
const char *plain(arena_t *arena, const char *text);

/* In that colour if the output is a terminal. The text must be plain. */
const char *painted(arena_t *arena, const char *colour, const char *text);

const char *time_text(arena_t *arena, time_t time);

/* Writes a message to stderr, and returns status. */
int fail(int status, const char *format, ...) PRINTF(2, 3);

void print_diags(diags_t *diags, FILE *stream);

/* An object that has the version of the JSON format. */
json_object *report_create(void);

/* Prints the report and frees it. */
void report_print(json_object *report);

/* NULL text and an UNLIMITED number are written as null. */
void put_text(json_object *object, const char *key, const char *text);
void put_number(json_object *object, const char *key, int64_t number);
void put_flag(json_object *object, const char *key, bool flag);

/* The same, where NONE is null too. */
void put_known(json_object *object, const char *key, int64_t number);

/* To six places; null unless it is known. */
void put_real(json_object *object, const char *key, double number, bool known);

/* A time of 0 is written as null. */
void put_time(json_object *object, const char *key, time_t time);

/* These return the new member. */
json_object *put_list(json_object *object, const char *key);
json_object *put_object(json_object *object, const char *key);
json_object *append_object(json_object *list);

/* svg.c: What the pictures share. */

#define SVG_WIDTH 960

/* Prints the opening tag and a white ground. */
void svg_begin(int height);

/*
 * Escapes plain text. Of more than most letters it keeps the end, where like
 * names differ.
 */
void svg_write_text(FILE *out, const char *text, int most);

/* job_id.c: Jobs as squeue writes them: 12, 12_3, 12_[3-9%2] and 12+1. */

typedef struct {
	uint32_t job;
	int64_t task; /* the first that is named, or NONE */
	int64_t component; /* or NONE */
} job_name_t;

bool job_name_read(const char *text, job_name_t *name);

/* Asks the controller for that record's number. 0 if the user sees none. */
uint32_t job_name_find(const job_name_t *name);

#endif
