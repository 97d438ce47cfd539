"""Markdown, with the boxes and shortcodes of the common site generators. It is read as the HTML it makes."""

import re

from markdown_it import MarkdownIt
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from preference.core import limits
from preference.core.documents import html
from preference.core.documents.blocks import Outline, decode, first_heading, tidy
from preference.core.documents.clutter import WARNING_WORDS
from preference.core.errors import UserError

FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(?=[\w\"#-])(.*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
TITLE = re.compile(r"^title ?[:=](.*)", re.MULTILINE)
FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
BOXES = "alert|admonition|callout|hint|notice|note|tip|info|important|warning|caution|danger|attention"
BOX_OPENS = re.compile(
    rf":{{3,}} ?[\w{{].*|`{{3,}}\{{(?:{BOXES})\}}.*|\{{\{{?[%<] ?(?:{BOXES})\b[^}}]{{0,300}}\}}\}}?"
    r"|<(?:Callout|Admonition|Aside|Note|Tip|Info|Warning|Caution|Danger)\b[^>]{0,300}>"
)
BOX_CLOSES = re.compile(
    rf"^:{{3,}}$|\{{\{{?[%<] ?(?:/|end)(?:{BOXES}) ?[%>]\}}\}}?"
    r"|</(?:Callout|Admonition|Aside|Note|Tip|Info|Warning|Caution|Danger)>"
)
CODE_OPENS = re.compile(r"\{\{?[%<] ?(?:highlight|code)\b|\$\$$")
CODE_CLOSES = re.compile(r"\{\{?[%<] ?(?:/|end)(?:highlight|code)\b|\$\$$")
WARNING = re.compile(WARNING_WORDS, re.IGNORECASE)
# Inline code comes first, so that what looks like a shortcode inside it stays.
TEMPLATING = re.compile(
    r"(`[^`]{0,300}`)|\{\{[%<][^{}]{0,300}\}\}|\{%[^{}]{0,300}%\}|\{(?:#|: ?[.#])[^{}]{0,100}\}"
    r"|^import [^;]{1,200} from ['\"].*|^\[TOC\]$|\{[a-z:]{2,12}\}(?=`)"
)
BOLD_LABEL = re.compile(rf"^([> ]{{0,8}})\*\*({WARNING_WORDS}|note|tip|important)\*\*(?= \w)", re.IGNORECASE)
PLACEHOLDER = re.compile(r"<[A-Za-z][\w-]*>")
INLINE_TAG = re.compile(
    r"<(?:br|b|i|u|s|a|p|em|strong|code|tt|kbd|samp|su[bp]|span|small|mark|del|ins|[uo]l|li|var)>"
)


def read(data: bytes) -> Outline:
    limits.check_marks(data, b"\n*_`[|<>")
    text = decode(data)
    title = ""
    if front := FRONT_MATTER.match(text):
        named = TITLE.search(front[2])
        title, text = tidy(named[1]).strip("\"'") if named else "", text[front.end() :]
    blocks = html.blocks_of(html.parse(_render(_with_plain_boxes(text))))
    return Outline(title or first_heading(blocks), blocks)


def _render(text: str) -> str:
    parser = MarkdownIt("commonmark", {"maxNesting": limits.NESTING}).enable(["table", "strikethrough"])
    parser.use(admon_plugin).use(deflist_plugin).use(footnote_plugin, inline=False)
    notes: dict[str, object] = {}
    tokens = parser.parse(text, notes)
    for token in tokens:
        if token.level >= limits.NESTING - 1:
            raise UserError(f"Its lists or quotes are nested more than {limits.NESTING} levels deep.")
        for child in token.children or ():
            # In "run it as <user>", the brackets are the author's text.
            if PLACEHOLDER.fullmatch(child.content) and not INLINE_TAG.fullmatch(child.content.lower()):
                closed = f"</{child.content[1:]}" in token.content
                child.type = "text" if child.type == "html_inline" and not closed else child.type
    return str(parser.renderer.render(tokens, parser.options, notes))


def _with_plain_boxes(text: str) -> str:
    """Rewrites every generator's boxes as `div` elements, and drops its other directives."""
    lines = []
    fence = box_fence = ""
    for line in text.split("\n"):
        content = line.strip()
        indent = line[: len(line) - len(line.lstrip())]
        if fence == "shortcode":
            fence, line = ("", "~~~~~~") if CODE_CLOSES.match(content) else (fence, line)
        elif fence:
            fence = "" if content.startswith(fence) and not content.strip(fence[0]) else fence
        elif box_fence and content == box_fence:
            box_fence, line = "", f"\n{indent}</div>\n"
        elif box := BOX_OPENS.match(content):
            box_fence = opened[0] if (opened := FENCE.match(content)) else box_fence
            kind = "warning" if WARNING.search(box[0]) else "box"
            line = f'\n{indent}<div class="{kind}">\n\n{indent}{_plain(content[box.end() :].strip(), indent)}'
        elif opened := FENCE.match(content):
            fence = opened[0]
        elif CODE_OPENS.match(content):
            fence, line = "shortcode", "~~~~~~"
        else:
            line = indent + _plain(line.lstrip(), indent)
        lines.append(line)
    return "\n".join(lines)


def _plain(line: str, indent: str) -> str:
    line = TEMPLATING.sub(r"\1", BOX_CLOSES.sub(f"\n\n{indent}</div>\n", line))
    return BOLD_LABEL.sub(r"\1\2:", line)
