# SPDX-License-Identifier: GPL-2.0-or-later

libcore_la_SOURCES += \
	src/place/candidates.c \
	src/place/candidates.h \
	src/place/cells.c \
	src/place/cover.c \
	src/place/exhaust.c \
	src/place/explain.c \
	src/place/fill.c \
	src/place/pins.c \
	src/place/place.c \
	src/place/place.h \
	src/place/prefer.c \
	src/place/run.c \
	src/place/scatter.c \
	src/place/scopes.c \
	src/place/search.h \
	src/place/segments.c \
	src/place/solution.c \
	src/place/solution.h \
	src/place/supply.c \
	src/place/supply.h \
	src/place/task.c \
	src/place/task.h \
	src/place/tighten.c
