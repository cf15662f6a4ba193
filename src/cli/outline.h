/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Topologies and resources as indented rows, for every kind of output. */
#ifndef STRATA_CLI_OUTLINE_H
#define STRATA_CLI_OUTLINE_H

#include "cli/view.h"

typedef struct {
	const char *name;
	int depth;
	bool has_children;
	ints_t nodes;
	int64_t capacity; /* a switch's or block's is its nodes */
	int64_t used; /* NONE if it is not known */
	const layer_t *layer; /* these two are NULL in a topology */
	const layer_use_t *usage;
	const char *unit; /* or NULL */
} outline_row_t;

typedef struct {
	const char *name;
	const char *kind; /* tree, block or a mode */
	const resource_t *resource; /* NULL for a topology */
	outline_row_t *rows; /* each before those inside it */
	int count;
} section_t;

typedef struct {
	section_t *sections;
	int count;
} outline_t;

outline_t outline_build(const view_t *view);

/* The share of the row that is used, which is above 1 if it is over. */
double row_fullness(const outline_row_t *row);

/* Such as "300 of 500". */
const char *row_figures(arena_t *arena, const outline_row_t *row);

void outline_print_text(const view_t *view, const outline_t *outline);
void outline_print_json(const view_t *view, const outline_t *outline);
void outline_print_svg(const view_t *view, const outline_t *outline);
void outline_print_metrics(const outline_t *outline);

#endif
