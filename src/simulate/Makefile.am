# SPDX-License-Identifier: GPL-2.0-or-later

strata_SOURCES += \
	src/simulate/allowed.c \
	src/simulate/allowed.h \
	src/simulate/clock.h \
	src/simulate/controller.c \
	src/simulate/controller.h \
	src/simulate/draw.c \
	src/simulate/draw.h \
	src/simulate/folder.c \
	src/simulate/folder.h \
	src/simulate/replay.c \
	src/simulate/replay.h \
	src/simulate/result.c \
	src/simulate/result.h \
	src/simulate/run.c \
	src/simulate/run.h \
	src/simulate/tally.c \
	src/simulate/tally.h
