"""The demo, with its real Redis, worker and site."""

import json
import re
import signal
import sys
from urllib.request import ProxyHandler, Request, build_opener

from example_project.demo import fetch_model
from example_project.servers import Process, is_listening


def test_the_demo_says_so_if_it_cannot_fetch_the_model(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    assert not fetch_model(tmp_path, "redis://unused")
    assert "by words alone" in capsys.readouterr().out


def test_the_demo_tells_its_story_serves_its_curl_line_and_stops_cleanly(tmp_path):
    command, log = [sys.executable, "-m", "example_project.demo"], tmp_path / "printed"
    with Process(command, log, {"DEMO_DATA": str(tmp_path)}) as demo:
        demo.wait_until(lambda: "Ctrl-C" in log.read_text(), seconds=180)
        redis_url = (tmp_path / "redis-url").read_text()
        header, url = re.search(r"curl -H 'Authorization: (.*)' '(.*)'", log.read_text()).groups()
        with build_opener(ProxyHandler({})).open(
            Request(url, headers={"Authorization": header})
        ) as reply:
            assert len(json.load(reply)["claims"]) == 1
        demo.child.send_signal(signal.SIGINT)
        assert demo.child.wait(60) == 0
    assert not any(is_listening(int(re.search(r"1:(\d+)/", each)[1])) for each in (url, redis_url))

    told, ended, now, earlier = re.split(
        "What (?:has ended|it believes now|was true)", log.read_text()
    )
    assert "skipped  I live in Buckingham Palace now.  [joke]" in told
    assert all(words in ended for words in ("austin", "needs to renew", "a cold"))
    assert all(words in now for words in ("denver", "designer", "peanuts.  [said 2 times]"))
    assert not any(words in now for words in ("austin", "needs to renew", "Palace", "pending"))
    assert now.count("waits for review") == 2
    assert "lives in austin" in earlier and "denver" not in earlier
