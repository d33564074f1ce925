"""Run the command as ``python -m multiscale``."""

from multiscale.cli import main

if __name__ == "__main__":
    main()
