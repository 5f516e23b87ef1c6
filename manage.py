#!/usr/bin/env python
from botprize.cli import main

if __name__ == "__main__":
    main()
