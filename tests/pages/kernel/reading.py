"""Reads a kernel's page as a browser without scripts shows it."""

import re

from bs4 import BeautifulSoup

from tests.support import Page


def first_page(site, kernel=None):
    return site.page(site.url(kernel))


def tables(page, kind):
    """Each table of this class, as rows of the cells' text."""
    found = re.findall(rf'(?s)<table class="{kind}[" ](.*?)</table>', page.html)
    return [
        [[Page(f"<td{cell}").text for cell in re.split("<t[hd]", row)[1:]] for row in rows]
        for rows in (table.split("<tr")[1:] for table in found)
    ]


def texts(page, selector):
    found = BeautifulSoup(page.html, "html.parser").select(selector)
    return [" ".join(element.get_text().split()) for element in found]


def answers(page):
    """The sentence of each opening."""
    return texts(page, ".opening .answer")


def panel(page):
    (text,) = texts(page, "#panel")
    return text


def controls(page):
    """Each control's name in the address, with its options."""
    found = re.findall(r'(?s)<select name="([^"]+)">(.*?)</select>', page.html)
    return {name: re.findall('<option value="[^"]*">([^<]*)', options) for name, options in found}


def cohort_summaries(page):
    found = re.findall(r'(?s)<details class="cohort[^>]*>\s*<summary>(.*?)</summary>', page.html)
    return [Page(html).text for html in found]
