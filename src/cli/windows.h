/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What reservations and limits take from the layers, now and later. */
#ifndef STRATA_CLI_WINDOWS_H
#define STRATA_CLI_WINDOWS_H

#include "cli/output.h"
#include "cli/view.h"

/* Lists the view's windows, and sets each layer's unspent and next_window. */
void windows_find(view_t *view, time_t now);

/* Such as "Reservation grid sets aside 50 of power/hall from ... until ...". */
const char *window_text(const view_t *view, const layer_window_t *window);

void window_put(json_object *list, const view_t *view,
		const layer_window_t *window);

#endif
