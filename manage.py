#!/usr/bin/env python
"""The same as the installed `nertz` command."""

from nertz_site.cli import main

if __name__ == "__main__":
    main()
