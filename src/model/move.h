/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The one edit of a loaded model: a node's place in a topology. */
#ifndef STRATA_MODEL_MOVE_H
#define STRATA_MODEL_MOVE_H

#include "model/model.h"

/*
 * Puts a node in the base block or leaf that path names, and in no other; a
 * NULL path puts it in none. A tree's path may be top:...:leaf, and creates the
 * switches that are missing below a known one. Returns NULL, or what is wrong
 * with nothing changed. The topology needs topology_index() afterwards.
 */
const char *topology_move_node(topology_t *topology, int node,
			       const char *path);

/*
 * The same in every topology, from a node's Topology= value, "name:path,...".
 * A path that is at fault changes nothing.
 */
void model_move_node(model_t *model, int node, const char *places);

#endif
