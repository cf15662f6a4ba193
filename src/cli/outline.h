/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Topologies and resources as indented rows, for every kind of output. */
#ifndef STRATA_CLI_OUTLINE_H
#define STRATA_CLI_OUTLINE_H

#include "cli/block_levels.h"

/* A layer's figures as the site's meter would show them: with base and idle. */
typedef struct {
	int64_t charged; /* NONE if jobs are hidden */
	int64_t measured; /* NONE without a meter */
	int64_t limit; /* its count, or a lower one in force; NONE if that is
			  private */
} gross_t;

typedef struct {
	const char *name;
	int depth;
	bool has_children;
	bool is_block;
	ints_t nodes;
	int64_t capacity; /* a switch's or block's is its nodes */
	int64_t used; /* NONE if it is not known */
	int down; /* of the nodes that are used */
	int64_t unspent; /* of what reservations set aside, as far as is known
			  */
	int64_t over; /* by how much that and used pass capacity */
	const layer_t *layer; /* these two are NULL in a topology */
	const layer_use_t *usage;
	const char *unit; /* or NULL */
	gross_t gross;
} outline_row_t;

typedef struct {
	const char *name;
	const char *kind; /* tree, block or a mode */
	const resource_t *resource; /* NULL for a topology */
	const char *fabric; /* or NULL */
	outline_row_t *rows; /* each before those inside it */
	int count;
	int unmetered; /* nodes; NONE unless it is live and has the meter */
	block_level_t *levels; /* of blocks, if their nodes can be seen */
	int level_count;
} section_t;

typedef struct {
	section_t *sections;
	int count;
} outline_t;

outline_t outline_build(const view_t *view);

/* The share of the row that is used or reserved, which is above 1 if it is
 * over. */
double row_fullness(const outline_row_t *row);

/* Such as "charged 9 kW, measured 7 kW, limit 10 kW"; empty with no meter and
 * no limit. */
const char *row_gross_figures(arena_t *arena, const outline_row_t *row);

/* Such as "300 of 500". */
const char *row_figures(arena_t *arena, const outline_row_t *row);

/* Such as " topology on fabric ib, nodes busy or down". */
const char *section_topology_remark(arena_t *arena, const section_t *section);

/* Such as ", 2 nodes unmetered", or empty. */
const char *section_meter_remark(arena_t *arena, const section_t *section);

void outline_print_text(const view_t *view, const outline_t *outline);
void outline_print_json(const view_t *view, const outline_t *outline);
void outline_print_svg(const view_t *view, const outline_t *outline);
void outline_print_metrics(const view_t *view, const outline_t *outline);

#endif
