/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A replay's private folder, with all that its daemons read and write. */
#ifndef STRATA_SIMULATE_FOLDER_H
#define STRATA_SIMULATE_FOLDER_H
#include "simulate/allowed.h"
#include "simulate/clock.h"
#include "simulate/result.h"

typedef struct {
	arena_t *arena;
	char *path; /* NULL until it exists; only its owner may enter */
	replay_clock_t *clock;
} folder_t;

/*
 * Makes the folder, with a key and a configuration for so many jobs. Returns
 * false with errno set. Either way, the caller removes it.
 */
bool folder_create(folder_t *folder, const allowed_t *allowed,
		   const scenario_t *scenario);
void folder_remove(folder_t *folder);

/* The path of a file in it, in the arena. */
char *folder_file(const folder_t *folder, const char *name);

#endif
