// SPDX-License-Identifier: BSD-3-Clause
/* A sorted table of symbols: libdwfl would search them all for each address. */
#include <dwarf.h>

#include "pmuctr/report/binary.h"

/* Of two aliases, programs call the one with fewer underscores, or the shorter. */
static int by_start_and_rank(const void *first, const void *second)
{
	const struct symbol *a = first, *b = second;

	return COMPARE(a->start, b->start)				     ?:
		       COMPARE(b->rank, a->rank)			     ?:
		       COMPARE(strspn(a->name, "_"), strspn(b->name, "_"))   ?:
		       COMPARE(strcspn(a->name, "@"), strcspn(b->name, "@")) ?:
		       strcmp(a->name, b->name);
}

void add_symbol(struct binary *binary, struct symbol symbol)
{
	*APPEND(binary->symbols, binary->symbol_count) = symbol;
}

void sort_symbols(struct binary *binary)
{
	struct symbol *symbols = binary->symbols;
	uint64_t covered = 0;
	size_t kept = 0;

	SORT(symbols, binary->symbol_count, by_start_and_rank);
	for (size_t i = 0; i < binary->symbol_count; i++) {
		struct symbol symbol = symbols[i];

		/* Aliases go, and so do labels within a function. */
		if (symbol.start < covered ||
		    (kept && symbol.start == symbols[kept - 1].start))
			continue;
		if (symbol.rank >= 0)
			covered = symbol.end;
		symbols[kept++] = symbol;
	}
	binary->symbol_count = kept;
}

const struct symbol *find_symbol(const struct binary *binary, uint64_t address)
{
	const struct symbol *symbol =
		FLOOR(binary->symbols, binary->symbol_count, address);

	return symbol && address < symbol->end ? symbol : NULL;
}

/* The end of the section, if that is of code; else 0. */
static uint64_t end_of_code(Elf *elf, GElf_Word index, Dwarf_Addr bias)
{
	GElf_Shdr section;

	if (!gelf_getshdr(elf_getscn(elf, index), &section) ||
	    !(section.sh_flags & SHF_EXECINSTR))
		return 0;
	return section.sh_addr + section.sh_size + bias;
}

/*
 * A stripped binary still says where its functions begin, in the table of
 * .eh_frame_hdr: pairs of distances from it, in the one encoding that linkers use.
 */
static void add_nameless(struct binary *binary, struct cursor table,
			 uint64_t origin)
{
	static const char usual[] = { 1, DW_EH_PE_pcrel | DW_EH_PE_sdata4,
				      DW_EH_PE_udata4,
				      DW_EH_PE_datarel | DW_EH_PE_sdata4 };
	char encodings[sizeof(usual)];

	take_bytes(&table, encodings, sizeof(encodings));
	take_u32(&table);
	table = take_part(&table, take_u32(&table), 2 * sizeof(int32_t));
	while (table.left && !memcmp(encodings, usual, sizeof(usual))) {
		uint64_t start = origin + (int32_t)take_u32(&table);

		add_symbol(binary,
			   (struct symbol){ start, UINT64_MAX, "", -3 });
		take_u32(&table);
	}
}

void add_nameless_symbols(struct binary *binary)
{
	GElf_Addr bias;
	Elf *elf = dwfl_module_getelf(binary->module, &bias);
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
		Elf_Data *data = segment.p_type == PT_GNU_EH_FRAME ?
					 elf_getdata_rawchunk(
						 elf, (int64_t)segment.p_offset,
						 segment.p_filesz, ELF_T_BYTE) :
					 NULL;

		if (data)
			add_nameless(binary,
				     (struct cursor){ .at = data->d_buf,
						      .left = data->d_size },
				     segment.p_vaddr + bias);
	}
}

void add_elf_symbols(struct binary *binary)
{
	int count = dwfl_module_getsymtab(binary->module);

	for (int i = 1; i < count; i++) {
		struct symbol symbol;
		GElf_Word section;
		GElf_Sym entry;
		Dwarf_Addr bias;
		Elf *elf;

		symbol.name = dwfl_module_getsym_info(binary->module, i, &entry,
						      &symbol.start, &section,
						      &elf, &bias);
		/* Arm's and RISC-V's $x and $d only tell code from data. */
		if (!symbol.name || !*symbol.name || *symbol.name == '$' ||
		    GELF_ST_TYPE(entry.st_info) == STT_SECTION)
			continue;
		symbol.end = end_of_code(elf, section, bias);
		if (symbol.end <= symbol.start)
			continue;
		symbol.rank = GELF_ST_BIND(entry.st_info) != STB_LOCAL;
		if (entry.st_size)
			symbol.end = symbol.start + entry.st_size;
		else
			symbol.rank -= 2;
		add_symbol(binary, symbol);
	}
}
