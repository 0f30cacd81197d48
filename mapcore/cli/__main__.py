"""``python -m mapcore.cli`` is the ``mapcore`` command, for a checkout that is not installed."""

from mapcore.cli import main

if __name__ == "__main__":
    main(prog_name="mapcore")
