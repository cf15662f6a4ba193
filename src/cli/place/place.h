/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_CLI_PLACE_PLACE_H
#define STRATA_CLI_PLACE_PLACE_H

#include "cli/view/view.h"

/* per_node.c: What the job of strata place takes of each node. */

/* With neither CPUs nor GPUs, it takes the node whole. */
typedef struct {
	int cpus;
	int gpus;
	const char *gpu_type; /* or NULL */
} node_portion_t;

/* False if the options are malformed. */
bool per_node_read(const command_t *command, node_portion_t *portion);

bool per_node_is_free(const node_portion_t *portion, const presence_t *node);

/* In the view's arena. False, after saying why, if it cannot be priced. */
bool per_node_quote(const view_t *view, const node_portion_t *portion,
		    const request_t *request, quote_t *quote);

#endif
