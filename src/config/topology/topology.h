/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_CONFIG_TOPOLOGY_TOPOLOGY_H
#define STRATA_CONFIG_TOPOLOGY_TOPOLOGY_H

#include "config/parse/parse.h"

/* build.c: Builds and checks a topology, from either file format. */

/* One switch or base block as written; absent keys are NULL. */
typedef struct {
	where_t where;
	const char *name;
	const char *nodes;
	const char *children;
	const char *link_speed;
} unit_text_t;

/* The result is valid until the next call. */
topology_t *build_topology(reader_t *reader, const char *name,
			   topology_kind_t kind, where_t where);
void build_unit(reader_t *reader, topology_t *topology,
		const unit_text_t *text);

/* Sizes separated by commas. */
void build_block_sizes(reader_t *reader, topology_t *topology,
		       const char *sizes, where_t where);

/* Resolves children, checks the whole, and indexes it if it is sound. */
void build_finish(reader_t *reader, topology_t *topology);

/* Joins blocks to the tree of that name, once every topology is finished. */
void build_fabric(reader_t *reader, topology_t *blocks, const char *name,
		  where_t where);

/* ring_torus.c: Rings and tori, which Slurm's own plugins read. */

/* These report what those would stop on, or pass over. The item may be NULL. */
void check_rings(reader_t *reader, const item_t *item);
void check_tori(reader_t *reader, const item_t *item);

#endif
