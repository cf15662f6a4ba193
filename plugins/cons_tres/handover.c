/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/handover.h"

static pick_context_t *current;

void handover_set(pick_context_t *context)
{
	current = context;
}

pick_context_t *handover_context(void)
{
	return current;
}
