"""The examples in the manual."""

import re

import yaml

from tools.launcher.workspace import CHECKOUT

PAGES = [*sorted(CHECKOUT.glob("README*.md")), *sorted(CHECKOUT.glob("docs/*/*.md"))]


def blocks(language):
    return [text for page in PAGES for text in re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)]


def playbooks():
    return [text for text in blocks("yaml") if isinstance(yaml.safe_load(text), list)]


def example(page, beginning):
    """The one block of that page that begins so."""
    found = re.findall(rf"^```\w+\n({re.escape(beginning)}.*?)^```", (CHECKOUT / page).read_text(), re.M | re.S)
    (text,) = found
    return text
