# SPDX-License-Identifier: GPL-2.0-or-later

strata_SOURCES += \
	src/simulate/clock.h \
	src/simulate/config_filter.c \
	src/simulate/draw.c \
	src/simulate/folder.c \
	src/simulate/gres_filter.c \
	src/simulate/internal.h \
	src/simulate/recount.c \
	src/simulate/replay.c \
	src/simulate/result.c \
	src/simulate/run.c \
	src/simulate/saved_state.c \
	src/simulate/simulate.h \
	src/simulate/speed.c \
	src/simulate/tally.c \
	src/simulate/controller/cluster.c \
	src/simulate/controller/controller.h \
	src/simulate/controller/internal.h \
	src/simulate/controller/jobs.c \
	src/simulate/controller/outages.c \
	src/simulate/controller/submit.c
