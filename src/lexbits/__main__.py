"""``python -m lexbits``."""

from lexbits.cli import main

if __name__ == "__main__":
    main()
