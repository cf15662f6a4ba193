# SPDX-License-Identifier: GPL-2.0-or-later

libstrata_la_SOURCES += \
	plugins/compat/compat.h \
	plugins/compat/spank_env.h \
	plugins/compat/threads.h \
	plugins/compat/version.h \
	plugins/compat/weak.h \
	plugins/compat/ctld/ctld.h \
	plugins/compat/ctld/relay.c \
	plugins/compat/ctld/resv_state.c \
	plugins/compat/ctld/state_file.c \
	plugins/compat/ctld/thread_role.c

libselector_la_SOURCES += \
	plugins/compat/ctld/slurmctld.c \
	plugins/compat/layout/bitstr.c \
	plugins/compat/layout/check.c \
	plugins/compat/layout/cons_tres.c \
	plugins/compat/layout/cores.c \
	plugins/compat/layout/gres_price.c \
	plugins/compat/layout/gres_state.c \
	plugins/compat/layout/layout.h \
	plugins/compat/layout/license_list.c \
	plugins/compat/layout/native_layers.c

strata_SOURCES += \
	plugins/compat/client/assoc_state.c \
	plugins/compat/client/client.h \
	plugins/compat/client/topology_reply.c
