"""Which proxy a URL gets, from variables and system settings as people really have them. Nothing is sent."""

import os
import urllib.request

import pytest

from hustings.adapters.network.proxies import UnusableProxy, proxy_for

URL = "https://api.example.test/v1"


@pytest.mark.parametrize(
    ("variables", "url"),
    [
        ({"HTTPS_PROXY": "http://p.test:7890/"}, "http://p.test:7890"),
        ({"https_proxy": "p.test:7890"}, "http://p.test:7890"),
        ({"HTTPS_PROXY": ' "HTTP://p.test" '}, "http://p.test:80"),
        ({"HTTPS_PROXY": "https://[fd00::1]:8443"}, "https://[fd00::1]:8443"),
        ({"ALL_PROXY": "socks://p.test:7891/"}, "socks5://p.test:7891"),
        ({"all_proxy": "socks5h://p.test"}, "socks5://p.test:1080"),
        ({"https_proxy": "", "HTTPS_PROXY": " ", "ALL_PROXY": "p.test:1"}, "http://p.test:1"),
        ({"https_proxy": "p.test:1", "HTTPS_PROXY": "p.test:2", "ALL_PROXY": "ftp://unused"}, "http://p.test:1"),
        ({"HTTP_PROXY": "not an address"}, None),
        ({"ALL_PROXY": "not an address", "NO_PROXY": "example.test"}, None),
        ({"HTTPS_PROXY": "p.test:1", "no_proxy": "other.test", "NO_PROXY": "example.test"}, None),
    ],
)
def test_the_variables(variables, url):
    os.environ.update(variables)
    assert getattr(proxy_for(URL), "url", None) == url


@pytest.mark.parametrize(
    ("written", "credentials"),
    [("ann:p%40ss@", ("ann", "p@ss")), ("ann:p@s:s/#?@", ("ann", "p@s:s/#?")), ("ann@", ("ann", ""))],
)
@pytest.mark.parametrize("scheme", ["", "http://"])
def test_credentials_are_read_and_never_shown(scheme, written, credentials):
    os.environ["HTTPS_PROXY"] = f"{scheme}{written}p.test:8080"
    proxy = proxy_for(URL)
    assert (proxy.credentials, proxy.url, "ann" in repr(proxy)) == (credentials, "http://p.test:8080", False)


@pytest.mark.parametrize("value", ["ftp://p", "socks4://p:1", "http://", "p:99999", "p:port", "http://p/a.pac", "a b"])
def test_an_unusable_value_names_its_variable(value):
    os.environ.update(all_proxy=value)
    with pytest.raises(UnusableProxy, match=r"^all_proxy must be"):
        proxy_for(URL)


@pytest.mark.parametrize(
    "host",
    ["localhost", "LOCALHOST.", "a.localhost", "127.0.0.1", "127.8.0.1", "[::1]", "[::ffff:127.0.0.1]", "0.0.0.0"],
)
def test_loopback_goes_direct(host):
    os.environ.update(HTTP_PROXY="p.test:1", ALL_PROXY="not an address")
    assert (proxy_for(f"http://{host}:11434"), proxy_for(f"wss://{host}")) == (None, None)


@pytest.mark.parametrize(
    ("entry", "listed", "unlisted"),
    [
        ("example.test", "a.example.test", "badexample.test"),
        (".example.test", "example.test", "example.test.other.test"),
        ("*.Example.test", "a.b.example.test.", "test"),
        ("example.test:443", "example.test", "example.test:8443"),
        ("http://example.test/", "example.test", "other.test"),
        ("192.0.2.0/24", "192.0.2.9", "198.51.100.9"),
        ("192.0.2/24", "192.0.2.9", "198.51.100.9"),
        ("192.0.2.*", "192.0.2.9", "198.51.100.9"),
        ("192.0.2.9:81", "192.0.2.9:81", "192.0.2.9"),
        ("fd12:3456::/48", "[fd12:3456::9]", "[fd12:3457::9]"),
        ("[fd12:3456::]/48", "[fd12:3456::9]", "192.0.2.9"),
        ("fd12::1", "[fd12:0::1]", "[fd12::2]"),
        ("[fd12::1]:81", "[fd12::1]:81", "[fd12::1]"),
        ("<local>", "ollama", "[fd12::1]"),
    ],
)
@pytest.mark.parametrize("between", [",", " ", "; "])
def test_no_proxy(entry, listed, unlisted, between):
    os.environ.update(ALL_PROXY="p.test:1", NO_PROXY=between.join(["::1", "[", "", ".", "a:b/99", entry, "z.test"]))
    assert (proxy_for(f"https://{listed}"), proxy_for(f"https://{unlisted}").host) == (None, "p.test")


def test_a_star_among_others_lists_everything():
    os.environ.update(ALL_PROXY="p.test:1", NO_PROXY="localhost,*")
    assert (proxy_for(URL), proxy_for("http://[fd12::1]")) == (None, None)


@pytest.mark.parametrize(
    ("system", "settings", "url"),
    [
        ("macosx_sysconf", {"https": "http://p.test:1", "socks": "http://p.test:2"}, "http://p.test:1"),
        ("macosx_sysconf", {"https": "http://p.test:1", "socks": "http://p.test:1"}, "http://p.test:1"),
        ("macosx_sysconf", {"socks": "http://p.test:2"}, "socks5://p.test:2"),
        ("registry", {"https": "http://p.test:1"}, "http://p.test:1"),
        ("registry", {"socks": "socks://p.test:2", "https": "socks4://p.test:2"}, "socks5://p.test:2"),
    ],
)
def test_the_systems_settings_apply_until_a_variable_names_a_proxy(monkeypatch, system, settings, url):
    monkeypatch.setattr(urllib.request, f"getproxies_{system}", lambda: settings, raising=False)
    monkeypatch.setattr(urllib.request, f"proxy_bypass_{system}", lambda host: host == "near.test", raising=False)
    os.environ.update(NO_PROXY="localhost", TELEGRAM_PROXY="p.test:9")
    assert (proxy_for(URL).url, proxy_for("https://near.test")) == (url, None)
    os.environ["HTTPS_PROXY"] = "p.test:3"
    assert proxy_for(URL).port == 3
