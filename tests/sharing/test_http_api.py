import json
import socket
from urllib.parse import urlsplit

import pytest
from starlette.requests import Request

from catalog.errors import RecalleryError
from engine.client import messages
from engine.client.listening import Listening
from tests.sharing.servers import ROOT_KEY, http, new_key, post

GUARDED = [
    ("POST", "/v1/tools/stats"),
    ("POST", "/v1/tools/no_such_tool"),
    ("GET", "/v1/capabilities"),
    ("GET", "/v1/scope"),
    ("POST", "/v1/tool-similarity"),
    ("POST", "/v1/engine/stop"),
    ("GET", "/metrics"),
]


def address_of(host):
    return json.loads((host.home / "engine.json").read_text())


def test_only_health_is_open(url, host):
    for key in (None, "wrong", address_of(host)["token"]):
        with http(url, key) as client:
            for method, path in GUARDED:
                response = client.request(method, path)
                assert (response.status_code, response.headers["www-authenticate"]) == (401, "Bearer"), path
                assert "RECALLERY_API_KEY" in response.json()["error"]["hint"]
            assert client.get("/health").json() == {"status": "ok"}
            assert client.get("/health/ready").json().keys() == {"ready"}


def test_no_key_stops_the_engine(url, host):
    for place in (url, address_of(host)["url"]):
        with http(place) as client:
            assert client.post("/v1/engine/stop").status_code == 403


def test_the_address_file_says_nothing_of_the_root_key(url, host):
    assert address_of(host)["settings"]["root_api_key"] == "set"
    assert ROOT_KEY not in str(address_of(host))


def test_metrics_need_an_admin_of_the_whole_engine(url):
    for grant in ({"scope": "write"}, {"scope": "admin", "namespaces": ["a"]}):
        with http(url, new_key(url, **grant)["key"]) as client:
            assert client.get("/metrics").status_code == 403
    with http(url) as client:
        assert 'recallery_call_seconds_bucket{le="+Inf",tool="key_create"}' in client.get("/metrics").text


@pytest.mark.parametrize(
    ("headers", "shared", "private"),
    [
        ({"host": "localhost:1"}, 200, 200),
        ({"host": "memory.test"}, 200, 403),
        ({"host": "rebound.test"}, 403, 403),
        ({"host": "localhost.rebound.test"}, 403, 403),
        ({"origin": "https://page.test"}, 403, 403),
        ({"origin": "null"}, 403, 403),
        ({"origin": "app://editor"}, 200, 403),
        ({"origin": "http://localhost:3000"}, 200, 200),
        ({"host": "memory.test", "origin": "https://memory.test"}, 200, 403),
        ({"host": "memory.test", "origin": "http://localhost:3000"}, 403, 403),
    ],
)
def test_host_and_origin_are_checked(url, host, headers, shared, private):
    for place, status in ((url, shared), (address_of(host)["url"], private)):
        with http(place) as client:
            assert client.post("/v1/tools/whoami", headers=headers).status_code == status


def test_a_server_open_to_the_network_still_checks_names():
    everywhere = Listening("0.0.0.0")
    everywhere.check({"host": "192.0.2.7:8750"})
    everywhere.check({"host": "[2001:db8::7]:8750"})
    for headers in ({"host": "rebound.test:8750"}, {"host": "["}, {}):
        with pytest.raises(RecalleryError):
            everywhere.check(headers)


def test_each_error_has_its_status_and_a_hint(url):
    reader = new_key(url, scope="read")["key"]
    with http(url) as client:
        failures = [
            (post(url, "store", content="x", importance=7), 400, '"field":"importance"'),
            (client.post("/v1/tools/store", content=b"\xff\xfe"), 400, "not a JSON object"),
            (client.post("/v1/tools/stats", headers={"recallery-timezone": "Mars"}), 400, "Recallery-Timezone"),
            (post(url, "store", reader, content="x"), 403, "whoami"),
            (client.post("/v1/tools/key_list", headers={"recallery-scope": "write"}), 403, "whoami"),
            (post(url, "stroe"), 404, "Did you mean store"),
            (client.post("/mcp"), 404, "recallery serve"),
            (client.get("/v1/tools/stats"), 405, "POST"),
        ]
    for response, status, said in failures:
        assert response.status_code == status
        assert said in response.text
        assert response.json()["error"]["hint"]


@pytest.mark.parametrize(("length", "start", "status"), [(2**30, b"{", 413), (2**20, b'{"a":' + b"[" * 100, 400)])
def test_a_bad_body_is_refused_before_it_has_arrived(url, length, start, status):
    head = f"POST /v1/tools/store HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer {ROOT_KEY}\r\n"
    with socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=60) as connection:
        connection.sendall(f"{head}content-length: {length}\r\n\r\n".encode() + start)
        assert connection.recv(100).startswith(f"HTTP/1.1 {status}".encode())


def in_pieces(body, size):
    pieces = [body[at : at + size] for at in range(0, len(body), size)]

    async def receive():
        return {"type": "http.request", "body": pieces.pop(0), "more_body": bool(pieces)}

    return Request({"type": "http", "headers": []}, receive), pieces


@pytest.mark.anyio
@pytest.mark.parametrize("size", [1, 2, 3, 7, 1000])
async def test_nesting_is_counted_outside_strings_however_the_body_is_cut(size):
    texts = ["\\", '"' + "[" * 99, '\\"' + "{" * 99, "]" * 99 + "\\\\"]
    shallow = json.dumps([texts, json.loads("[" * 63 + "]" * 63)]).encode()
    assert await messages.read_body(in_pieces(shallow, size)[0]) == shallow
    with pytest.raises(RecalleryError, match="nested"):
        await messages.read_body(in_pieces(json.dumps([texts, json.loads("[" * 64 + "]" * 64)]).encode(), size)[0])


@pytest.mark.anyio
async def test_a_body_of_no_declared_length_is_cut_off_at_the_limit(monkeypatch):
    monkeypatch.setattr(messages, "MAX_BODY_BYTES", 25)
    request, unread = in_pieces(b" " * 100, 10)
    with pytest.raises(RecalleryError, match="larger"):
        await messages.read_body(request)
    assert len(unread) == 7
