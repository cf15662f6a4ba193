/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A lower count for one layer, for a time. Slurm keeps it as a reservation,
 * with the comment that doc/formats.md defines.
 */
#ifndef STRATA_LEDGER_LIMIT_H
#define STRATA_LEDGER_LIMIT_H

#include "ledger/ledger.h"

/* Of its reservation's name. */
#define LIMIT_PREFIX "strata-limit-"

/* The latest end that Slurm can keep. */
#define LIMIT_ENDLESS ((time_t) UINT32_MAX)

typedef enum {
	SHED_NO,
	SHED_DUE,
	SHED_DONE,
} limit_shed_t;

typedef struct {
	int layer; /* NONE if the files no longer have it */
	int64_t count; /* base and idle included */
	limit_shed_t shed;
	time_t start;
	time_t end;
	char name[256]; /* resource/layer */
} limit_t;

/* Whether the comment, which may be NULL, is a limit's. Leaves the times as
 * they are. */
bool limit_read(const model_t *model, const char *comment, limit_t *limit);

/* The comment, to be xfreed. */
char *limit_write(const limit_t *limit);

static inline bool limit_is_in_force(const limit_t *limit, time_t now)
{
	return limit->layer != NONE && limit->start <= now && now < limit->end;
}

/* When to shed, for the victims to be gone at its start. */
time_t limit_shed_time(const limit_t *limit, int kill_wait);

/* What it leaves for jobs. */
int64_t limit_capacity(const model_t *model, const limit_t *limit);

/*
 * Adds reserved claims that nobody may draw on, such that the lowest limit
 * holds at each time. The ledger must have none from an earlier call.
 */
void limits_claim(ledger_t *ledger, const limit_t *limits, int count);

#endif
