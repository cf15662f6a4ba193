/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which running jobs the site's rules let another job preempt. */
#ifndef STRATA_CLI_PREEMPTABLE_H
#define STRATA_CLI_PREEMPTABLE_H

#include "cli/view.h"

/* By the view's jobs, in its arena. It asks the controller, if any job may be.
 */
const bool *preemptable_find(view_t *view);

#endif
