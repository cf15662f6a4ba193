/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads a resource's layers as they are written. Private to config/. */
#ifndef STRATA_CONFIG_LAYERS_READ_H
#define STRATA_CONFIG_LAYERS_READ_H

#include "config/document.h"

/* list is the value of the key layers, or NULL. */
void layers_read(reader_t *reader, resource_t *resource, const item_t *list,
		 bool disabled);

/* Reads a {name, value} entry, and returns its name or NULL. */
const item_t *layers_read_entry(reader_t *reader, const resource_t *resource,
				const item_t *item, const char *what,
				int64_t most, int64_t *value);

#endif
