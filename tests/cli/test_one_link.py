"""`--page`, `--page-url`, and a link given to `--join` and `--doctor`."""

import gzip
import re
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

import pytest

from tests.cli.test_doctor import doctor, wrong  # noqa: F401
from tools.harness import mosquitto
from tools.harness.one_link import Relay
from tools.harness.processes import free_port
from uno_protocol.address import read_broker
from uno_protocol.invite import Invite, code_of, read_invite, with_personal_token
from uno_protocol.link import for_phones, is_for_browsers, link_of, page_url_in, read_page_url
from uno_protocol.problem import BadInput
from uno_tui.cli import main
from uno_tui.cli.flags import parse
from uno_tui.cli.tables import table_to_host
from uno_tui.runtime.relays import SHIPPED, usual_page_url
from uno_tui.storage.settings import load_settings, settings_path
from uno_tui.text.one_link import words_before_a_host
from uno_tui.text.qr import qr_code, qr_lines
from uno_tui.text.web import page_words
from uno_tui.web.single_file import static_page

CODE = code_of(bytes(32))


def invite_on(*urls):
    first, *spares = map(read_broker, urls)
    return Invite(first, CODE, tuple(spares))


def test_the_page_is_one_small_file_that_loads_nothing_and_has_its_policy(tmp_path, capsys):
    for _again in range(2):
        assert main(["--page", str(tmp_path / "new/site")]) == 0
    (path,) = (tmp_path / "new/site").iterdir()
    page = path.read_text("utf-8")
    assert path.name == "index.html" and str(path) in capsys.readouterr().out
    assert len(gzip.compress(page.encode())) < 100_000
    assert path.stat().st_mode & 0o044

    (script,) = re.findall(r'<script type="module">(.*?)</script>', page, re.S)
    policy = re.search('"Content-Security-Policy" content="(.*?)"', page)[1]
    assert f"script-src 'sha256-{b64encode(sha256(script.encode()).digest()).decode()}';" in policy
    assert policy.startswith("default-src 'none'") and "unsafe" not in policy
    assert page.index(policy) < page.index("<style>") and page.count("<script") == 1
    assert not re.search(r"^\s*(import|export) |\bimport\(|\bfetch\(|<!--", script, re.M)
    assert re.findall(r'(?:src|href)="(?!data:|#)', page.replace(script, "")) == []


def test_the_page_has_every_sentence_that_it_says_and_none_that_a_host_sends():
    page = static_page()
    calls = re.findall(r"(?:sentence|#close|#say)\(([^)]*)", page)
    named = set(re.findall(r'"(\w+)"', " ".join(calls))) - {"refused", "if_asked", "never"}
    assert named == words_before_a_host().keys() - page_words().keys()
    assert all(page.count(f'"{name}":"') == 6 for name in named)
    assert "Your hand" not in page


def test_another_page_is_never_written_over(tmp_path, capsys):
    (tmp_path / "index.html").write_text("my blog")
    assert main(["--page", str(tmp_path)]) == 1
    assert (tmp_path / "index.html").read_text() == "my blog"
    assert "is another page" in capsys.readouterr().err
    assert main(["--page", str(tmp_path / "index.html")]) == 1
    assert "index.html" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        (" HTTPS://Ann.GitHub.io/Uno-TUI/ ", "https://ann.github.io/Uno-TUI/"),
        ("https://uno.example", "https://uno.example/"),
        ("https://uno.example:8443/uno.html", "https://uno.example:8443/uno.html"),
        ("http://localhost:8000", "http://localhost:8000/"),
        ("file:///srv/uno/index.html", "file:///srv/uno/index.html"),
    ],
)
def test_a_pages_address_is_read_and_its_link_gives_the_invite_back(typed, read):
    assert read_page_url(typed) == read
    invite = invite_on(*SHIPPED)
    assert read_invite(f"Come! <{link_of(read, invite)}>.") == invite
    assert page_url_in(f"Come! <{link_of(read, invite)}>.") == read


@pytest.mark.parametrize(
    ("before", "page_url"),
    [
        ("", ""),
        ("uno-tui --join 'https://a.example/uno/#", "https://a.example/uno/"),
        ("https://chat.example/?to=https://a.example/#", "https://a.example/"),
        ("https://a.example/u\nno/#", ""),
        ("http://a.example/#", ""),
    ],
)
def test_a_guest_passes_on_only_a_page_whose_address_came_whole(before, page_url):
    assert page_url_in(f"{before}{invite_on(*SHIPPED)}") == page_url


@pytest.mark.parametrize(
    "typed", ["http://uno.example", "uno.example", "https://a/#b", "https://u@a/", "https://", "é"]
)
def test_an_address_at_which_a_browser_would_give_no_cryptography_is_refused(typed):
    with pytest.raises(BadInput):
        read_page_url(typed)


def test_the_shipped_relay_and_a_page_are_all_that_a_host_types():
    flags = parse(["--host", "--relay", "--page-url", "https://uno.example/"])
    network = table_to_host(flags).config.network
    link = link_of(network.page_url, invite_on(*network.relays))
    dialled = [each.url for each in read_invite(link).brokers if is_for_browsers(each)]
    assert dialled == ["wss://test.mosquitto.org:8081/mqtt"]


def test_the_qr_code_has_all_that_a_browser_uses_and_fits_24_rows():
    link = link_of("https://ann-smith.github.io/uno-tui/", invite_on(*SHIPPED))
    short = link_of("https://ann-smith.github.io/uno-tui/", invite_on(SHIPPED[1]))
    assert for_phones(link) == short and len(qr_lines(qr_code(short))) < 24
    assert for_phones(with_personal_token(link, "a" * 32)) == with_personal_token(short, "a" * 32)


@pytest.mark.parametrize("url", ["mqtts://a.example", "ws://a.example", "mqtt://127.0.0.1"])
def test_there_is_no_link_without_a_broker_that_a_page_would_dial(url):
    assert link_of("https://uno.example/", invite_on(url)) == ""


def test_the_setting_is_checked_like_the_flag_and_no_page_is_the_default():
    assert usual_page_url(load_settings()[0]) == ""
    settings_path().parent.mkdir(parents=True)
    settings_path().write_text('page_url = "http://uno.example/"\nbell = false\n')
    settings, fault = load_settings()
    assert (settings.page_url, settings.bell) == ("", False)
    assert fault.fields["cause"].code == "bad_page_url"


def test_the_workflow_writes_the_page_where_it_takes_it_from():
    workflow = (Path(__file__).parents[2] / ".github/workflows/page.yml").read_text()
    command = re.search(r"run: uno-tui (.*)", workflow)[1]
    assert f"path: {parse(command.split()).page}\n" in workflow


def test_the_open_line_has_a_link_that_the_doctor_and_a_bot_take(processes, doctor):  # noqa: F811
    with mosquitto.open_folder() as folder:
        relay = Relay(processes, folder)
        settings_path().parent.mkdir(parents=True)
        settings_path().write_text(f'page_url = "{relay.page_url}"\n')
        relays = [word for url in relay.urls for word in ("--relay", url)]
        host = processes.host("--once", *relays, "--bots", 1, "--players", 2, "--pace", 0)
        opened = host.next("open")
        link = opened["link"]
        assert link == f"{relay.page_url}#{opened['invite']}"

        status, found = doctor(link)
        assert (status, found["Browsers"][0]) == (0, "ok")
        assert "Browsers" not in doctor(opened["invite"])[1]
        status, found = doctor(link.partition("+")[0])
        assert status == 1 and "no relay that a browser" in wrong(found)["Browsers"]
        status, found = doctor(link.replace(f"{relay.ws_port}+", f"{free_port()}+"))
        assert status == 1 and "Nobody answers" in wrong(found)["Browsers"]
        assert doctor(link[:-6])[0] == 2

        assert processes.bot(link, "Bot").next("round")
