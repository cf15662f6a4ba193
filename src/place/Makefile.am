# SPDX-License-Identifier: GPL-2.0-or-later

libcore_la_SOURCES += \
	src/place/dispatch.c \
	src/place/explain.c \
	src/place/internal.h \
	src/place/method.c \
	src/place/node_range.c \
	src/place/place.c \
	src/place/place.h \
	src/place/prefer_layers.c \
	src/place/refusal.c \
	src/place/thresholds.h \
	src/place/tightest.c \
	src/place/uneven_prices.c \
	src/place/rules/block.c \
	src/place/rules/contiguous.c \
	src/place/rules/dragonfly.c \
	src/place/rules/fabric.c \
	src/place/rules/large_segments.c \
	src/place/rules/rules.h \
	src/place/rules/segments.c \
	src/place/rules/tree.c \
	src/place/solve/cover.c \
	src/place/solve/exhaustive.c \
	src/place/solve/fewest_leaves.c \
	src/place/solve/greedy.c \
	src/place/solve/scope.c \
	src/place/solve/search.c \
	src/place/solve/solve.h \
	src/place/supply/best_fit.c \
	src/place/supply/build.c \
	src/place/supply/candidates.c \
	src/place/supply/caps.c \
	src/place/supply/laminar.c \
	src/place/supply/max_flow.c \
	src/place/supply/solution.c \
	src/place/supply/supply.c \
	src/place/supply/supply.h
