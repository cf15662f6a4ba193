# SPDX-License-Identifier: GPL-2.0-or-later

libcore_la_SOURCES += \
	src/price/charge.c \
	src/price/license_string.c \
	src/price/node_kinds.c \
	src/price/price.c \
	src/price/price.h \
	src/price/quote.c \
	src/price/request.c
