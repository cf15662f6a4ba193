# SPDX-License-Identifier: GPL-2.0-or-later

libstrata_la_SOURCES += \
	plugins/compat/bitstr.h \
	plugins/compat/client.h \
	plugins/compat/compat.c \
	plugins/compat/compat.h \
	plugins/compat/native.c \
	plugins/compat/part_record_subset.c \
	plugins/compat/part_record_subset.h \
	plugins/compat/spank_env.h \
	plugins/compat/stock.c \
	plugins/compat/stock.h \
	plugins/compat/weak.h
