"""Uses an installed arcshot as a new user would: python use_install.py PATH_TO_ARCSHOT."""

import json
import re
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

arcshot = sys.argv[1]
for words in (["fire"], ["guardian", "fire", "chaos_chaser"]):
    printed = subprocess.run([arcshot, *words, "--json"], check=True, stdout=subprocess.PIPE).stdout
    assert json.loads(printed)["hits"], words

fetch = build_opener(ProxyHandler({})).open
command = [arcshot, "view", "--no-browser"]
with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as view:
    try:
        lines = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in view.stdout)
        address = next(filter(None, lines))[0]
        page = fetch(address, timeout=120).read().decode()
        assets = set(re.findall(r'(?:href=|src=|from )"(/[^"]+\.(?:js|css))"', page))
        assert assets and all(fetch(address + asset, timeout=30).read() for asset in assets)
    finally:
        view.terminate()
