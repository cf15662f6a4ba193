/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the pictures share. */
#ifndef STRATA_CLI_SVG_H
#define STRATA_CLI_SVG_H
#include "util/base.h"

#define SVG_WIDTH 960

/* Prints the opening tag and a white ground. */
void svg_begin(int height);

/* Escapes plain text. Of more than most letters it keeps the end, where like
 * names differ. */
void svg_write_text(FILE *out, const char *text, int most);

#endif
