/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A node's GRES as Slurm writes them: "gpu:h100:8(S:0-1),nic:no_consume:2". */
#ifndef STRATA_UTIL_GRES_TEXT_H
#define STRATA_UTIL_GRES_TEXT_H

#include "util/base.h"

typedef struct {
	char *name;
	char *type; /* or NULL */
	int64_t count;
	bool no_consume;
} gres_item_t;

/* Cuts the next item out of *text, which may be NULL. False at the end. */
bool gres_text_next(char **text, gres_item_t *item);

#endif
