"""Template tags in web pages are not tracked, and survive marking."""

import re

import jinja2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from langseam.formats.marking import render_marked
from langseam.formats.reading import parse

PAGE = '<html lang="en"><body><p>So it is, and so it always was.</p>{}</body></html>'
MARKS = re.compile(r'</?span[^>]*>| lang="fr"')


@pytest.mark.parametrize(
    "tag",
    [
        "{{ oui }}", "{{{ oui }}}", '{{ _("<b>oui</b> }} oui") }}', "{% if oui > oui %}", "{# oui\n<p>oui #}",
        "{{!-- oui --}}", "<% if oui > 1 %>", "<%= oui %>", "<?php echo $oui->oui; ?>", "<?= $oui->oui ?>",
        "{!! oui !!}", "${oui}", "[% oui %]", "{#if oui}", "{% comment %} oui {% endcomment %}",
    ],
)  # fmt: skip
def test_a_template_tag_is_not_prose_and_no_span_holds_it(mark_as, tag):
    page = PAGE.format(f"<p>so oui {tag} oui so</p>")
    assert parse(page.encode(), "a.html").text.endswith("\nso oui oui so")
    span = '<span lang="fr">oui</span>'
    assert mark_as("a.html", page, {"oui oui": "fr"}) == PAGE.format(f"<p>so {span} {tag} {span} so</p>")


def test_braces_that_are_no_template_tag_hide_nothing():
    page = "<p>Type <b>{{</b> before it and <b>}}</b> after it.</p>"
    assert parse(page.encode(), "a.html").text == "Type {{ before it and }} after it."


@pytest.mark.parametrize(
    "page",
    [
        '<html lang="{{ language }}"><p>So it is</p>',
        "<html <?php language_attributes(); ?>><p>So it is</p>",
        PAGE.format("<p>{% trans %}so oui so{% endtrans %}</p>"),
    ],
)
def test_a_language_or_a_translation_that_the_template_gives_stays(mark_as, page):
    assert mark_as("a.html", page, {"oui": "fr"}, replace=True) == page


def test_a_template_tag_in_another_attribute_does_not_stop_a_mark(mark_as):
    link = '<p>so <a href="{{ url("a") }}"%s>oui</a></p>'
    assert mark_as("a.html", PAGE.format(link % ""), {"oui": "fr"}) == PAGE.format(link % ' lang="fr"')


PIECES = [
    "ab", "cd ef", "{{ name }}", "{{ 'ab cd' | upper }}", "{# ab cd #}", "<br>", "<i>ab {{ name }}</i>",
    "{% if flag %}ab{% else %}cd{% endif %}", "{% for each in name %}ab {% endfor %}",
    "<b {% if flag %}class='ab'{% endif %}>cd</b>",
]  # fmt: skip


@given(st.lists(st.sampled_from(PIECES), max_size=10), st.randoms(), st.booleans())
def test_a_marked_template_renders_as_before(work_of, pieces, random, flag):
    page = PAGE.format(" ".join(pieces))
    source = parse(page.encode(), "a.html")
    stretches = [(random.choice(["en", "fr"]), each) for each in re.findall(r"(?s).{1,5}", source.text)]
    copy = b"".join(render_marked(work_of(stretches, source))).decode()
    before, after = (jinja2.Template(each).render(name="gh", flag=flag) for each in (page, copy))
    assert MARKS.sub("", after) == before
    assert after.count("<span") == after.count("</span>")
