# SPDX-License-Identifier: GPL-2.0-or-later

libstrata_la_SOURCES += \
	plugins/ctld/check.c \
	plugins/ctld/check.h \
	plugins/ctld/job.c \
	plugins/ctld/job.h \
	plugins/ctld/job_hooks.c \
	plugins/ctld/job_price.c \
	plugins/ctld/job_price.h \
	plugins/ctld/job_sync.c \
	plugins/ctld/job_sync.h \
	plugins/ctld/job_test.c \
	plugins/ctld/licenses.c \
	plugins/ctld/licenses.h \
	plugins/ctld/observe.c \
	plugins/ctld/observe.h \
	plugins/ctld/poll.c \
	plugins/ctld/poll.h \
	plugins/ctld/repeat.c \
	plugins/ctld/repeat.h \
	plugins/ctld/reservations.c \
	plugins/ctld/reservations.h \
	plugins/ctld/sched_job.c \
	plugins/ctld/sched_job.h \
	plugins/ctld/scrontab.c \
	plugins/ctld/scrontab.h \
	plugins/ctld/select.h \
	plugins/ctld/startup.c \
	plugins/ctld/submit.c \
	plugins/ctld/submit.h \
	plugins/ctld/submit_check.c \
	plugins/ctld/submit_check.h \
	plugins/ctld/submit_spec.c \
	plugins/ctld/submit_spec.h \
	plugins/ctld/time_limit.c \
	plugins/ctld/time_limit.h \
	plugins/ctld/time_min.c \
	plugins/ctld/time_min.h \
	plugins/ctld/totals.c \
	plugins/ctld/totals.h
