/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Rings and tori, which Slurm's own plugins read. Private to config/. */
#ifndef STRATA_CONFIG_FOREIGN_H
#define STRATA_CONFIG_FOREIGN_H

#include "config/document.h"

/* These report what those would stop on, or pass over. The item may be NULL. */
void foreign_check_rings(reader_t *reader, const item_t *item);
void foreign_check_tori(reader_t *reader, const item_t *item);

#endif
