// SPDX-License-Identifier: GPL-2.0
#include "qemu/osdep.h"
#include "qemu/notify.h"
#include "qemu/thread.h"
#include "sysemu/sysemu.h"
#include "pmu/report.h"

struct row {
	char *name;
	uint64_t count[ACCESS_KINDS];
};

static QemuSpin lock;
static GTree *rows;
static bool print_at_exit;

static int compare_registers(const void *a, const void *b)
{
	return (a > b) - (a < b);
}

static struct row *row_of(uint32_t reg, const char *name)
{
	struct row *row = g_tree_lookup(rows, GUINT_TO_POINTER(reg));

	if (!row) {
		row = g_new0(struct row, 1);
		row->name = name ? g_strdup(name) : g_strdup_printf("%#x", reg);
		g_tree_insert(rows, GUINT_TO_POINTER(reg), row);
	}
	return row;
}

void report_access(uint32_t reg, const char *name, enum access kind)
{
	qemu_spin_lock(&lock);
	row_of(reg, name)->count[kind]++;
	row_of(REPORT_ALL, "all")->count[kind]++;
	qemu_spin_unlock(&lock);
}

uint64_t report_count(uint32_t reg, enum access kind)
{
	struct row *row;
	uint64_t count;

	qemu_spin_lock(&lock);
	row = g_tree_lookup(rows, GUINT_TO_POINTER(reg));
	count = row ? row->count[kind] : 0;
	qemu_spin_unlock(&lock);
	return count;
}

static gboolean print_row(void *reg, void *value, void *unused)
{
	const struct row *row = value;

	fprintf(stderr, "%-16s %12" PRIu64 " %12" PRIu64 " %12" PRIu64 "\n",
		row->name, row->count[ACCESS_READ], row->count[ACCESS_WRITE],
		row->count[ACCESS_RDPMC]);
	return FALSE;
}

static void print_report(Notifier *notifier, void *unused)
{
	if (!print_at_exit)
		return;
	fprintf(stderr, "%-16s %12s %12s %12s\n", "PMU register", "reads",
		"writes", "rdpmc");
	qemu_spin_lock(&lock);
	g_tree_foreach(rows, print_row, NULL);
	qemu_spin_unlock(&lock);
}

static void set_print_at_exit(Object *cpu, bool value, Error **errp)
{
	print_at_exit = value;
}

void report_add_property(Object *cpu)
{
	static Notifier at_exit = { .notify = print_report };

	object_property_add_bool(cpu, "pmu-report", NULL, set_print_at_exit);
	if (!rows) {
		qemu_spin_init(&lock);
		rows = g_tree_new(compare_registers);
		qemu_add_exit_notifier(&at_exit);
	}
}
