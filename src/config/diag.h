/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Faults found in the configuration, collected for the caller to report. */
#ifndef STRATA_CONFIG_DIAG_H
#define STRATA_CONFIG_DIAG_H

#include "model/model.h"

typedef struct {
	bool is_error;
	where_t where; /* line 0: the file as a whole */
	const char *text; /* what is wrong; how to mend it */
	bool is_note; /* less than a warning */
} diag_t;

typedef struct {
	arena_t *arena;
	diag_t *at;
	int count;
	int errors;
	int warnings;
	int notes;
} diags_t;

diags_t *diags_create(void);
void diags_destroy(diags_t *diags);

void diag_error(diags_t *diags, where_t where, const char *format, ...)
	PRINTF(3, 4);
void diag_warning(diags_t *diags, where_t where, const char *format, ...)
	PRINTF(3, 4);
void diag_note(diags_t *diags, where_t where, const char *format, ...)
	PRINTF(3, 4);

/* Orders the faults by file and line. */
void diags_sort(diags_t *diags);

/* "file:line: error: text", owned by diags. */
const char *diag_format(diags_t *diags, const diag_t *diag);

/* Ends a message about an unknown word: the nearest known one, or them all. */
const char *diag_suggest(diags_t *diags, const char *word,
			 const char *const *known, int count);

/* An abbreviated hostlist for a message, owned by diags. */
const char *diag_hosts(diags_t *diags, const names_t *names, const ints_t *ids);

#endif
