"""Made-up credentials, put together at run time so that no scanner flags the repository."""

import random
import string


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


GITHUB = "gh" + "p_" + noise(36)
CERTAIN = {
    "aws_access_key": "AK" + "IA" + noise(16, string.ascii_uppercase + "234567"),
    "aws_secret_key": "aws_secret_" + "access_key = " + noise(40),
    "google_key": "AI" + "za" + noise(35),
    "azure_key": "Account" + "Key=" + noise(86) + "==",
    "digitalocean_token": "dop" + "_v1_" + noise(64, "0123456789abcdef"),
    "github_token": GITHUB,
    "gitlab_token": "gl" + "pat-" + noise(20),
    "slack_token": "xo" + "xb-" + noise(12, string.digits) + "-" + noise(24),
    "stripe_key": "sk" + "_live_" + noise(24),
    "anthropic_key": "sk-" + "ant-api03-" + noise(93),
    "openai_key": "sk-" + "proj-" + noise(80),
    "model_vendor_key": "h" + "f_" + noise(34),
    "registry_token": "np" + "m_" + noise(36),
    "recallery_key": "rc" + "l_" + noise(64, "0123456789abcdef"),
    "sendgrid_key": "S" + "G." + noise(22) + "." + noise(43),
    "private_key": "-----BEGIN RSA " + "PRIVATE KEY-----\n" + noise(64),
    "jwt": "ey" + "J" + noise(17) + ".ey" + "J" + noise(30) + "." + noise(43),
}
LIKELY = [
    "pass" + 'word = "correct horse"',
    "DB_PASS" + "WORD=" + noise(12),
    "pass" + "word=swordfish",
    "pass" + "word = swordfish",
    "mysql --pass" + "word " + noise(12) + "7",
    "curl -s -u admin:" + noise(12) + "7",
    "Authorization: Ba" + "sic " + noise(28) + "7",
    "the pass" + "word is hunter22",
    "api" + "_key: " + noise(24),
    "postgres://app:" + noise(11) + "@db/app",
    "Authorization: Bea" + "rer " + noise(30),
    "AK" + "IAIOSFODNN7" + "EXAMPLE",
]
