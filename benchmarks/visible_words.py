"""Finds the words that a web page shows, with html5lib: an oracle that shares no code with our reader."""

import html5lib

UNSEEN = "title script style template noscript iframe noembed noframes datalist rt rp desc metadata"
BLOCKS = """address article aside blockquote body br button caption center dd details dialog dir div dl dt
fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu nav ol
option p plaintext pre search section summary table td text textarea th tr ul xmp"""


def visible_words(markup):
    """Returns the words that a browser would show for the HTML `markup`, in order."""
    unseen, blocks = set(UNSEEN.split()), set(BLOCKS.split())
    pieces, pending = [], [(html5lib.parse(markup, "dom", namespaceHTMLElements=False).documentElement, True)]
    while pending:
        node, visible = pending.pop()
        if node is None:
            pieces.append(" ")
        elif node.nodeType == node.TEXT_NODE:
            pieces.append(node.data * visible)
        elif node.nodeType == node.ELEMENT_NODE:
            rules = (rule.partition(":") for rule in node.getAttribute("style").lower().split(";"))
            style = {name.strip(): value.partition("!")[0].strip() for name, _, value in rules}
            display = style.get("display") or ("none" if node.hasAttribute("hidden") else "")
            if node.tagName in unseen or display == "none":
                continue
            visible = {"hidden": False, "collapse": False, "visible": True}.get(
                style.get("visibility"), visible
            )
            edge = [(None, True)] * (node.tagName in blocks and visible)
            pending += [*edge, *((child, visible) for child in reversed(node.childNodes)), *edge]
    return "".join(pieces).split()
