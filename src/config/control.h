/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The keys that tie a resource to the hardware: meter and enforce. */
#ifndef STRATA_CONFIG_CONTROL_H
#define STRATA_CONFIG_CONTROL_H

#include "config/document.h"

/* Either item may be NULL. The resource has its rates and minimum. */
void control_read(reader_t *reader, resource_t *resource, const item_t *meter,
		  const item_t *enforce);

#endif
