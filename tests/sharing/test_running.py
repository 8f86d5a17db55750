"""Starting, restarting and securing the servers. Each test has processes of its own."""

import ssl
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.sharing.servers import ROOT_KEY, http, post, running, shared_engine

pytestmark = pytest.mark.slow


@pytest.fixture
def certificate(tmp_path):
    """Self-signed for localhost, with its key in the same file."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=localhost")
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    made = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), False)
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (path := tmp_path / "localhost.pem").write_bytes(made.sign(key, hashes.SHA256()).public_bytes(pem) + private)
    return str(path)


def test_tls_is_served_and_verified(installation, certificate):
    tls = ("--tls-cert", certificate, "--tls-key", certificate)
    with shared_engine(installation, *tls) as by_address:
        remote = {"url": by_address.replace("127.0.0.1", "localhost"), "api_key": ROOT_KEY}
        assert "SSL_CERT_FILE" in installation.run("call", "whoami", **remote).stderr
        installation.variables["SSL_CERT_FILE"] = certificate
        assert installation.json("call", "whoami", **remote)["name"] == "root"
        assert "mismatch" in installation.run("call", "whoami", **remote | {"url": by_address}).stderr
        assert "name" not in installation.json("call", "whoami")
        with running(installation, "serve", "--port", "0", *tls, **remote) as front:
            trusting = ssl.create_default_context(cafile=certificate)
            with http(f"https://localhost:{urlsplit(front).port}", verify=trusting) as client:
                assert client.get("/anything").status_code == 404


def test_sharing_takes_over_from_the_engine_that_made_the_keys_and_keeps_its_port(installation):
    key = installation.json("call", "key_create", '{"name": "ana"}')["key"]
    with shared_engine(installation) as url:
        assert post(url, "stats", key).status_code == 200
        assert installation.json("engine", "status")["shared_url"] == url
        assert "private" in installation.run("engine", "restart").stderr
    with shared_engine(installation, port=urlsplit(url).port):
        assert post(url, "key_list").json()["keys"][0]["calls"] == 1


@pytest.mark.parametrize("command", [("engine", "run"), ("serve",)])
def test_a_server_that_cannot_start_says_why(installation, url, command):
    for options, said in (
        (("--port", str(urlsplit(url).port)), "Choose another --host or --port"),
        (("--port", "0", "--tls-cert", __file__), "certificate cannot be loaded"),
        (("--port", "0", "--tls-key", __file__), "needs --tls-cert"),
    ):
        done = installation.run(*command, *options)
        assert (done.returncode, said in done.stderr, "Traceback" in done.stderr) == (1, True, False), done.stderr
