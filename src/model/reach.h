/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Under enforce, a job is let off only what its nodes can take off. Nodes that
 * cannot go down to the minimum get copies of their rates that say how far they
 * can. Until reach_apply(), every node counts as able.
 */
#ifndef STRATA_MODEL_REACH_H
#define STRATA_MODEL_REACH_H

#include "model/model.h"

/* In StateSaveLocation. */
#define REACH_FILE "strata_reach"

/* A node that has never answered. It counts as able to take off nothing. */
#define REACH_UNKNOWN ((device_reach_t) { NONE, NONE })

/* The reaches are by the model's nodes, as many as it had when it was loaded.
 */
int reach_node_count(const model_t *model);

/* No rate of the enforced resource that was looked up earlier stays valid. */
void reach_apply(model_t *model, const device_reach_t *reaches);

/* The known reaches as doc/formats.md has them; the caller xfrees the text. */
char *reach_write(const model_t *model, const device_reach_t *reaches);

/* In the arena. The text may be NULL. */
device_reach_t *reach_read(arena_t *arena, const model_t *model,
			   const char *text);

/* Whether the model's GRES is a GPU, of any type. */
bool reach_is_gpu(const model_t *model, int gres);

#endif
