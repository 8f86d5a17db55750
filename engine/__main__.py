"""The engine's process. Clients start it with --auto, and `recallery engine run` starts it without.

A shared engine is given `--share` and the fields of a `Listening` as JSON.
"""

import json
import os
import sys

from catalog.errors import RecalleryError, UnavailableError
from engine.client.listening import Listening
from engine.service.election import run_engine
from settings.model import load_settings


def main(*, auto: bool, shared: Listening | None = None) -> int:
    # The client that started this reads a failure from standard output, and may be long gone by the time a
    # library prints something.
    to_client = os.dup(1)
    os.dup2(2, 1)
    try:
        if not run_engine(load_settings(), auto=auto, shared=shared) and not auto:
            raise UnavailableError("This home already has an engine.", hint="`recallery engine stop` ends it.")
    except RecalleryError as error:
        if auto:
            os.write(to_client, json.dumps(error.to_wire()).encode())
        print(error.describe(), file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    listening = Listening(**json.loads(sys.argv[-1])) if "--share" in sys.argv else None
    status = main(auto="--auto" in sys.argv, shared=listening)
    sys.stderr.flush()
    # The store is closed. A model may still be loading in native code, which interpreter shutdown would crash.
    os._exit(status)
