# SPDX-License-Identifier: GPL-2.0-or-later

libcore_la_SOURCES += \
	src/place/block.c \
	src/place/block.h \
	src/place/candidates.c \
	src/place/candidates.h \
	src/place/contiguous.c \
	src/place/contiguous.h \
	src/place/cover.c \
	src/place/cover.h \
	src/place/exhaust.c \
	src/place/exhaust.h \
	src/place/explain.c \
	src/place/families.c \
	src/place/families.h \
	src/place/fill.c \
	src/place/fill.h \
	src/place/flow.c \
	src/place/flow.h \
	src/place/flow_cover.c \
	src/place/flow_cover.h \
	src/place/place.c \
	src/place/place.h \
	src/place/placing.c \
	src/place/placing.h \
	src/place/prefer.c \
	src/place/prefer.h \
	src/place/rank.c \
	src/place/rank.h \
	src/place/scatter.c \
	src/place/scatter.h \
	src/place/scope.c \
	src/place/scope.h \
	src/place/search.c \
	src/place/search.h \
	src/place/segments.c \
	src/place/segments.h \
	src/place/solution.c \
	src/place/solution.h \
	src/place/supply.c \
	src/place/supply.h \
	src/place/supply_build.c \
	src/place/supply_build.h \
	src/place/tighten.c \
	src/place/tighten.h \
	src/place/tree.c \
	src/place/tree.h
