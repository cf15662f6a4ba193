/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/nodes/nodes.h"

static handover_t *current;

void handover_set(handover_t *context)
{
	current = context;
}

handover_t *handover_context(void)
{
	return current;
}
