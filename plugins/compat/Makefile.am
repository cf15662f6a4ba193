# SPDX-License-Identifier: GPL-2.0-or-later

libstrata_la_SOURCES += \
	plugins/compat/backfill.h \
	plugins/compat/bitstr.c \
	plugins/compat/bitstr.h \
	plugins/compat/client.h \
	plugins/compat/compat.c \
	plugins/compat/compat.h \
	plugins/compat/gres_price.c \
	plugins/compat/gres_price.h \
	plugins/compat/gres_state.c \
	plugins/compat/gres_state.h \
	plugins/compat/hash.h \
	plugins/compat/layout.c \
	plugins/compat/layout.h \
	plugins/compat/license_list.c \
	plugins/compat/license_list.h \
	plugins/compat/limit_reservation.h \
	plugins/compat/native.c \
	plugins/compat/order.h \
	plugins/compat/part_record_subset.c \
	plugins/compat/part_record_subset.h \
	plugins/compat/preempt_rules.h \
	plugins/compat/relay.c \
	plugins/compat/relay.h \
	plugins/compat/resv_state.c \
	plugins/compat/resv_state.h \
	plugins/compat/spank_env.h \
	plugins/compat/state_file.c \
	plugins/compat/state_file.h \
	plugins/compat/stock.c \
	plugins/compat/stock.h \
	plugins/compat/stock_usage.h \
	plugins/compat/thread_role.c \
	plugins/compat/thread_role.h \
	plugins/compat/threads.h \
	plugins/compat/version.h \
	plugins/compat/weak.h \
	plugins/compat/weight.h

strata_SOURCES += \
	plugins/compat/topology_reply.c \
	plugins/compat/topology_reply.h
