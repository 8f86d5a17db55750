from functools import cache


@cache
def version() -> str:
    from importlib.metadata import version as installed

    return installed("recallery")
