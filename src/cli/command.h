/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The subcommands of strata, and their options. */
#ifndef STRATA_CLI_COMMAND_H
#define STRATA_CLI_COMMAND_H

#include "util/arena.h"

/* Exit codes; scripts rely on them. */
enum {
	STATUS_OK,
	STATUS_FAULT,
	STATUS_USAGE,
	STATUS_NO_FIT,
};

typedef struct {
	arena_t *arena; /* lasts as long as the command */
	bool json;
	bool strict;
	bool svg;
	bool prometheus;
	bool stock;
	bool by_jobs;
	bool shed;
	bool dry_run;
	bool list;
	bool clear;
	const char *limit;
	const char *from;
	const char *duration;
	const char *ramp;
	const char *jobs;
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

#endif
