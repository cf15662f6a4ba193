/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the job of strata place takes of each node. */
#ifndef STRATA_CLI_PORTION_H
#define STRATA_CLI_PORTION_H

#include "cli/view.h"

/* With neither CPUs nor GPUs, it takes the node whole. */
typedef struct {
	int cpus;
	int gpus;
	const char *gpu_type; /* or NULL */
} node_portion_t;

/* False if the options are malformed. */
bool portion_read(const command_t *command, node_portion_t *portion);

bool portion_is_free(const node_portion_t *portion, const presence_t *node);

/* In the view's arena. False, after saying why, if the request cannot be
 * priced. */
bool portion_quote(const view_t *view, const node_portion_t *portion,
		   const request_t *request, quote_t *quote);

#endif
