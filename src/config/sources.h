/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The texts that a configuration was read from, so that it can be read again
 * elsewhere. */
#ifndef STRATA_CONFIG_SOURCES_H
#define STRATA_CONFIG_SOURCES_H

#include "util/names.h"

typedef struct {
	names_t paths; /* all its memory is this arena's */
	const char **texts; /* by those, without comments */
	bool is_complete; /* so readers take these, and open no file */
} sources_t;

sources_t *sources_create(arena_t *arena);

/* Keeps a copy, unless it has the path. Lines keep their numbers. */
void sources_add(sources_t *sources, const char *path, const char *text);

/* The text, or NULL. */
const char *sources_find(const sources_t *sources, const char *path);

/* Whether some file, of any name, has this text. */
bool sources_have_text(const sources_t *sources, const char *text);

#endif
