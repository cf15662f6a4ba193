/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_CLI_SHOW_SHOW_H
#define STRATA_CLI_SHOW_SHOW_H

#include "cli/view/view.h"

/* block_levels.c: What idle nodes in blocks could start, by block size. */

typedef struct {
	int size; /* above the largest block, all the topology's nodes */
	int free_blocks; /* whose base blocks have their planning size idle */
	int largest_job; /* of at most that size, with no request or segments */
} block_level_t;

/* The topology is indexed. Returns how many levels, in the view's arena. */
int block_levels(const view_t *view, const topology_t *blocks,
		 block_level_t **levels);

/* outline.c: Topologies and resources as indented rows, for any output. */

/* A layer's figures as the site's meter would show them: with base and idle. */
typedef struct {
	int64_t charged; /* NONE if jobs are hidden */
	int64_t measured; /* NONE without a meter */
	int64_t limit; /* its count, or a lower in force; NONE if private */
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
	int64_t unspent; /* of what reservations set aside, if it is known */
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

/* What a layer's meters show beyond all claims, or NONE without any. */
int64_t row_stray(const outline_row_t *row);

/* The share of the row that is used or reserved; above 1 if it is over. */
double row_fullness(const outline_row_t *row);

/* Such as "charged 9 kW, measured 7 kW, limit 10 kW"; empty if it has none. */
const char *row_gross_figures(arena_t *arena, const outline_row_t *row);

/* Such as "300 of 500". */
const char *row_figures(arena_t *arena, const outline_row_t *row);

/* Such as " topology on fabric ib, nodes busy or down". */
const char *section_topology_remark(arena_t *arena, const section_t *section);

/* Such as ", 2 nodes unmetered", or empty. */
const char *section_meter_remark(arena_t *arena, const section_t *section);

void outline_print_svg(const view_t *view, const outline_t *outline);
void outline_print_metrics(const view_t *view, const outline_t *outline);

/* filter.c: The part of an outline that show's options ask for. */

typedef struct {
	const char *resource; /* these three may be NULL */
	const char *topology;
	const char *layer; /* or a switch or block */
	int depth; /* these two are 0 for all */
	int fullest;
} show_filter_t;

/* These return false after saying why. */
bool show_filter_read(const command_t *command, show_filter_t *choice);
bool show_filter_apply(const show_filter_t *choice, outline_t *outline);

/*
 * draws.c: strata show --jobs: the running jobs, by what they draw over what
 * they are charged, and with their shares.
 */

/* Returns a status, after saying what is wrong. */
int draws_print(const command_t *command, const view_t *view);

/* Names the jobs that draw more than they are charged. It needs a meter. */
void draws_print_overdrafts(const view_t *view);

/* How many jobs draw more than their charges. The model has a meter. */
int draws_count_overdrafts(const view_t *view);

/* Whether the resource has throttle, and every job's share can be seen. */
bool draws_have_shares(const view_t *view, const resource_t *resource);

/* How many jobs are slowed. Printing says nothing if none is. */
void draws_print_slowed(const view_t *view);
void draws_put_slowed(json_object *object, const view_t *view);

/* gaps.c: Nodes on which a resource's caps do not hold as they are written. */

typedef enum {
	GAP_NO_LAYER,
	GAP_NO_RATE,
	GAP_UNENFORCED,
	GAP_KINDS,
} gap_kind_t;

typedef struct {
	const char *key; /* in JSON, and after strata_ as a metric */
	const char *help;
	const char *sentence; /* which the nodes follow */
} gap_words_t;

extern const gap_words_t gap_words[GAP_KINDS];

/*
 * In the view's arena. False if the gap does not apply to the resource, or
 * cannot be seen.
 */
bool gap_find(const view_t *view, const resource_t *resource, gap_kind_t kind,
	      ints_t *nodes);

#endif
