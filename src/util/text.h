/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Text as editors and other systems save it. */
#ifndef STRATA_UTIL_TEXT_H
#define STRATA_UTIL_TEXT_H
#include "util/base.h"

/* In place: Unix line ends, plain spaces, and no byte-order mark. */
void text_normalise(char *text);

#endif
