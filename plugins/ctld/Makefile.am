# SPDX-License-Identifier: GPL-2.0-or-later

libstrata_la_SOURCES += \
	plugins/ctld/job/job.c \
	plugins/ctld/job/job.h \
	plugins/ctld/job/job_price.c \
	plugins/ctld/job/job_tight.c \
	plugins/ctld/job/observe.c \
	plugins/ctld/job/sched_job.c \
	plugins/ctld/job/scrontab.c \
	plugins/ctld/job/time_credit.c \
	plugins/ctld/job/time_limit.c \
	plugins/ctld/job/totals.c \
	plugins/ctld/power/confirm.c \
	plugins/ctld/power/deferred_launch.c \
	plugins/ctld/power/enforce.c \
	plugins/ctld/power/inquiry.c \
	plugins/ctld/power/power.h \
	plugins/ctld/power/shares.c \
	plugins/ctld/power/shed_log.c \
	plugins/ctld/power/shed_victim.c \
	plugins/ctld/power/shedding.c \
	plugins/ctld/power/unheld.c \
	plugins/ctld/select/job_hooks.c \
	plugins/ctld/select/job_test.c \
	plugins/ctld/select/poll.c \
	plugins/ctld/select/repeat.c \
	plugins/ctld/select/select.h \
	plugins/ctld/select/startup.c \
	plugins/ctld/submit/submit.c \
	plugins/ctld/submit/submit.h \
	plugins/ctld/submit/submit_check.c \
	plugins/ctld/submit/submit_spec.c \
	plugins/ctld/sync/invariants.c \
	plugins/ctld/sync/job_sync.c \
	plugins/ctld/sync/licenses.c \
	plugins/ctld/sync/limits.c \
	plugins/ctld/sync/loads.c \
	plugins/ctld/sync/metering.c \
	plugins/ctld/sync/readings.c \
	plugins/ctld/sync/reservations.c \
	plugins/ctld/sync/sleep.c \
	plugins/ctld/sync/sync.h \
	plugins/ctld/sync/throttling.c \
	plugins/ctld/sync/time_min.c
