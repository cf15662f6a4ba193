
# It runs as root on the nodes, so it has none of libstrata.so.
strata_LTLIBRARIES += prep_strata.la
prep_strata_la_CPPFLAGS = $(AM_CPPFLAGS) $(POWERCAP_CFLAGS)
prep_strata_la_LDFLAGS = $(PLUGIN_LDFLAGS)
prep_strata_la_LIBADD = $(POWERCAP_LIBS) -ldl
prep_strata_la_SOURCES = \
	plugins/compat/node.c \
	plugins/compat/node.h \
	plugins/entry/prep.c \
	plugins/prep/device.h \
	plugins/prep/held.c \
	plugins/prep/held.h \
	plugins/prep/hold.c \
	plugins/prep/hold.h \
	plugins/prep/hwmon.c \
	plugins/prep/nvml.c \
	plugins/prep/rapl.c \
	plugins/prep/saved.c \
	plugins/prep/saved.h \
	plugins/prep/sysfs.c \
	plugins/prep/sysfs.h
