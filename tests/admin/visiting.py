"""Uses the admin as a browser without scripts would: by its text, links and forms."""

import re
from html.parser import HTMLParser
from urllib.parse import urlencode, urljoin

from belief_journal.admin.links import Links
from belief_journal.models import ClaimClass, ClaimMembership, ResolutionRecord

ROOT = "/admin/belief_journal/"
JOURNALS = ROOT + "indexedjournal/"
RECEIPT = JOURNALS + "receipt/"
QUEUE = ROOT + "unsettleddisjunct/"
KEYS = ROOT + "apikey/"
_INLINE = {"a", "b", "bdi", "mark", "q", "strong", "time"}


def pages_of(journal):
    return Links("admin", journal.agent_id)


class Visitor:
    def __init__(self, client):
        self.client = client

    def open(self, url, **query):
        url += f"?{urlencode(query)}" if query else ""
        return Page(self, url, self.client.get(url, follow=True))

    def post(self, url, data):
        return Page(self, url, self.client.post(url, data, follow=True))


class Page(HTMLParser):
    def __init__(self, visitor, url, response):
        super().__init__()
        self.visitor, self.response, self.status = visitor, response, response.status_code
        self.url = urljoin(url, response.redirect_chain[-1][0]) if response.redirect_chain else url
        self.html = response.content.decode()
        self.links, self.buttons = [], []
        self._parts, self._form, self._label = [], None, None
        self.feed(self.html[max(self.html.find("<main"), 0) :])
        self.text = " ".join("".join(self._parts).split())

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self._parts.append("" if tag in _INLINE else " ")
        if tag == "form":
            self._form = given | {"fields": []}
        elif tag == "input" and "name" in given:
            if given["type"] != "checkbox":
                self._form["fields"].append((given["name"], given.get("value") or ""))
            elif "checked" in given:
                self._form["fields"].append((given["name"], given.get("value", "on")))
        elif tag in ("a", "button"):
            self._label = given | {"label": "", "in": self._form}
            (self.links if tag == "a" else self.buttons).append(self._label)

    def handle_endtag(self, tag):
        self._parts.append("" if tag in _INLINE else " ")
        if tag in ("a", "button"):
            self._label = None
        elif tag == "kbd" and self._label:
            self._label["label"] = ""

    def handle_data(self, data):
        self._parts.append(data)
        if self._label:
            self._label["label"] += data

    def all(self, pattern):
        return re.findall(pattern, self.html)

    @property
    def statements(self):
        return self.all(r'class="bj-statement[^>]*>([^<]*)<')

    def has_link(self, label):
        return any(link["label"].strip() == label for link in self.links)

    def has_button(self, label):
        return any(button["label"].strip() == label for button in self.buttons)

    def follow(self, label):
        link = next(link for link in self.links if link["label"].strip() == label)
        return self.visitor.open(urljoin(self.url, link["href"]))

    def press(self, label, nth=0, **typed):
        """`typed` fills fields in, with `__` for the `-` in a name."""
        button = [button for button in self.buttons if button["label"].strip() == label][nth]
        form, data = button["in"], {}
        own = [(button["name"], button["value"])] if "name" in button else []
        for name, value in form["fields"] + own:
            data.setdefault(name, []).append(value)
        data |= {name.replace("__", "-"): value for name, value in typed.items()}
        url = urljoin(self.url, form.get("action", "")).partition("#")[0]
        if form["method"] == "get":
            return self.visitor.open(url.partition("?")[0] + "?" + urlencode(data, doseq=True))
        return self.visitor.post(url, data)


def journal_urls(journal, entry):
    """The pages of one journal, by name."""
    links = pages_of(journal)
    return {
        "history": links.history(),
        "search": links.history(q="dana", subject="dana", speaker="dana"),
        "sheet": links.sheet(query="dana"),
        "timeline": links.timeline(subject="dana"),
        "changes": links.changes() + "?since=2001-01-01",
        "conversations": links.conversation(),
        "conversation": links.conversation(id="c-1"),
        "entry": links.entry(entry.id),
        "review": links.review(),
        "erase entry": links.erase(entry=entry.id),
        "erase subject": links.erase(subject="dana"),
        "erasures": links.erasures(),
        "erase all": links.erase(everything="on"),
    }


def list_urls():
    """The pages that reach across journals, by name."""
    tables = {
        name: f"{ROOT}{name}/" for name in ("claimclass", "claimmembership", "resolutionrecord")
    }
    return {"journals": JOURNALS, "by id": f"{JOURNALS}?order=id", "queue": QUEUE, **tables}


def row_urls(journal):
    """The page of one row of each index table, by name."""
    urls = {}
    for model in (ClaimClass, ClaimMembership, ResolutionRecord):
        name, row = model._meta.model_name, model.objects.filter(agent_id=journal.agent_id).first()
        urls[f"a {name}"] = f"{ROOT}{name}/{row.pk}/change/"
    return urls
