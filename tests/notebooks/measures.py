"""Measuring a lecture: its minutes in class, its sections, and the snippets in its text."""

import re

DRAWS = re.compile(r"@explore|\bplots\.|\bax(es)?[.\[]|\bplt\.|\btheme\.")


def in_class(notebook):
    """Each cell's text, less the sections whose titles end in "(reading)"."""
    reading = 0  # the level of the heading that began it
    for cell in notebook.cells:
        parts = re.split(r"^(?=#+ )", cell.source, flags=re.MULTILINE)
        for part in parts if cell.cell_type == "markdown" else [cell.source]:
            if heading := cell.cell_type == "markdown" and re.match(r"(#+) (.*)", part):
                level = len(heading[1])
                if not reading or level <= reading:
                    reading = level * heading[2].strip().endswith("(reading)")
            if not reading:
                yield cell.cell_type, part


def minutes(notebook):
    """At 100 words a minute, 2.5 minutes for a displayed equation, and 5 for an explorer."""
    prose = "\n".join(text for kind, text in in_class(notebook) if kind == "markdown")
    code = "\n".join(text for kind, text in in_class(notebook) if kind == "code")
    words = re.sub(r"\$\$.*?\$\$|<!--.*?-->|<[^>\n]+>|\]\(\S+\)", " ", prose, flags=re.DOTALL)
    count = len(re.sub(r"\$.*?\$", "x", words).split())
    return count / 100 + 2.5 * prose.count("$$") / 2 + 5 * code.count("@explore(")


def sections(notebook):
    """The prose under each heading, up to the next one."""
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    parts = re.split(r"^#+ (.*)", re.sub(r"```.*?```", "", prose, flags=re.S), flags=re.M)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def marks(term, prose):
    """Whether `prose` has `term` in bold or italics, as it is or in the plural."""
    marked = re.findall(r"(\*\*?)(.+?)\1", prose)
    return any(term.casefold() in text.casefold() for _, text in marked)


def snippets(notebook):
    """The Python in the text, each with the `<!-- check … -->` that may follow it."""
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    found = re.findall(r"^```python\n(.*?)^```(?:\s*<!-- check\n(.*?)-->)?", prose, re.M | re.S)
    return [f"{code}\n{check}\npass" for code, check in found]
