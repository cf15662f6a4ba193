/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Amounts in a resource's unit. Each call reports what is wrong with one. */
#ifndef STRATA_CONFIG_AMOUNTS_H
#define STRATA_CONFIG_AMOUNTS_H

#include "config/document.h"

/* A whole number up to most; least is 0, or -1 where that has a meaning. */
bool amounts_read(reader_t *reader, const resource_t *resource,
		  const item_t *item, const char *key, int64_t least,
		  int64_t most, int64_t *value);

/* One that may have decimals, in parts of EXACT_ONE; 0 if it is not given. */
int64_t amounts_read_exact(reader_t *reader, const resource_t *resource,
			   const item_t *item, const char *key);

/* The value of the key unit, in the model's memory; or NULL. */
const char *amounts_read_unit(reader_t *reader, const item_t *item);

#endif
