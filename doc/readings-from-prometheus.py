#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Fills Strata's file of readings from Prometheus, once. Run it as root or SlurmUser."""
import argparse
import json
import os
import re
import sys
import tempfile
import urllib.parse
import urllib.request


def query(server: str, expression: str, label: str) -> str:
    """A line for each series that has a layer's name in the label, and a number."""
    url = f"{server}/api/v1/query?{urllib.parse.urlencode({'query': expression})}"
    with urllib.request.urlopen(url, timeout=10) as reply:
        rows = [(series["metric"].get(label, ""), *series["value"])
                for series in json.load(reply)["data"]["result"]]
    return "".join(f"{layer} {watts} {when}\n" for layer, when, watts in rows
                   if re.fullmatch(r"[\w./+~-]+", layer) and watts[:1].isdigit())


def replace(path: str, text: str) -> None:
    """By a rename, so that slurmctld never sees half of it."""
    with tempfile.NamedTemporaryFile("w", dir=os.path.dirname(path) or ".", delete=False) as draft:
        draft.write(text)
    os.chmod(draft.name, 0o644)
    os.replace(draft.name, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", help="such as http://localhost:9090")
    parser.add_argument("query", help="in watts, such as 'sum by (rack) (pdu_watts)'")
    parser.add_argument("label", help="that holds the layer's name, such as rack")
    parser.add_argument("file", help="as readings: names it")
    arguments = parser.parse_args()
    try:
        if not (text := query(arguments.server, arguments.query, arguments.label)):
            sys.exit(f"no series has a number and the label {arguments.label}")
        replace(arguments.file, text)
    except (OSError, ValueError) as error:
        sys.exit(f"{arguments.file} stays as it was: {error}")


if __name__ == "__main__":
    main()
