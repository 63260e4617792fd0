// SPDX-License-Identifier: BSD-3-Clause
/*
 * A flame graph in SVG. It is whole without its script, which only zooms, and
 * which is the same in every graph: no name ever becomes a part of it.
 */
#include <inttypes.h>
#include <sys/param.h>

#include "common/output.h"
#include "pmuctr/report/stacks.h"

/* In pixels. */
#define WIDTH 1200
#define MARGIN 10
#define HEADING 56
#define ROW 17
#define LETTER 7.3 /* of a monospaced font of 12 */
#define NARROWEST 0.1

static const char script[] =
	"const boxes = [...document.querySelectorAll('g')].map(g => {\n"
	"  const [title, rect, text] = g.children, at = n => +rect.getAttribute(n);\n"
	"  return {g, rect, text, x: at('x'), y: at('y'), w: at('width'),\n"
	"          name: [...title.textContent.split('\\n')[0]]};\n"
	"});\n"
	"function zoom(to) {\n"
	"  const all = boxes[0], scale = all.w / to.w;\n"
	"  for (const b of boxes) {\n"
	"    const left = Math.max(b.x, to.x), right = Math.min(b.x + b.w, to.x + to.w);\n"
	"    const x = all.x + (left - to.x) * scale, w = (right - left) * scale;\n"
	"    const room = Math.floor((w - 6) / 7.3);\n"
	"    b.g.style.display = right - left > 0.05 ? '' : 'none';\n"
	"    b.rect.setAttribute('x', x);\n"
	"    b.rect.setAttribute('width', Math.max(w, 0));\n"
	"    b.text.setAttribute('x', x + 3);\n"
	"    b.text.textContent = b.name.length <= room ? b.name.join('') :\n"
	"      room < 3 ? '' : b.name.slice(0, room - 2).join('') + '..';\n"
	"  }\n"
	"}\n"
	"for (const b of boxes) b.g.onclick = () => zoom(b);\n";

struct graph {
	FILE *out;
	enum sort_key key;
	uint64_t whole;
};

static double width_of(const struct graph *graph, const struct node *node)
{
	return percent(node->total, graph->whole) / 100 * (WIDTH - 2 * MARGIN);
}

static int count_rows(const struct graph *graph, const struct node *node)
{
	int most = 0;

	for (node = node->first_child; node; node = node->next) {
		int rows = width_of(graph, node) < NARROWEST ?
				   0 :
				   count_rows(graph, node);

		most = MAX(most, rows);
	}
	return most + 1;
}

/* Warm for the program, paler if inlined, blue for the kernel, else grey. */
static unsigned int colour_of(const struct label *label)
{
	uint64_t hash = 0;
	unsigned int shade;

	if (!label || !label->binary)
		return 0xd0d0d0;
	for (const char *at = label->name; *at; at++)
		hash = scramble(hash + *at);
	shade = hash % 64;
	if (label->binary->in_kernel)
		return 0x80b0f0 + shade * 0x010100;
	if (label->kind == OF_INLINED_CODE)
		return 0xffdc90 + shade / 4 * 0x000101;
	return 0xf58c50 + shade * 0x000100;
}

/* Cuts between characters, so that UTF-8 stays whole. */
static void write_within(FILE *out, const char *text, double width)
{
	int room = (int)((width - 6) / LETTER), letters = 0, cut = 0;

	for (int i = 0; text[i]; i++)
		if ((text[i] & 0xc0) != 0x80 && letters++ == room - 2)
			cut = i;
	if (letters <= room) {
		write_xml(out, text);
	} else if (cut) {
		char *start = format_text("%.*s..", cut, text);

		write_xml(out, start);
		free(start);
	}
}

static void draw_box(const struct graph *graph, const struct node *node,
		     double x, int y)
{
	const struct label *label = node->label;
	const char *text = label ? label_text(label, graph->key) : "all";
	double width = width_of(graph, node);
	FILE *out = graph->out;

	fputs("<g><title>", out);
	write_xml(out, text);
	fprintf(out, "\n%.2f%%, a count of %" PRIu64,
		percent(node->total, graph->whole), node->total);
	if (label && label->binary) {
		fputs(label->kind == OF_INLINED_CODE ? "\ninlined in " :
						       "\nin ",
		      out);
		write_xml(out, label->binary->path);
	}
	fprintf(out,
		"</title><rect x=\"%.2f\" y=\"%d\" width=\"%.2f\" height=\"%d\" fill=\"#%06x\"/>"
		"<text x=\"%.2f\" y=\"%d\">",
		x, y, width, ROW - 1, colour_of(label), x + 3, y + 12);
	write_within(out, text, width);
	fputs("</text></g>\n", out);
}

static void draw_node(const struct graph *graph, const struct node *node,
		      double x, int y)
{
	if (width_of(graph, node) < NARROWEST)
		return;
	draw_box(graph, node, x, y);
	for (node = node->first_child; node; node = node->next) {
		draw_node(graph, node, x, y - ROW);
		x += width_of(graph, node);
	}
}

void draw_flame_graph(FILE *out, const struct sampled_event *event,
		      enum sort_key key, const char *title)
{
	struct graph graph = { out, key, event->tree->total };
	int height = HEADING + ROW * count_rows(&graph, event->tree) + MARGIN;

	fprintf(out,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\""
		" font-family=\"DejaVu Sans Mono, Menlo, Consolas, monospace\" font-size=\"12\">\n"
		"<style>g { cursor: pointer } g rect { stroke: white; stroke-width: 0.4 }"
		" g:hover rect { stroke: black }</style>\n"
		"<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n"
		"<text x=\"%d\" y=\"22\" font-weight=\"bold\">",
		WIDTH, height, WIDTH, height, MARGIN);
	write_within(out, title, WIDTH - 2 * MARGIN);
	fprintf(out,
		"</text>\n<text x=\"%d\" y=\"40\" fill=\"#555\">%" PRIu64
		" samples of ",
		MARGIN, event->samples);
	write_xml(out, event->name);
	fputs(". Callers are below, and width is share. Click a box to zoom, and 'all' to return.</text>\n",
	      out);
	draw_node(&graph, event->tree, MARGIN, height - MARGIN - ROW);
	fprintf(out, "<script><![CDATA[\n%s]]></script>\n</svg>\n", script);
}
