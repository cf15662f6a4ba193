/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What running jobs have taken of a node, as far as one job can see. */
#ifndef STRATA_CONS_TRES_NODE_USAGE_H
#define STRATA_CONS_TRES_NODE_USAGE_H

#include "compat/bitstr.h"
#include "cons_tres/hardware.h"
#include "compat/stock_usage.h"

typedef struct {
	const job_record_t *job;
	const hardware_t *hardware;
	stock_usage_t stock;
	bitstr_t *unused; /* idle, with no job suspended or ending */
	bitstr_t *peculiar; /* like no other node */
	bool counts_suffice;
	bool by_partition;
} node_usage_t;

/* Valid while Slurm's locks are held; closing frees what opening took. */
void node_usage_open(node_usage_t *usage, const job_record_t *job);
void node_usage_close(node_usage_t *usage);

/*
 * A node whose record cons_tres has failed to clear must not stand for others.
 * Such a one stops counting as unused, and false is returned.
 */
bool node_usage_verify_unused(node_usage_t *usage, int index);

/* Equal for nodes in use that cons_tres cannot tell apart. */
uint64_t node_usage_key(const node_usage_t *usage, int index);

/* At start-up, every job counts as one that has just started. */
void node_usage_note_start(const job_record_t *job);
void node_usage_note_suspension(const job_record_t *job);

/* Whether some job keeps whole blocks to itself. */
bool node_usage_blocks_are_owned(void);

#endif
