/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compat/ctld/ctld.h"

#include <sys/prctl.h>

/* No hook ends a submission. A longer one just escapes rejection for a cap. */
#define SUBMISSION_SECONDS 10

typedef struct {
	char text[16];
} thread_name_t;

typedef struct {
	thread_name_t name;
	bool is_backfill;
	time_t submitting_since;
} thread_role_t;

static _Thread_local thread_role_t role;

static thread_role_t *present_role(void)
{
	thread_name_t name = { "" };

	prctl(PR_GET_NAME, name.text);
	if (strcmp(name.text, role.name.text) != 0)
		role = (thread_role_t) { name };
	return &role;
}

void thread_note_backfill(void)
{
	if (!role.is_backfill)
		present_role()->is_backfill = true;
}

bool thread_is_backfill(void)
{
	return role.is_backfill && present_role()->is_backfill;
}

void thread_note_submission(time_t now)
{
	present_role()->submitting_since = now;
}

void thread_end_submission(void)
{
	role.submitting_since = 0;
}

bool thread_is_submitting(time_t submit_time, time_t now)
{
	if (now - role.submitting_since > SUBMISSION_SECONDS)
		thread_end_submission();
	return role.submitting_since && submit_time >= role.submitting_since &&
	       present_role()->submitting_since;
}
