# SPDX-License-Identifier: GPL-2.0-or-later

strata_SOURCES += \
	src/cli/charges.c \
	src/cli/charges.h \
	src/cli/check.c \
	src/cli/command.h \
	src/cli/draws.c \
	src/cli/draws.h \
	src/cli/limit.c \
	src/cli/limit_options.c \
	src/cli/limit_options.h \
	src/cli/limit_report.c \
	src/cli/limit_report.h \
	src/cli/live.c \
	src/cli/live.h \
	src/cli/live_jobs.c \
	src/cli/live_jobs.h \
	src/cli/main.c \
	src/cli/metrics.c \
	src/cli/node_line.c \
	src/cli/node_line.h \
	src/cli/open.c \
	src/cli/open.h \
	src/cli/outline.c \
	src/cli/outline.h \
	src/cli/output.c \
	src/cli/output.h \
	src/cli/picture.c \
	src/cli/portion.c \
	src/cli/portion.h \
	src/cli/prices.c \
	src/cli/prices.h \
	src/cli/runs.h \
	src/cli/runs_json.c \
	src/cli/runs_notes.c \
	src/cli/runs_picture.c \
	src/cli/runs_table.c \
	src/cli/settings.c \
	src/cli/settings.h \
	src/cli/show.c \
	src/cli/simulate.c \
	src/cli/svg.c \
	src/cli/svg.h \
	src/cli/view.c \
	src/cli/view.h \
	src/cli/what_if.c \
	src/cli/why.c
