// SPDX-License-Identifier: BSD-3-Clause
/*
 * Units and functions are found through sorted tables. libdw's own search needs
 * .debug_aranges, which clang leaves out, and reads a unit anew for each address.
 */
#include "pmuctr/report/source.h"

#include <dwarf.h>

#define MAX_NESTING 256

/* Addresses that belong to a unit, or to a function. */
struct span {
	uint64_t start, end;
	Dwarf_Die die;
	struct unit *unit;
};

struct unit {
	Dwarf_Die tree; /* with split DWARF, not the entry that has the lines */
	bool indexed;
	struct span *functions;
	size_t function_count;
};

static void add_spans(struct span **spans, size_t *count, Dwarf_Die *die,
		      struct unit *unit)
{
	Dwarf_Addr base, start, end;

	/* Code that the linker has dropped is left at 0. */
	for (ptrdiff_t at = 0;
	     (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;)
		if (start && start < end)
			*APPEND(*spans, *count) =
				(struct span){ start, end, *die, unit };
}

static struct span *find_span(struct span *spans, size_t count,
			      uint64_t address)
{
	struct span *span = FLOOR(spans, count, address);

	return span && address < span->end ? span : NULL;
}

static void index_units(struct binary *binary, Dwarf *dwarf)
{
	Dwarf_CU *at = NULL;
	Dwarf_Die die, split;
	uint8_t type;

	binary->units = allocate(1, sizeof(*binary->units));
	while (!dwarf_get_units(dwarf, at, &at, NULL, &type, &die, &split)) {
		struct unit *unit;

		if (type != DW_UT_compile && type != DW_UT_skeleton)
			continue;
		unit = allocate(1, sizeof(*unit));
		unit->tree = type == DW_UT_skeleton && split.addr ? split : die;
		add_spans(&binary->units, &binary->unit_count, &die, unit);
	}
	SORT(binary->units, binary->unit_count, by_first_field);
}

/* Functions may lie within namespaces, modules, classes and one another. */
static void index_functions(struct unit *unit, Dwarf_Die *parent, int depth)
{
	Dwarf_Die die;

	if (depth > MAX_NESTING || dwarf_child(parent, &die))
		return;
	do {
		if (dwarf_tag(&die) == DW_TAG_subprogram)
			add_spans(&unit->functions, &unit->function_count, &die,
				  unit);
		index_functions(unit, &die, depth + 1);
	} while (!dwarf_siblingof(&die, &die));
}

static struct span *find_function(struct unit *unit, uint64_t address)
{
	if (!unit->indexed) {
		unit->indexed = true;
		index_functions(unit, &unit->tree, 0);
		SORT(unit->functions, unit->function_count, by_first_field);
	}
	return find_span(unit->functions, unit->function_count, address);
}

/* Moves @scope to the block or inlined call within it that holds @address. */
static bool descend(Dwarf_Die *scope, uint64_t address)
{
	if (dwarf_child(scope, scope))
		return false;
	while (dwarf_haspc(scope, address) <= 0)
		if (dwarf_siblingof(scope, scope))
			return false;
	return true;
}

static const char *text_of(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word number = 0;

	dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
	return number;
}

static bool is_fortran(struct unit *unit)
{
	int language = dwarf_srclang(&unit->tree);

	return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 ||
	       language == DW_LANG_Fortran95 || language == DW_LANG_Fortran03 ||
	       language == DW_LANG_Fortran08;
}

/* A symbol's spelling serves only where it adds a namespace or a module. */
static const char *name_of(Dwarf_Die *function, const char *symbol)
{
	const char *name = text_of(function, DW_AT_name);
	const char *demangled = symbol ? demangle(symbol) : NULL;
	const char *region = name ? strstr(name, "_._omp_fn.") : NULL;

	if (demangled && (!name || strpbrk(demangled, ":(")))
		return demangled;
	/* gfortran names a parallel region after its procedure's symbol. */
	if (region && region > name && region[-1] != '_')
		return intern_format("%.*s%s", (int)(region - name), name,
				     region + 1);
	return name ? intern_text(name) : NULL;
}

static void set_line(struct source_frame *frame, const char *file, int line)
{
	frame->file = file && line ? intern_text(file) : NULL;
	frame->line = line;
}

/* Moves @die to the entry that its attribute @name refers to. */
static bool follow(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;

	return dwarf_formref_die(dwarf_attr_integrate(die, name, &attribute),
				 die);
}

/* dwarf_decl_file() of elfutils 0.188 does not know split DWARF. */
static const char *declared_at(Dwarf_Die *die)
{
	Dwarf_Attribute attribute;
	Dwarf_Files *files;
	Dwarf_Word index;
	const char *file;
	Dwarf_Die unit;
	int line;

	if (dwarf_decl_line(die, &line) ||
	    dwarf_formudata(dwarf_attr_integrate(die, DW_AT_decl_file,
						 &attribute),
			    &index) ||
	    !dwarf_cu_die(attribute.cu, &unit, NULL, NULL, NULL, NULL, NULL,
			  NULL) ||
	    dwarf_getsrcfiles(&unit, &files, NULL))
		return NULL;
	file = dwarf_filesrc(files, index, NULL, NULL);
	return file ? intern_format("%s:%d", basename(file), line) : NULL;
}

/* A lambda is declared where the class is that its first parameter points to. */
static const char *home_of(Dwarf_Die die)
{
	const char *home = declared_at(&die);

	if (home || !follow(&die, DW_AT_object_pointer))
		return home;
	for (int i = 0; !home && i < MAX_NESTING && follow(&die, DW_AT_type);
	     i++)
		home = declared_at(&die);
	return home;
}

/* gcc gives a lambda or a local class's method only a name such as operator(). */
static struct source_frame describe_inlined(Dwarf_Die *call)
{
	const char *symbol = text_of(call, DW_AT_linkage_name);
	struct source_frame frame = { .function = name_of(call, symbol),
				      .home = home_of(*call) };

	if (!symbol && frame.function && frame.home &&
	    dwarf_hasattr_integrate(call, DW_AT_object_pointer))
		frame.function =
			intern_format("%s [%s]", frame.function, frame.home);
	return frame;
}

static int add_inlined(const struct span *function, uint64_t address,
		       struct source_frame *frames)
{
	Dwarf_Die scope = function->die;
	Dwarf_Files *files = NULL;
	int count = 1;

	dwarf_getsrcfiles(&function->unit->tree, &files, NULL);
	while (count <= MAX_INLINED && descend(&scope, address)) {
		if (dwarf_tag(&scope) != DW_TAG_inlined_subroutine)
			continue;
		set_line(&frames[count - 1],
			 dwarf_filesrc(files,
				       number_of(&scope, DW_AT_call_file), NULL,
				       NULL),
			 (int)number_of(&scope, DW_AT_call_line));
		frames[count++] = describe_inlined(&scope);
	}
	return count;
}

static int add_lines(struct span *unit, uint64_t address,
		     struct source_frame *frames)
{
	struct span *function = find_function(unit->unit, address);
	Dwarf_Line *line = dwarf_getsrc_die(&unit->die, address);
	int count = function ? add_inlined(function, address, frames) : 1;
	int number;

	/* Only here can it be told that the underscore of solve_ is not the user's. */
	if (function && (!frames->function || is_fortran(unit->unit)))
		frames->function = name_of(&function->die, frames->function);
	if (line && !dwarf_lineno(line, &number))
		set_line(&frames[count - 1], dwarf_linesrc(line, NULL, NULL),
			 number);
	return count;
}

int find_source(struct binary *binary, uint64_t address,
		struct source_frame frames[1 + MAX_INLINED])
{
	const struct symbol *symbol = find_symbol(binary, address);
	struct span *unit;
	Dwarf_Addr bias;
	Dwarf *dwarf;

	frames[0] = (struct source_frame){
		.function = symbol && *symbol->name ? demangle(symbol->name) :
						      NULL,
		.start = symbol ? symbol->start : 0,
	};
	dwarf = binary->module ? dwfl_module_getdwarf(binary->module, &bias) :
				 NULL;
	if (!dwarf)
		return 1;
	if (!binary->units)
		index_units(binary, dwarf);
	unit = find_span(binary->units, binary->unit_count, address - bias);
	return unit ? add_lines(unit, address - bias, frames) : 1;
}
