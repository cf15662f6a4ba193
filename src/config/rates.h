/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A resource's rates, and what they add to the layers. Private to config/. */
#ifndef STRATA_CONFIG_RATES_H
#define STRATA_CONFIG_RATES_H

#include "config/document.h"

/* list is the value of the key rates, or NULL. */
void rates_read(reader_t *reader, resource_t *resource, const item_t *list);

/* Once all resources have their rates, leaders and layers. */
void rates_finish(reader_t *reader);

#endif
