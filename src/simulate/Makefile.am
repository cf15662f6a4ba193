# SPDX-License-Identifier: GPL-2.0-or-later

strata_SOURCES += \
	src/simulate/clock.h \
	src/simulate/config_filter.c \
	src/simulate/controller.c \
	src/simulate/draw.c \
	src/simulate/folder.c \
	src/simulate/internal.h \
	src/simulate/replay.c \
	src/simulate/result.c \
	src/simulate/run.c \
	src/simulate/simulate.h \
	src/simulate/speed.c \
	src/simulate/tally.c
