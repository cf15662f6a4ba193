# SPDX-License-Identifier: GPL-2.0-or-later

libcore_la_SOURCES += \
	src/throttle/claims.c \
	src/throttle/fill.c \
	src/throttle/internal.h \
	src/throttle/jobs.c \
	src/throttle/steps.c \
	src/throttle/throttle.h
