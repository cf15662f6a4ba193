/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Slurm's Key=Value files: comments, quotes, continuations and Include. */
#ifndef STRATA_CONFIG_KEYVALUE_H
#define STRATA_CONFIG_KEYVALUE_H

#include "config/reader.h"

typedef struct {
	const char *key;
	const char *value; /* NULL for a word with no = */
} pair_t;

typedef struct {
	where_t where;
	pair_t *pairs; /* at least one */
	int count;
} statement_t;

typedef void (*statement_fn)(void *context, const statement_t *statement);

/* Calls each for every line that has content. False if the file is unread. */
bool keyvalue_read(reader_t *reader, const char *path, statement_fn each,
		   void *context);

#endif
