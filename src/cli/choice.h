/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The part of an outline that show's options ask for. */
#ifndef STRATA_CLI_CHOICE_H
#define STRATA_CLI_CHOICE_H

#include "cli/outline.h"

typedef struct {
	const char *resource; /* these three may be NULL */
	const char *topology;
	const char *layer; /* or a switch or block */
	int depth; /* these two are 0 for all */
	int fullest;
} show_choice_t;

/* These return false after saying why. */
bool choice_read(const command_t *command, show_choice_t *choice);
bool choice_apply(const show_choice_t *choice, outline_t *outline);

#endif
