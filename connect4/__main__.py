import sys

from connect4.cli import main

sys.exit(main())
