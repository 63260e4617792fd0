// SPDX-License-Identifier: BSD-3-Clause
/*
 * The stubs through which a binary calls others have no symbols. Each jumps
 * through an entry of the GOT, whose relocation names the function.
 */
#include "pmuctr/report/binary.h"

#define STUB_SIZE 16

struct stubs {
	struct binary *binary;
	Elf *elf;
	GElf_Addr bias;
	struct table names; /* by the address of an entry of the GOT */
	struct symbol *found;
	size_t count;
};

static int64_t sign_extend(uint64_t value, int bits)
{
	return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

/* Each gives the entry that a stub at @address jumps through, or 0. */
static uint64_t x86_entry(struct cursor code, uint64_t address)
{
	/* jmp *distance(%rip), perhaps after endbr64 and a prefix */
	const char *jump =
		memmem(code.at, code.left < 7 ? code.left : 7, "\xff\x25", 2);
	size_t operand = jump ? jump + 2 - code.at : 0;

	take_part(&code, operand, 1);
	return jump ? address + operand + 4 + (int32_t)take_u32(&code) : 0;
}

static uint64_t arm64_entry(struct cursor code, uint64_t address)
{
	uint32_t page = take_u32(&code), load = take_u32(&code);
	uint64_t pages = (page >> 5 & 0x7ffff) << 2 | (page >> 29 & 3);

	/* adrp x16, page; ldr x17, [x16, offset] */
	if ((page & 0x9f00001f) != 0x90000010 ||
	    (load & 0xffc003ff) != 0xf9400211)
		return 0;
	return (address & ~0xfffULL) + sign_extend(pages << 12, 33) +
	       (load >> 10 & 0xfff) * 8ULL;
}

static uint64_t riscv_entry(struct cursor code, uint64_t address)
{
	uint32_t upper = take_u32(&code), load = take_u32(&code);

	/* auipc t3, upper; ld t3, lower(t3) */
	if ((upper & 0xfff) != 0xe17 || (load & 0xfffff) != 0xe3e03)
		return 0;
	return address + sign_extend(upper & ~0xfffU, 32) +
	       sign_extend(load >> 20, 12);
}

static const char *name_of_target(const struct stubs *stubs,
				  const GElf_Shdr *section,
				  const GElf_Rela *relocation)
{
	Elf_Scn *symbols = elf_getscn(stubs->elf, section->sh_link);
	int index = (int)GELF_R_SYM(relocation->r_info);
	const struct symbol *resolver;
	GElf_Shdr header;
	GElf_Sym symbol;

	if (!index) {
		resolver = find_symbol(stubs->binary,
				       relocation->r_addend + stubs->bias);
		return resolver ? resolver->name : NULL;
	}
	if (!gelf_getshdr(symbols, &header) ||
	    !gelf_getsym(elf_getdata(symbols, NULL), index, &symbol))
		return NULL;
	return elf_strptr(stubs->elf, header.sh_link, symbol.st_name);
}

static void read_relocations(struct stubs *stubs, Elf_Data *data,
			     const GElf_Shdr *section)
{
	GElf_Rela relocation;

	for (int i = 0; gelf_getrela(data, i, &relocation); i++) {
		const char *name = name_of_target(stubs, section, &relocation);

		if (name &&
		    !table_get(&stubs->names, NULL, relocation.r_offset))
			table_put(&stubs->names, NULL, relocation.r_offset,
				  (void *)name);
	}
}

static void read_stubs(struct stubs *stubs, const Elf_Data *data,
		       const GElf_Shdr *section, int machine)
{
	size_t size = section->sh_entsize == 8 ? 8 : STUB_SIZE;
	/* Elsewhere a stub's size depends on the linker's options. */
	size_t step = machine == EM_X86_64 ? size : 4;

	for (size_t at = 0; at < data->d_size; at += step) {
		struct cursor code = { .at = (char *)data->d_buf + at,
				       .left = data->d_size - at };
		uint64_t address = section->sh_addr + at;
		uint64_t entry =
			machine == EM_X86_64  ? x86_entry(code, address) :
			machine == EM_AARCH64 ? arm64_entry(code, address) :
			machine == EM_RISCV   ? riscv_entry(code, address) :
						0;
		const char *name = table_get(&stubs->names, NULL, entry);

		if (entry && name)
			*APPEND(stubs->found, stubs->count) = (struct symbol){
				.start = address + stubs->bias,
				.end = address + stubs->bias + size,
				.name = intern_format("%s@plt", name)
			};
	}
}

void add_plt_symbols(struct binary *binary)
{
	struct stubs stubs = { .binary = binary };
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	GElf_Ehdr file;
	size_t names;

	stubs.elf = dwfl_module_getelf(binary->module, &stubs.bias);
	if (!gelf_getehdr(stubs.elf, &file) ||
	    elf_getshdrstrndx(stubs.elf, &names))
		return;
	while ((section = elf_nextscn(stubs.elf, section)))
		if (gelf_getshdr(section, &header) &&
		    header.sh_type == SHT_RELA)
			read_relocations(&stubs, elf_getdata(section, NULL),
					 &header);
	while ((section = elf_nextscn(stubs.elf, section)) &&
	       gelf_getshdr(section, &header)) {
		const char *name = elf_strptr(stubs.elf, names, header.sh_name);
		Elf_Data *data = name && !strncmp(name, ".plt", 4) ?
					 elf_getdata(section, NULL) :
					 NULL;

		if (data && data->d_buf)
			read_stubs(&stubs, data, &header, file.e_machine);
	}
	for (size_t i = 0; i < stubs.count; i++)
		add_symbol(binary, stubs.found[i]);
	free(stubs.found);
	free(stubs.names.cells);
}
